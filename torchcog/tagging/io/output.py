"""Writing a text with its tags, names or trees."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

from torchcog.core.errors import UserError, check_choice, check_flag
from torchcog.core.outputs import binary_output
from torchcog.core.text import COMPRESSORS, unpacked_name
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.formats import TEXT_FORMATS
from torchcog.tagging.io.sentence import Labels, Sentence
from torchcog.tagging.io.tokenised.conllu import new_document_comment

WRITERS = {name: format.write for name, format in TEXT_FORMATS.items() if format.write}
OUTPUTS = ("auto", *WRITERS)
NOT_TEXT_SUFFIXES = (".zip", ".csv", ".xlsx", ".docx", ".json", ".xml", ".html", ".pdf")
Labeller = Callable[[slice], Labels]  # takes a sentence's slice of the corpus's tokens, and gives its labels


def choose_output(corpus: Corpus, target: Path | TextIO, output: str, confidence: bool = False) -> str:
    """The name of the format in which to write: `output`, or for "auto" what the target's suffix suggests.

    Raises a `UserError` if the target is no text file, or if the format has no place for the confidences.
    """
    check_choice("output", output, OUTPUTS)
    check_flag("confidence", confidence)
    if isinstance(target, Path) and (target.is_dir() or target.suffix.lower() in NOT_TEXT_SUFFIXES):
        raise UserError(f"{target}: the result is a text; name a .conllu, .txt or .tsv file")
    if output == "auto":
        output = _output_by_suffix(corpus, target) if isinstance(target, Path) else "conllu"
    if output == "slashed" and confidence:
        raise UserError("confidence=true: word/TAG has no place for it; write .conllu or .tsv")
    return output


def _output_by_suffix(corpus: Corpus, path: Path) -> str:
    """The format that has the path's suffix, or else CoNLL-U. Columns stay columns in a .txt file."""
    suffix = unpacked_name(path).suffix.lower()
    if suffix == ".txt" and {document.format for document in corpus.documents} == {"columns"}:
        return "columns"
    return next((name for name in WRITERS if suffix in TEXT_FORMATS[name].suffixes), "conllu")


def as_target(target: str | Path | TextIO) -> Path | TextIO:
    """A file's name as a path with `~` expanded, or an open file as it is."""
    return Path(target).expanduser() if isinstance(target, str | Path) else target


def write_labelled(
    corpus: Corpus, labeller: Labeller, target: Path | TextIO, output: str, overwrite: bool = False
) -> None:
    """Write the corpus with the labels that `labeller` gives, in a format that `choose_output` returned.

    A path that ends in .gz, .bz2 or .xz is compressed. `overwrite` allows replacing a file that torchcog did
    not write, or that was edited since.
    """
    pieces = _labelled_pieces(corpus, labeller, output)
    if not isinstance(target, Path):
        target.writelines(pieces)
        return
    compressor = COMPRESSORS.get(target.suffix.lower())
    with binary_output(target, corpus.files, overwrite) as file:
        packed = file if compressor is None else compressor(file, "wb")
        with io.TextIOWrapper(packed, "utf-8", newline="") as text:
            text.writelines(pieces)


def _labelled_pieces(corpus: Corpus, labeller: Labeller, output: str) -> Iterator[str]:
    """The text to write, a sentence at a time."""
    write_sentence = WRITERS[output]
    first_token = 0
    sentence_number = 0
    lacks_blank_line = False  # at the end of a file, whose last sentence would run into the next file's first
    for file_name, format, sentences in _reread(corpus):
        if lacks_blank_line:
            yield "\n"
        if output == "conllu" and format != "conllu" and len(corpus.documents) > 1:
            yield new_document_comment(file_name)
        for sentence in sentences:
            if sentence.words:
                sentence_number += 1
            elif format != output:
                continue
            if sentence.lines and format != output:  # another format's lines are of no use to the writer
                sentence = sentence._replace(lines=())
            tokens = slice(first_token, first_token + len(sentence.words))
            yield write_sentence(sentence, sentence_number, labeller(tokens))
            first_token = tokens.stop
            lacks_blank_line = bool(sentence.lines and sentence.lines[-1].strip())


def _reread(corpus: Corpus) -> list[tuple[str, str, Iterable[Sentence]]]:
    """The name, format and sentences of each file. A corpus without files counts as one file of tokens."""
    if not corpus.documents:
        return [("", "tokens", (Sentence(0, words) for words in corpus))]
    return [(document.path.name, document.format, document.sentences()) for document in corpus.documents]
