"""Reading a file that is already open, as text or as bytes, in just the way that a path is read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from torchcog.core.errors import UserError

# The bytes must tell the format: an open file may have no name, and one from `gzip.open` keeps its .gz.
_SUFFIX_OF_PATTERN = {
    rb"\x1f\x8b": ".gz",
    rb"BZh\d1AY": ".bz2",
    rb"\xfd7zXZ": ".xz",
    rb"\xd0\xcf\x11\xe0": ".xls",
    rb"PK\x03\x04.*xl/workbook\.bin": ".xlsb",
    rb"PK\x03\x04.*xl/workbook": ".xlsx",
    rb"PK\x03\x04.*word/document": ".docx",
    rb"PK\x03\x04.*META-INF/manifest": ".ods",
    rb"PK\x03\x04": ".zip",
}


def path_of(file: IO[Any]) -> Path | None:
    """The name that `file` was opened under, if it tells one. It need not lead to a file on disk."""
    name = getattr(file, "name", None)
    return Path(name) if isinstance(name, str | PathLike) else None


@contextmanager
def copy_on_disk(file: IO[Any], source: str) -> Iterator[Path]:
    """Yield a temporary copy of what is left of `file`, which stays open. Its suffix fits its content.

    A `UserError` within the block calls the copy `source`.
    """
    try:
        content = file.read()
    except (OSError, EOFError, ValueError, TypeError) as error:
        raise UserError(f"{source}: cannot be read ({error}); open it with 'rb', or give its path") from error
    if not content:
        raise UserError(f"{source}: nothing is left to read; give a file that holds words, or call seek(0)")
    if isinstance(content, str):  # the byte order mark overrules encoding=
        content = content.encode("utf-8-sig", "surrogatepass")
    suffixes = (suffix for pattern, suffix in _SUFFIX_OF_PATTERN.items() if re.match(pattern, content, re.S))
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy" + next(suffixes, ".txt"))
        copy.write_bytes(content)
        try:
            yield copy
        except UserError as error:
            raise UserError(str(error).replace(str(copy), source)) from None
