"""Vectors that are already aligned, as .vec text: a word and its numbers on each line."""

import re
from pathlib import Path

import numpy as np

from torchcog.core.errors import UserError
from torchcog.core.text import SAVE_AS_UNICODE, stream_lines, unpacked_name
from torchcog.downstream.embeddings.vectors import Vectors, key_of
from torchcog.tagging.data.languages import iso_code

MAX_WORDS = 200_000  # such files have the commonest first
MAX_VALUE = 1e30
NUMBER = re.compile(r"[-+]?\d[\d.e-]*")


def vec_file(folder: Path, lang: str) -> Path:
    """The one whose name has the language's code, as sv.vec, wiki.multi.sv.vec and wiki.sv.align.vec do."""
    names = {path: unpacked_name(path).name.lower() for path in sorted(folder.glob("[!.]*"))}
    found = [
        path
        for path, name in names.items()
        if name.endswith(".vec") and iso_code(lang) in map(iso_code, re.split("[._-]", name[:-4]))
    ]
    if len(found) != 1:
        raise UserError(
            f"embeddings={folder}: has {len(found)} files for {lang}; give one, such as {lang}.vec"
        )
    return found[0]


def read_vec(path: Path) -> Vectors:
    """Of words with one key, the first counts. Each vector gets the length 1."""
    rows, width = dict[str, np.ndarray](), 0
    for number, line in enumerate(stream_lines(path, cure=SAVE_AS_UNICODE), 1):
        fields = list(filter(None, line.replace("\t", " ").split(" ")))  # a word may be another kind of space
        if not fields or (not width and len(fields) == 2 and "".join(fields).isdecimal()):
            continue
        width = width or len(fields) - 1
        try:
            row = np.array(fields[1:][-width:], float)
        except ValueError:
            row = np.empty(0)
        has_more = len(fields) > width + 1 and NUMBER.fullmatch(fields[-width - 1])  # else a word with spaces
        if has_more or not (width and len(row) == width and (abs(row) < MAX_VALUE).all()):
            raise UserError(f"{path}, line {number}: is not a word and {width or 'its'} numbers; mend it")
        rows.setdefault(
            key_of(" ".join(fields[:-width])), (row / (np.linalg.norm(row) or 1)).astype(np.float16)
        )
        if len(rows) == MAX_WORDS:
            break
    if not rows:
        raise UserError(f"{path}: holds no vectors; give a word and its numbers on each line")
    return Vectors(list(rows), np.array(list(rows.values())))
