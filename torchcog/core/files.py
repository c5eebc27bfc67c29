"""Atomic writing: a file or a folder is written as a hidden draft, which then takes its place."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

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
    with _draft_beside(target) as draft:
        draft.mkdir(mode=0o700)  # the file that it replaces may be private
        yield draft / path.name  # under its own name, which gzip records
        _replace(target, draft / path.name)


@contextmanager
def folder_written_whole(folder: Path) -> Iterator[Path]:
    """Fill the yielded folder; if the block succeeds, its files go to `folder`, beside any others there."""
    folder = real_path(folder)
    with _draft_beside(folder / "draft" if folder.exists() else folder) as draft:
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
def _draft_beside(path: Path) -> Iterator[Path]:
    """Yield an unused name for a hidden folder beside `path`. Whatever is left there is removed at the end.

    An `OSError` within the block becomes a `UserError` about `path`.
    """
    draft = path.parent / f".draft-{uuid4().hex[:12]}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
    except OSError as error:
        raise UserError(f"{path}: cannot be written ({error.strerror}); choose another place") from error
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)


def _replace(target: Path, draft: Path) -> None:
    """Move the draft onto the target, which keeps its permissions."""
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)
