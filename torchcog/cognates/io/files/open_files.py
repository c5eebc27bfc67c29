"""Reading a word list from a file that is already open, as text or as bytes."""

import re
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.formats import input_format
from torchcog.cognates.io.options import Reading
from torchcog.core.errors import UserError

# An open file may have no name, or that of the archive it is unpacked from, so its bytes tell its format.
_SUFFIX_OF_PATTERN = {
    rb"\x1f\x8b": ".gz",
    rb"BZh\d1AY": ".bz2",
    rb"\xfd7zXZ": ".xz",
    rb"\xd0\xcf\x11\xe0": ".xls",
    rb"PK\x03\x04.*xl/workbook\.bin": ".xlsb",
    rb"PK\x03\x04.*xl/workbook": ".xlsx",
    rb"PK\x03\x04.*META-INF/manifest": ".ods",
    rb"PK\x03\x04": ".zip",
}


def path_of(file: IO[Any]) -> Path | None:
    """The path that `file` was opened from, if it tells one."""
    name = getattr(file, "name", None)
    return Path(name) if isinstance(name, str | PathLike) and Path(name).is_file() else None


def read_open_file(file: IO[Any], reading: Reading, source: str) -> WordList | WordPairs:
    """Read what is left of `file`, which stays open. Messages call it `source`."""
    try:
        content = file.read()
    except UnicodeError as error:
        raise UserError(
            f"{source}: not the text that it was opened as ({error}); open it with 'rb'"
        ) from error
    except (OSError, EOFError, ValueError, TypeError) as error:
        raise UserError(
            f"{source}: cannot be read ({error}); give a file that is open for reading"
        ) from error
    if not content:
        raise UserError(f"{source}: nothing is left to read; give a file that holds words, or call seek(0)")
    if isinstance(content, str):  # the byte order mark overrules encoding=
        content = content.encode("utf-8-sig", "surrogatepass")
    suffixes = (
        suffix for pattern, suffix in _SUFFIX_OF_PATTERN.items() if re.match(pattern, content, re.DOTALL)
    )
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy" + next(suffixes, ".txt"))
        copy.write_bytes(content)
        try:
            return input_format(copy).read(copy, reading, source)
        except UserError as error:
            raise UserError(str(error).replace(str(copy), source)) from None
