"""Writing a result without losing a user's work.

A file is replaced only if it still holds what torchcog wrote there, or with `overwrite`. The checksum of each
output is kept in the user's cache, so the output itself carries no mark.
"""

import hashlib
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

import platformdirs

from torchcog.core.errors import UserError, check_flag
from torchcog.core.files import check_writable, files_in, folder_written_whole, real_path, written_whole

Inputs = Iterable[str | Path]  # the files that a result was made from, which are never overwritten


def check_output(path: Path, inputs: Inputs = (), overwrite: bool = False) -> None:
    """Refuse a file that cannot be written, that is one of the `inputs`, or that holds a user's work."""
    check_flag("overwrite", overwrite)
    target = real_path(path)
    sources = (Path(name).expanduser() for name in inputs)
    if target.is_file() and any(source.exists() and target.samefile(source) for source in sources):
        raise UserError(f"{path}: is the input, which is never overwritten; name another file")
    if _is_stream(path):
        return
    if target.is_dir():
        raise UserError(f"{path}: is a folder; name a file")
    check_writable(path)
    if not overwrite and target.is_file() and target.stat().st_size:
        _check_untouched(path)


@contextmanager
def binary_output(path: Path, inputs: Inputs = (), overwrite: bool = False) -> Iterator[BinaryIO]:
    """Yield an open file, which takes the place of `path` if the block succeeds and `check_output` allows it.

    A stream, such as /dev/stdout or a pipe, is written into directly.
    """
    check_output(path, inputs, overwrite)
    if _is_stream(path):
        descriptor = _descriptor_of(path)
        with path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream:
            yield stream
        return
    with written_whole(path) as draft:
        with draft.open("wb") as file:
            yield file
        checksum = _checksum(draft)
        check_output(path, (), overwrite)  # it may have been edited meanwhile
    _remember_checksum(path, checksum)


@contextmanager
def text_output(
    path: Path, inputs: Inputs = (), overwrite: bool = False, encoding: str = "utf-8"
) -> Iterator[TextIO]:
    """Like `binary_output`, for text."""
    with binary_output(path, inputs, overwrite) as file, io.TextIOWrapper(file, encoding, newline="") as text:
        yield text


@contextmanager
def folder_output(folder: Path, inputs: Inputs = (), overwrite: bool = False) -> Iterator[Path]:
    """Yield a folder to fill. Its files go to `folder` if `check_output` allows every one of them."""
    inputs = list(inputs)
    with folder_written_whole(folder) as draft:
        yield draft
        checksums = {folder / name: _checksum(draft / name) for name in files_in(draft)}
        for path in checksums:
            check_output(path, inputs, overwrite)
    for path, checksum in checksums.items():
        _remember_checksum(path, checksum)


def _check_untouched(path: Path) -> None:
    """Refuse a file unless it has the checksum of what torchcog last wrote there."""
    try:
        if _checksum_file(path).read_text("ascii") == _checksum(real_path(path)):
            return
        problem = "was changed after torchcog wrote it"
    except OSError:
        problem = "already exists, and torchcog has no record of writing it"
    raise UserError(f"{path}: {problem}; choose another name, or add overwrite=true to replace it")


def _remember_checksum(path: Path, checksum: str) -> None:
    """Note in the user's cache that torchcog wrote this output."""
    record = _checksum_file(path)
    with suppress(OSError):  # without its record, the file is merely protected from a rerun too
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(checksum, "ascii")


def _checksum_file(path: Path) -> Path:
    """The file in the user's cache that holds the checksum of this output."""
    name = hashlib.sha256(os.fsencode(real_path(path))).hexdigest()
    return platformdirs.user_cache_path("torchcog") / "outputs" / name


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_stream(path: Path) -> bool:
    """Whether the path is written into, rather than replaced."""
    return path.is_char_device() or path.is_fifo() or _descriptor_of(path) is not None


def _descriptor_of(path: Path) -> int | None:
    """The file descriptor that a name such as /dev/stdout stands for, or None for any other path.

    The descriptor is needed since opening the name anew would empty a log that the stream is redirected to.
    """
    if not path.exists():
        return None
    while real_path(path.parent) != real_path(Path("/dev/fd")):
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name)
