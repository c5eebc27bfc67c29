"""Writing text with its tags, names or trees."""

import io
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

from torchcog.core.errors import UserError, check_choice, check_flag
from torchcog.core.outputs import binary_output
from torchcog.core.text import COMPRESSORS, unpacked_name
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io import columns, conllu
from torchcog.tagging.io.sentence import Labels, Sentence
from torchcog.tagging.io.tokenised import slashed

OUTPUTS = ("auto", "conllu", "slashed", "columns")
COLUMN_SUFFIXES = (".tsv", ".tab", ".conll", ".bio", ".iob")
OTHER_KINDS = (".zip", ".csv", ".xlsx", ".docx", ".json", ".xml", ".html", ".pdf")
Labeller = Callable[[slice], Labels]  # from a sentence's tokens


def choose_output(corpus: Corpus, target: Path | TextIO, output: str, confidence: bool = False) -> str:
    """The format in which to write. Refuses one that does not fit the target."""
    check_choice("output", output, OUTPUTS)
    check_flag("confidence", confidence)
    suffix, formats = "", {document.format for document in corpus.documents}
    if isinstance(target, Path):
        suffix = unpacked_name(target).suffix.lower()
        if target.is_dir() or target.suffix.lower() in OTHER_KINDS:
            raise UserError(f"{target}: the result is a text; name a .conllu, .txt or .tsv file")
    if output == "auto":
        is_table = suffix in COLUMN_SUFFIXES or (suffix == ".txt" and formats == {"columns"})
        output = "columns" if is_table else "slashed" if suffix == ".txt" else "conllu"
    if output == "slashed" and confidence:
        raise UserError("confidence=true: word/TAG has no place for it; write .conllu or .tsv")
    return output


def as_target(target: str | Path | TextIO) -> Path | TextIO:
    return Path(target).expanduser() if isinstance(target, str | Path) else target


def write_labelled(
    corpus: Corpus, labeller: Labeller, target: Path | TextIO, output: str, overwrite: bool = False
) -> None:
    if not isinstance(target, Path):
        blocks = ("\n".join([*lines, ""]) for lines in _blocks(corpus, labeller, output))
        target.writelines(map(_in_nfc, blocks) if output == "conllu" else blocks)
        return
    compressor = COMPRESSORS.get(target.suffix.lower())
    with binary_output(target, corpus.files, overwrite) as file:
        packed = file if compressor is None else compressor(file, "wb")
        with io.TextIOWrapper(packed, "utf-8", newline="") as text:
            write_labelled(corpus, labeller, text, output)


def _in_nfc(block: str) -> str:
    """CoNLL-U requires this normal form."""
    return unicodedata.normalize("NFC", block)


def _blocks(corpus: Corpus, labeller: Labeller, output: str) -> Iterator[list[str]]:
    """The lines of each sentence."""
    start = number = 0
    is_open = False  # after a file whose last blank line is missing
    for name, format, sentences in _documents(corpus):
        if is_open:
            yield [""]
        if output == "conllu" and format != "conllu" and len(corpus.documents) > 1:
            yield [f"# newdoc id = {' '.join(name.split())}"]
        for sentence in sentences:
            if not sentence.words and format != output:
                continue
            tokens = slice(start, start + len(sentence.words))
            start, number = tokens.stop, number + bool(sentence.words)
            labels = labeller(tokens)
            if output == "slashed":
                lines = [slashed(sentence, *labels.values())]
            elif output == "columns":
                own = sentence if format == "columns" else sentence._replace(lines=())
                lines = columns.extended(own, list(labels.values()))
            elif format == "conllu":
                lines = conllu.filled(sentence, labels)
            else:
                lines = conllu.composed(sentence, number, labels)
            is_open = output != "slashed" and bool(lines[-1].strip())
            yield lines


def _documents(corpus: Corpus) -> list[tuple[str, str, Iterable[Sentence]]]:
    found = [(document.path.name, document.format, document.sentences()) for document in corpus.documents]
    return [*found] or [("", "tokens", (Sentence(0, words) for words in corpus))]
