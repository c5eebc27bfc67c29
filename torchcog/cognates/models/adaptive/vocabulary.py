"""The words of a list, in the three alphabets that the evidence uses."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
import torch
from numpy import ndarray

from torchcog.cognates.data.names import rank_names
from torchcog.cognates.data.sounds.asjp import UNKNOWN
from torchcog.cognates.data.sounds.sca import in_context
from torchcog.cognates.data.sounds.transcription import TRANSCRIPTIONS
from torchcog.cognates.data.wordlist import WordList
from torchcog.core.numbering import number
from torchcog.dp import Words


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    classes: Words  # ASJP's
    phones: Words
    segments: ndarray  # [word, position] for each of its classes, the segment that was typed
    doculects: ndarray  # [word]
    concepts: ndarray  # [word]
    codes: ndarray  # [word] its set within the concept, where an expert has said; else -1

    @classmethod
    def of(cls, wordlist: WordList, words: ndarray, codes: ndarray) -> Self:
        """These words. Everything is numbered alphabetically, so the order of the rows leaves no trace."""
        phones, phone_ids = wordlist.phones
        classes = wordlist.forms[torch.from_numpy(wordlist.form_ids[words])]
        inventory, flat = number(
            list(chain.from_iterable(wordlist.segments[word] for word in words.tolist()))
        )
        classes_of = TRANSCRIPTIONS[wordlist.transcription].classes
        sizes = np.array([len(classes_of(segment).replace(UNKNOWN, "")) for segment in inventory], int)
        ranks = np.unique(np.array([x.lstrip("ˈˌ") for x in inventory], object), return_inverse=True)[1]
        segments = np.zeros(classes.sounds.shape, np.int32)
        segments[classes.mask().numpy()] = ranks[flat].repeat(sizes[flat])
        doculects = rank_names(wordlist.doculects)[words]
        concepts = wordlist.concept_ranks[words]
        return cls(classes, phones[torch.from_numpy(phone_ids[words])], segments, doculects, concepts, codes)

    def __len__(self) -> int:
        return len(self.doculects)

    def __getitem__(self, words: ndarray) -> Self:
        """Some words, without the padding that only others need."""
        classes, phones = (_trimmed(x[torch.from_numpy(words)]) for x in (self.classes, self.phones))
        rest = (x[words] for x in (self.doculects, self.concepts, self.codes))
        return type(self)(classes, phones, self.segments[words, : classes.width], *rest)

    def in_asjp(self) -> Self:
        """As if it had been transcribed in ASJP's classes."""
        return replace(self, phones=self.classes, segments=np.zeros_like(self.segments))

    def sca_symbols(self) -> Words:
        return in_context(self.phones)


def _trimmed(words: Words) -> Words:
    return Words(words.sounds[:, : int(words.lengths.max())].contiguous(), words.lengths)
