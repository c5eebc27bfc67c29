"""The commands, and their help."""

from typing import NamedTuple

SCRIPTS = {
    "train": "train a model, or sweep its settings",
    "evaluate": "score a model on coded word lists or labelled text",
}
OVERWRITE = "overwrite=false      whether to replace a file that torchcog did not write, or that was edited"
READING_SETTINGS = """if the word list is not understood:
  doculect=TITLE  concept=TITLE  form=TITLE  tokens=TITLE  ignore=[TITLE,TITLE]
  layout=auto          or long, languages_as_rows, languages_as_columns
  sheet=NAME           of a workbook
  encoding=cp1252      for text that is not Unicode
  transcription=auto   or ipa, asjp
  profile=FILE         an orthography profile, for a practical spelling"""
CLUSTER_SETTINGS = f"""settings:
  model=adaptive       or online_pmi, batch_pmi, pmi_lang, online_phmm, batch_phmm, lexstat, sca, aline, ldn
  keep=false           whether to keep the list's own sets, and place only the other words
  partial=true|false   whether to find the sets of morphemes too; by default if they are marked
  checkpoint=DIR       a run of `torchcog train`, in place of the shipped weights
  matrix=FILE          with model=pmi_lang: a published table of scores
  threshold=0.5        words further apart than this are not linked (lexstat 0.55, sca 0.45)
  partition=average    or infomap (the default of most other models), components
  by=auto              within families if the list names several; or family, world
  loans=together       marked loans are clustered among themselves; or apart, ignore
  classification=wals  or ethnologue, glottolog: the families of ASJP data
  flavour=typed        or edictor, the strict table that EDICTOR and LingPy load
  {OVERWRITE}
  seed=0  device=auto|cpu|cuda  threads=N
{READING_SETTINGS}"""
EXPORT_SETTINGS = f"""the output's name gives its format:
  .nex      NEXUS characters: flavour=mrbayes, or beast
  .nwk      a Newick tree: tree=nj, or upgma
  .phy      PHYLIP distances: flavour=relaxed, or strict for names of ten letters
  .html     a report on cognate sets or on tagged text
  .graphml  the links between words, by model= or checkpoint= and threshold=
  .tsv      a table for EDICTOR and LingPy; .xlsx for a spreadsheet
  folder/   CLDF: sources=FILE.bib
settings:
  cognates=COLUMN      the sets to export; by default AUTOCOGID, or else COGID
  expert=COLUMN        the sets that the report compares them with
  {OVERWRITE}
{READING_SETTINGS}"""
TEXT_SETTINGS = """format=auto          or text, wrapped, usfm, toolbox, tokens, slashed, conllu, columns
  letters="'"          characters that are letters in this language
  encoding=cp1252      for text that is not Unicode"""
TAG_SETTINGS = f"""settings:
  model=transfer       or cipher_avg, or cipher with parent=fr, parent=perplexity or parent=wals
  hints=FILE           a word and its tag on each line, from a speaker; they replace a checkpoint's
  ask=FILE             write the words most worth asking about
  checkpoint=DIR       a run of `torchcog train`, in place of learning from the text
  corpus=PATH          more text to learn from
  lang=CODE            the text's language, which is then not a parent
  {TEXT_SETTINGS}
  output=auto          or conllu, slashed (word/TAG), columns
  confidence=false     whether to write each tag's probability
  {OVERWRITE}
  seed=0  device=auto|cpu|cuda  threads=N
the model's own:
  parents=default      or a list such as [default,my.conllu], on which transfer is then refitted
  weights=DIR          transfer: the networks of such a run
  clusterer=exchange   or brown (the ciphers' default), anchor_hmm, kmeans
  restarts=70  rules=true  of the ciphers"""
NAMES_SETTINGS = f"""settings:
  checkpoint=DIR       a run of `torchcog train model=name_tagger data=LABELLED`
  {TEXT_SETTINGS}
  output=auto          or columns, conllu, slashed (word/LABEL)
  {OVERWRITE}
  device=auto|cpu|cuda  threads=N"""
PARSE_SETTINGS = f"""settings:
  checkpoint=DIR       a run of `torchcog train model=parser data=TEXT`
  keep_tags=true       whether to use any tags that the text has
  decoder=mst          or projective, for trees without crossing arcs
  {OVERWRITE}
  {TEXT_SETTINGS}
  device=auto|cpu|cuda  threads=N"""


class Verb(NamedTuple):
    module: str
    summary: str
    input_name: str
    input: str
    output: str
    settings: str
    needs_output: bool = False


VERBS = {
    "cluster": Verb(
        *("cognates.cluster", "find and align the cognate sets of a word list"),
        *("words", "a table, a spreadsheet, a CLDF dataset or ASJP lists"),
        *("a .tsv, .csv or .xlsx file, or a folder/ for CLDF", CLUSTER_SETTINGS),
    ),
    "export": Verb(
        *("export", "make a matrix, a tree, a report or CLDF of a result"),
        *("result", "a word list with cognate sets, or tagged text", "the file to write", EXPORT_SETTINGS),
        needs_output=True,
    ),
    "tag": Verb(
        *("tagging.tag", "find the parts of speech in a text"),
        *("text", "a file or folder of text", "a .conllu, .txt or .tsv file", TAG_SETTINGS),
    ),
    "names": Verb(
        *("downstream.names", "find the names in a text, with a trained name tagger"),
        *("text", "a file or folder of text", "a .tsv or .conllu file", NAMES_SETTINGS),
    ),
    "parse": Verb(
        *("downstream.parse", "find the dependency trees of a text, with a trained parser"),
        *("text", "a file or folder of text", "a .conllu file", PARSE_SETTINGS),
    ),
}
