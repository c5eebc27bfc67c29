"""The words of a list, in the three alphabets from which the features of `adaptive` are computed."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
import torch
from numpy import ndarray

from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.sounds.asjp import UNKNOWN
from torchcog.cognates.data.sounds.transcription import TRANSCRIPTIONS
from torchcog.core.numbering import number
from torchcog.dp import Words

STRESS_MARKS = "ˈˌ"


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """Words with their doculects and concepts.

    Segments, doculects and concepts are numbered alphabetically, so the order of a list's rows has no effect.
    """

    classes: Words  # the words in ASJP's sound classes
    phones: Words  # the words in phones, which keep more of the IPA
    segments: ndarray  # [word, position] for each sound of `classes`, the segment as it was typed
    doculects: ndarray  # [word]
    concepts: ndarray  # [word]
    codes: ndarray  # [word] the expert's cognate set within the concept, or -1

    @classmethod
    def of(cls, nodes: Nodes) -> Self:
        """Take one word for each of the nodes, which must tell doculects apart."""
        wordlist = nodes.wordlist
        words = nodes.word_of_node
        all_phones, phone_ids = wordlist.phones
        phones = all_phones[torch.from_numpy(phone_ids[words])]
        classes = wordlist.forms[torch.from_numpy(wordlist.form_ids[words])]

        # A typed segment may stand for several classes, or for none.
        inventory, typed = number(list(chain.from_iterable(wordlist.segments[i] for i in words.tolist())))
        classes_of = TRANSCRIPTIONS[wordlist.transcription].classes
        n_classes = np.array([len(classes_of(segment).replace(UNKNOWN, "")) for segment in inventory], int)
        unstressed = np.array([segment.lstrip(STRESS_MARKS) for segment in inventory], object)
        segment_ids = np.unique(unstressed, return_inverse=True)[1]
        segments = np.zeros(classes.sounds.shape, np.int32)
        segments[classes.mask().numpy()] = segment_ids[typed].repeat(n_classes[typed])
        return cls(classes, phones, segments, nodes.doculects, wordlist.concept_ranks[words], nodes.kept_sets)

    def __len__(self) -> int:
        return len(self.doculects)

    def __getitem__(self, words: ndarray) -> Self:
        """Take the words with these indices, with no more padding than they need."""
        classes = _trimmed(self.classes[torch.from_numpy(words)])
        phones = _trimmed(self.phones[torch.from_numpy(words)])
        labels = self.doculects[words], self.concepts[words], self.codes[words]
        return type(self)(classes, phones, self.segments[words, : classes.width], *labels)

    def in_asjp(self) -> Self:
        """Return the words as if they had been transcribed in ASJP's classes."""
        return replace(self, phones=self.classes, segments=np.zeros_like(self.segments))


def _trimmed(words: Words) -> Words:
    return Words(words.sounds[:, : int(words.lengths.max())].contiguous(), words.lengths)
