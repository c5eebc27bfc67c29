"""Reading the lines of a text file, whatever its compression and encoding."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from torchcog.core.errors import UserError

COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# UTF-32 comes first, since one of its marks starts like one of UTF-16.
BYTE_ORDER_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8": (codecs.BOM_UTF8,),
}
DOCUMENT_SIGNATURES = (b"PK\x03\x04", b"%PDF-", b"\xd0\xcf\x11\xe0")  # of .docx, .pdf, .doc and their like
# All of ASJP takes 7 MB. Running text is read in pieces, so there this limits only a line.
MAX_UNPACKED_BYTES = 500_000_000
# Two endings for the message about a line that cannot be decoded.
NAME_THE_ENCODING = "save the file as UTF-8 text, or name the encoding of all of it, as in encoding=cp1252"
SAVE_AS_UNICODE = "or save the file as UTF-8 text"

# A bad byte becomes a null, which no text holds, so that it is found in its line and not in a buffer.
codecs.register_error("torchcog-null", lambda error: ("\0", cast(UnicodeDecodeError, error).end))


def read_lines(path: Path, encoding: str | None = None, cure: str = NAME_THE_ENCODING) -> list[str]:
    """The lines of a text file, which may be compressed or alone in a zip archive.

    It is UTF-8, unless a byte order mark or else `encoding` says otherwise. Old encodings cannot be told
    apart, so none is guessed. `cure` ends the message about a line that cannot be decoded.
    """
    with _opened_as_text(path, encoding) as file:
        text = file.read(MAX_UNPACKED_BYTES + 1)
    check_unpacked_size(path, len(text))
    if "\0" in text:
        n_beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
        if encoding is None and text.count("\0") < n_beyond_ascii:
            cure = "since the rest is Unicode"  # and naming an old encoding would garble that
        raise _bad_line(path, text.count("\n", 0, text.index("\0")) + 1, file.encoding, cure)
    if not text.strip("\ufeff").strip():
        raise UserError(f"{path}: the file is empty; give one that holds words")
    # Not splitlines(), which also breaks at characters that a cell may hold. Joined files have several marks.
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n").split("\n")


def stream_lines(path: Path, encoding: str | None = None, cure: str = NAME_THE_ENCODING) -> Iterator[str]:
    """Like `read_lines`, but a line at a time, for running text of any size. An empty file is allowed."""
    with _opened_as_text(path, encoding) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_UNPACKED_BYTES + 1), ""), 1):
            if len(line) > MAX_UNPACKED_BYTES:
                raise UserError(f"{path}, line {number}: over {MAX_UNPACKED_BYTES:,} characters; break it up")
            if "\0" in line:
                raise _bad_line(path, number, file.encoding, cure)
            yield line.rstrip("\n").lstrip("\ufeff")


def check_encoding(encoding: object) -> None:
    """Refuse a value of `encoding=` that is neither None nor a text encoding that Python knows."""
    try:
        io.TextIOWrapper(io.BytesIO(), "utf-8" if encoding is None else str(encoding))
    except LookupError as error:
        raise UserError(f"encoding={encoding}: unknown; give a name such as cp1252 or utf-16-le") from error


def unpacked_name(path: Path) -> Path:
    """The file's name without the suffix of its compression."""
    return Path(path.stem if path.suffix.lower() in (*COMPRESSORS, ".zip") else path.name)


def check_unpacked_size(path: Path, n_bytes: int) -> None:
    """Refuse a file whose content is too large to be held in memory."""
    if n_bytes > MAX_UNPACKED_BYTES:
        megabytes = MAX_UNPACKED_BYTES // 10**6
        raise UserError(f"{path}: holds over {megabytes} MB when unpacked; split it into parts")


def check_file(path: Path) -> None:
    """Refuse a path that is missing or is a folder. A pipe counts as a file."""
    if path.is_dir():
        raise UserError(f"{path}: a folder, not a file; check the path")
    if not path.exists():
        raise UserError(f"{path}: no such file; check the path")


@contextmanager
def _opened_as_text(path: Path, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    """Yield the file, unpacked and decoded, with a null in place of any bytes that cannot be decoded.

    Errors in reading, also within the block, become a `UserError`.
    """
    check_file(path)
    suffix = path.suffix.lower()
    try:
        with _only_member(path) if suffix == ".zip" else COMPRESSORS.get(suffix, open)(path, "rb") as file:
            start = cast(io.BufferedReader, file).peek(8)
            if start.startswith(DOCUMENT_SIGNATURES):
                raise UserError(
                    f"{path}: a document or workbook, not plain text; save the file as UTF-8 text"
                )
            marked = next((name for name, marks in BYTE_ORDER_MARKS.items() if start.startswith(marks)), None)
            yield io.TextIOWrapper(file, marked or encoding or "utf-8", errors="torchcog-null")
    except UnicodeError as error:  # UTF-16 without a mark, whose byte order is unknown
        raise UserError(f"{path}: not {encoding} text ({error}); try encoding={encoding}-le") from error
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, lzma.LZMAError, zlib.error) as error:
        raise UserError(f"{path}: cannot be read ({error}); check the file, or fetch it again") from error


def _bad_line(path: Path, number: int, encoding: str, cure: str) -> UserError:
    return UserError(f"{path}, line {number}: not {encoding.upper()} text; mend that line, {cure}")


def _only_member(path: Path) -> IO[bytes]:
    """Open the one file in a zip archive. Hidden files, such as macOS adds, do not count."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and Path(name).name[:1] != "."]
        if len(names) != 1:
            raise UserError(f"{path}: holds {len(names)} files; unpack it and name the one to read")
        return archive.open(names[0])
