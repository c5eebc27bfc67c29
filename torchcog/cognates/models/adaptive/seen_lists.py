"""Recognising the lists that a model was fitted on, under any name and in any edition.

A model keeps a sketch of its training words: the lowest of their hashes, which are a random sample of them.
"""

import zlib
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.names import name_key
from torchcog.cognates.data.wordlist import WordList

SKETCH_SIZE = 4096
MIN_SHARE_SEEN = 0.2  # of a list's words, for the list to count as seen


def sketch_of(lists: Iterable[WordList]) -> Tensor:
    """Return the lowest hashes [SKETCH_SIZE] of the lists' words, padded with a number above any hash."""
    lowest = np.unique(np.concatenate(list(map(_word_hashes, lists))))[:SKETCH_SIZE]
    return torch.from_numpy(np.pad(lowest, (0, SKETCH_SIZE - len(lowest)), constant_values=2**32))


def is_in_sketch(wordlist: WordList, sketch: Tensor) -> bool:
    """Tell whether the sketch holds enough of those words of the list whose hashes are within its range."""
    lowest = sketch.cpu().numpy()
    hashes = _word_hashes(wordlist)
    is_seen = np.isin(hashes[hashes <= lowest[-1]], lowest)
    return is_seen.sum() >= max(2, MIN_SHARE_SEEN * len(is_seen))


def _word_hashes(wordlist: WordList) -> np.ndarray:
    """Return the distinct hashes of the words, each from its doculect's name and its sound classes."""
    sounds, lengths = wordlist.forms.sounds.tolist(), wordlist.forms.lengths.tolist()
    words = set(zip(wordlist.doculects, wordlist.form_ids.tolist(), strict=True))
    texts = (name_key(doculect).encode() + bytes(sounds[form][: lengths[form]]) for doculect, form in words)
    return np.unique(list(map(zlib.crc32, texts)))
