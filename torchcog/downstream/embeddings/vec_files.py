"""Vectors that are already aligned, as .vec text: a word and its numbers on each line."""

import re
from pathlib import Path

import numpy as np

from torchcog.core.errors import UserError
from torchcog.core.text import SAVE_AS_UNICODE, stream_lines, unpacked_name
from torchcog.downstream.embeddings.vectors import WordVectors, vector_key
from torchcog.tagging.data.languages import iso_code

MAX_WORDS = 200_000  # such files have the commonest first
MAX_VALUE = 1e30
NUMBER = re.compile(r"[-+]?\d[\d.e-]*")


def vec_file(folder: Path, lang: str) -> Path:
    """The folder's one file with a code of the language in its name, such as sv.vec or wiki.multi.sv.vec."""
    paths = []
    for path in folder.glob("[!.]*"):
        stem, _, suffix = unpacked_name(path).name.lower().rpartition(".")
        if stem and suffix == "vec" and iso_code(lang) in map(iso_code, re.split("[._-]", stem)):
            paths.append(path)
    if len(paths) != 1:
        raise UserError(
            f"embeddings={folder}: has {len(paths)} files for {lang}; give one, such as {lang}.vec"
        )
    return paths[0]


def read_vec(path: Path) -> WordVectors:
    """Read a file's vectors, and scale each to length 1. Of words with one `vector_key`, the first counts."""
    vectors: dict[str, np.ndarray] = {}
    width = 0  # until the first vector sets it
    for number, line in enumerate(stream_lines(path, cure=SAVE_AS_UNICODE), 1):
        fields = list(filter(None, line.replace("\t", " ").split(" ")))  # a word may be another kind of space
        is_header = not width and len(fields) == 2 and "".join(fields).isdecimal()  # the table's size
        if is_header or not fields:
            continue
        width = width or len(fields) - 1
        vector = _vector_in(fields, width)
        if vector is None:
            raise UserError(f"{path}, line {number}: is not a word and {width or 'its'} numbers; mend it")
        unit_vector = vector / (np.linalg.norm(vector) or 1)
        vectors.setdefault(vector_key(" ".join(fields[:-width])), unit_vector.astype(np.float16))
        if len(vectors) == MAX_WORDS:
            break
    if not vectors:
        raise UserError(f"{path}: holds no vectors; give a word and its numbers on each line")
    return WordVectors(list(vectors), np.array(list(vectors.values())))


def _vector_in(fields: list[str], width: int) -> np.ndarray | None:
    """The last `width` fields as numbers, or None unless they follow a word, which may have spaces."""
    n_word_fields = len(fields) - width
    if not width or n_word_fields < 1 or (n_word_fields > 1 and NUMBER.fullmatch(fields[n_word_fields - 1])):
        return None
    try:
        vector = np.array(fields[n_word_fields:], float)
    except ValueError:
        return None
    return vector if (abs(vector) < MAX_VALUE).all() else None
