"""One file of a corpus. Only its words' numbers are kept in memory, so writing reads it again."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from torchcog.core.errors import UserError, check_choice
from torchcog.core.text import check_encoding, stream_lines, unpacked_name
from torchcog.tagging.io.columns import read_columns
from torchcog.tagging.io.conllu import read_conllu
from torchcog.tagging.io.detection import detect_format
from torchcog.tagging.io.letters import check_letters
from torchcog.tagging.io.running_text import read_text, read_toolbox, read_usfm, read_wrapped
from torchcog.tagging.io.sample import sample_of
from torchcog.tagging.io.sentence import LineError, Sentence
from torchcog.tagging.io.tokenised import read_slashed, read_tokens

# These split the text into words, and so take its letters.
UNTOKENISED_READERS: dict[str, Callable[[Iterable[str], str], Iterator[Sentence]]] = {
    "text": read_text,
    "wrapped": read_wrapped,
    "usfm": read_usfm,
    "toolbox": read_toolbox,
}
TOKENISED_READERS: dict[str, Callable[[Iterable[str]], Iterator[Sentence]]] = {
    "tokens": read_tokens,
    "slashed": read_slashed,
    "conllu": read_conllu,
    "columns": read_columns,
}


class Document:
    def __init__(
        self, path: Path, format: str = "auto", encoding: str | None = None, letters: str | None = None
    ) -> None:
        check_choice("format", format, ("auto", *UNTOKENISED_READERS, *TOKENISED_READERS))
        check_encoding(encoding)
        check_letters(letters)
        self.path = path
        self.place = path.absolute()  # which holds if the working directory changes
        self.name = unpacked_name(path).stem
        self.letters = letters
        self._encoding = encoding
        # A pipe can be read only once.
        self._piped = None if path.is_file() else list(stream_lines(path, encoding))
        self._version = self._current_version()
        if format == "auto":
            format = detect_format(path, sample_of(self._lines()), letters or "")
        self.format = format

    @property
    def is_tokenised(self) -> bool:
        return self.format in TOKENISED_READERS

    def sentences(self) -> Iterator[Sentence]:
        if self._current_version() != self._version:
            raise UserError(f"{self.path}: has changed since it was read; tag it again")
        try:
            if self.is_tokenised:
                yield from TOKENISED_READERS[self.format](self._lines())
            else:
                yield from UNTOKENISED_READERS[self.format](self._lines(), self.letters or "")
        except LineError as error:
            raise UserError(f"{self.path}, line {error.args[0]}: {error.args[1]}") from None

    def _lines(self) -> Iterable[str]:
        path = self.path if self.path.absolute() == self.place else self.place
        return stream_lines(path, self._encoding) if self._piped is None else self._piped

    def _current_version(self) -> tuple[int, int] | None:
        return (self.place.stat().st_size, self.place.stat().st_mtime_ns) if self.place.is_file() else None
