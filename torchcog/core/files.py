"""Atomic writing: a file or a folder is written as a hidden draft, which then takes its place."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from torchcog.core.errors import UserError


def check_writable(path: Path) -> None:
    """Refuse a path that cannot be created. Call this before the work whose result goes there."""
    nearest = next(folder for folder in real_path(path).parents if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise UserError(f"{path}: {nearest} is not a folder that can be written; choose another place")


def real_path(path: Path) -> Path:
    """The file that writing to `path` would replace, even if the way leads through a missing folder."""
    return Path(os.path.realpath(path))


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Write to the yielded path; it takes the place of `path` only if the block succeeds."""
    target = real_path(path)
    with _draft_beside(target, path.name) as draft:  # under its own name, which gzip records
        yield draft
        _replace(target, draft)


@contextmanager
def folder_written_whole(folder: Path) -> Iterator[Path]:
    """Fill the yielded folder; if the block succeeds, its files go to `folder`, beside any others there."""
    folder = real_path(folder)
    with _draft_beside(folder / "draft" if folder.exists() else folder, "draft") as draft:
        draft.mkdir()
        yield draft
        if not folder.exists():
            draft.rename(folder)
            return
        for name in files_in(draft):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            _replace(folder / name, draft / name)


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, relative to the folder."""
    return [file.relative_to(folder) for file in folder.rglob("*") if file.is_file()]


@contextmanager
def _draft_beside(path: Path, name: str) -> Iterator[Path]:
    """Yield a path with this name in a new hidden folder beside `path`, which is removed at the end.

    The folder is private, as the file to be replaced may be. An `OSError` becomes a `UserError` about `path`.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".draft-", dir=path.parent) as hidden:
            yield Path(hidden, name)
    except OSError as error:
        raise UserError(f"{path}: cannot be written ({error.strerror}); choose another place") from error


def _replace(target: Path, draft: Path) -> None:
    """Move the draft onto the target, which keeps its permissions."""
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)
