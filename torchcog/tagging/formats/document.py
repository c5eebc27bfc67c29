"""One file of a corpus. Only its words' numbers are kept in memory, so writing reads it again."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from torchcog.core.errors import UserError, check_choice
from torchcog.core.text import check_encoding, stream_lines, unpacked_name
from torchcog.tagging.formats.detection import READERS, detect_format, sample_of
from torchcog.tagging.formats.sentence import LineError, Sentence


def check_reading(format: object, encoding: object) -> None:
    check_choice("format", format, ("auto", *READERS))
    check_encoding(encoding)


class Document:
    def __init__(self, path: Path, format: str = "auto", encoding: str | None = None) -> None:
        check_reading(format, encoding)
        self.path = path
        self.place = path.absolute()  # which holds if the working directory changes
        self.name = unpacked_name(path).stem
        self._encoding = encoding
        # A pipe can be read only once.
        self._piped = None if path.is_file() else list(stream_lines(path, encoding))
        self._version = self._current_version()
        self.format = detect_format(path, sample_of(self._lines())) if format == "auto" else format

    def sentences(self) -> Iterator[Sentence]:
        if self._current_version() != self._version:
            raise UserError(f"{self.path}: has changed since it was read; tag it again")
        try:
            yield from READERS[self.format](self._lines())
        except LineError as error:
            raise UserError(f"{self.path}, line {error.args[0]}: {error.args[1]}") from None

    def _lines(self) -> Iterable[str]:
        path = self.path if self.path.absolute() == self.place else self.place
        return stream_lines(path, self._encoding) if self._piped is None else self._piped

    def _current_version(self) -> tuple[int, int] | None:
        return (self.place.stat().st_size, self.place.stat().st_mtime_ns) if self.place.is_file() else None
