"""Files to lines of text."""

import bz2
import codecs
import gzip
import io
import lzma
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

import charset_normalizer
from charset_normalizer.utils import identify_sig_or_bom

from torchcog.core.errors import UserError

COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# Unrestricted, charset-normalizer mistakes phonetic text for rarer encodings.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
# All of ASJP takes 7 MB. Running text is read in pieces, so there this limits only a line.
MAX_UNPACKED_BYTES = 500_000_000


def read_lines(path: Path) -> list[str]:
    """The lines of a text file, which may be compressed or alone in a zip archive."""
    with _opened(path) as file:
        content = file.read(MAX_UNPACKED_BYTES + 1)
    check_unpacked_size(path, len(content))
    matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
    # Valid UTF-8 is UTF-8, however odd its phonetic symbols look to the library's ranking.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None or "\0" in (text := str(match)):
        raise UserError(f"{path}: not a text file; save it as tab- or comma-separated UTF-8 text")
    if not text.strip():
        raise UserError(f"{path}: the file is empty; give one that holds words")
    # Not splitlines(), which also breaks at characters that a cell may hold.
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def stream_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The same, a line at a time, for running text of any size.

    That may be in any script, and old encodings of different scripts cannot be told apart. So the text is
    Unicode unless `encoding` says otherwise.
    """
    with _opened(path) as file:
        marked, _ = identify_sig_or_bom(file.peek(4)[:4])
        lines = io.TextIOWrapper(file, marked or encoding or "utf-8", errors="torchcog-null")
        for number, line in enumerate(iter(partial(lines.readline, MAX_UNPACKED_BYTES + 1), ""), 1):
            if len(line) > MAX_UNPACKED_BYTES:
                raise UserError(f"{path}, line {number}: over {MAX_UNPACKED_BYTES:,} characters; break it up")
            if "\0" in line:
                raise UserError(
                    f"{path}, line {number}: not {lines.encoding.upper()} text; save the file as plain UTF-8 "
                    "text, or name its encoding, as in encoding=cp1252"
                )
            yield line.rstrip("\n").lstrip("\ufeff")


# A bad byte becomes a null, which no text holds, so that it is found in its line and not in a buffer.
codecs.register_error("torchcog-null", lambda error: ("\0", cast(UnicodeDecodeError, error).end))


def check_encoding(encoding: object) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), "utf-8" if encoding is None else str(encoding))
    except LookupError as error:
        raise UserError(f"encoding={encoding}: unknown; give a name such as cp1252 or utf-16-le") from error


def unpacked_name(path: Path) -> Path:
    """The file's name without the suffix of its compression."""
    return Path(path.stem if path.suffix.lower() in (*COMPRESSORS, ".zip") else path.name)


def check_unpacked_size(path: Path, n_bytes: int) -> None:
    if n_bytes > MAX_UNPACKED_BYTES:
        raise UserError(
            f"{path}: holds over {MAX_UNPACKED_BYTES // 10**6} MB when unpacked; split it into parts"
        )


def check_file(path: Path) -> None:
    if not path.exists() or path.is_dir():
        raise UserError(
            f"{path}: {'a folder, not a file' if path.is_dir() else 'no such file'}; check the path"
        )


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    check_file(path)
    suffix = path.suffix.lower()
    try:
        with _only_member(path) if suffix == ".zip" else COMPRESSORS.get(suffix, open)(path, "rb") as file:
            yield file
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, lzma.LZMAError, zlib.error) as error:
        raise UserError(f"{path}: cannot be read ({error}); check the file, or fetch it again") from error


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not _is_clutter(name)]
        if len(names) != 1:
            raise UserError(f"{path}: holds {len(names)} files; unpack it and name the one to read")
        return archive.open(names[0])


def _is_clutter(name: str) -> bool:
    """Folders, and the hidden files that macOS adds to an archive."""
    return name.endswith("/") or Path(name).name.startswith(".")
