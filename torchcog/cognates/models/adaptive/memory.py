"""Which lists a model was fitted on. The words with the lowest hashes find one under any name or edition."""

import zlib
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.names import name_key
from torchcog.cognates.data.wordlist import WordList

SIZE, MIN_SHARE = 4096, 0.2


def remember(lists: Iterable[WordList]) -> Tensor:
    lowest = np.unique(np.concatenate(list(map(_hashes, lists))))[:SIZE]
    return torch.from_numpy(np.pad(lowest, (0, SIZE - len(lowest)), constant_values=2**32))


def recognises(remembered: Tensor, wordlist: WordList) -> bool:
    lowest, hashes = remembered.cpu().numpy(), _hashes(wordlist)
    known = np.isin(hashes[hashes <= lowest[-1]], lowest)
    return known.sum() >= max(2, MIN_SHARE * len(known))


def _hashes(wordlist: WordList) -> np.ndarray:
    sounds, lengths = wordlist.forms.sounds.tolist(), wordlist.forms.lengths.tolist()
    words = set(zip(wordlist.doculects, wordlist.form_ids.tolist(), strict=True))
    texts = (name_key(doculect).encode() + bytes(sounds[form][: lengths[form]]) for doculect, form in words)
    return np.unique(list(map(zlib.crc32, texts)))
