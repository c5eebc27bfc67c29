"""Output that appears whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from torchcog.core.errors import UserError


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """An unused hidden path beside `path`. Whatever is left there is removed at the end."""
    draft = path.parent / f".draft-{uuid4().hex[:12]}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
    except OSError as error:
        raise UserError(f"{path}: cannot be written ({error.strerror}); choose another place") from error
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        elif draft.exists():
            draft.unlink()


def check_writable(path: Path) -> None:
    """To be called before the work whose result goes there."""
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)) and not (
        path.is_char_device() or path.is_fifo()
    ):
        raise UserError(f"{path}: {nearest} is not a folder that can be written; choose another place")


def check_not_input(output: Path, inputs: Iterable[str | Path]) -> None:
    if output.is_file() and any(Path(path).exists() and output.samefile(path) for path in inputs):
        raise UserError(f"{output}: is the input, which is never overwritten; name another file")


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Write to the yielded path; it takes the place of `path` only if the block succeeds."""
    if path.is_char_device() or path.is_fifo():  # such as /dev/stdout, which must not be replaced
        yield path
        return
    with draft_of(path.resolve()) as draft:
        draft.mkdir()
        yield draft / path.name  # under its own name, which gzip records
        (draft / path.name).replace(path.resolve())


@contextmanager
def text_written_whole(path: Path) -> Iterator[TextIO]:
    with written_whole(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


@contextmanager
def folder_written_whole(folder: Path) -> Iterator[Path]:
    """Fill the yielded folder; if the block succeeds, its files go to `folder`, beside any others there."""
    with draft_of(folder / "draft" if folder.exists() else folder) as draft:
        draft.mkdir()
        yield draft
        if not folder.exists():
            draft.rename(folder)
            return
        for file in [file for file in draft.rglob("*") if file.is_file()]:
            target = folder / file.relative_to(draft)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
