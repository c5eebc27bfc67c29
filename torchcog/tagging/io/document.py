"""One file of a corpus."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from torchcog.core.errors import UserError
from torchcog.core.text import stream_lines, unpacked_name
from torchcog.tagging.io.detection import detect_format
from torchcog.tagging.io.formats import TEXT_FORMATS
from torchcog.tagging.io.sentence import LineError, Sentence, take_sample
from torchcog.tagging.io.settings import TextReading


class Document:
    """A file that can be read any number of times. A corpus keeps only numbers, so writing reads it again.

    Attributes:
        path: The file as the user named it, for messages.
        absolute_path: The same file, even after the working directory has changed.
        name: The file's name without its suffixes of format and compression.
        reading: The settings with which it is read.
        format: A key of `TEXT_FORMATS`, which is detected unless `reading` names one.
    """

    def __init__(self, path: Path, reading: TextReading, lines: list[str] | None = None) -> None:
        """Open the file at `path`. If its `lines` are given, the path only names it."""
        self.path = path
        self.absolute_path = path.absolute()
        self.name = unpacked_name(path).stem
        self.reading = reading
        if lines is None and not path.is_file():  # a pipe can be read only once
            lines = list(stream_lines(path, reading.encoding))
        self._kept_lines = lines
        self._version = self._current_version()
        self.format = reading.format
        if self.format == "auto":
            self.format = detect_format(path, take_sample(self._lines()), reading.letters or "")

    @property
    def is_tokenised(self) -> bool:
        return TEXT_FORMATS[self.format].is_tokenised

    def sentences(self) -> Iterator[Sentence]:
        """Read the file from its start. Raises a `UserError` if it has changed since it was opened."""
        if self._kept_lines is None and self._current_version() != self._version:
            raise UserError(f"{self.path}: has changed since it was read; tag it again")
        read = TEXT_FORMATS[self.format].read
        letters = self.reading.letters or ""
        try:
            yield from read(self._lines()) if self.is_tokenised else read(self._lines(), letters)
        except LineError as error:
            line_number, message = error.args
            raise UserError(f"{self.path}, line {line_number}: {message}") from None

    def _lines(self) -> Iterable[str]:
        """The file's lines from its start, without their line breaks."""
        if self._kept_lines is not None:
            return self._kept_lines
        # Messages use the user's own name for the file, as long as that still leads to it.
        path = self.path if self.path.absolute() == self.absolute_path else self.absolute_path
        return stream_lines(path, self.reading.encoding)

    def _current_version(self) -> tuple[int, int] | None:
        """The file's size and time of last change, or None if there is no such file."""
        path = self.absolute_path
        return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None
