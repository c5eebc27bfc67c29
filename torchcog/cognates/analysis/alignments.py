"""A multiple alignment for each cognate set, in the words' own segments."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.sounds import phones, sca
from torchcog.cognates.data.wordlist import WordList
from torchcog.core.numbering import number
from torchcog.dp import GAP, Words, align_multiple

GAP_MARK = "-"
BRACKETS = "(", ")"  # in EDICTOR, around columns to pass over
# Boundaries and unknown symbols go with their like, and cost next to nothing.
SILENT = len(sca.CLASSES) * len(sca.CONTEXTS)
SILENT_MATCH, SILENT_GAP, SILENT_MISMATCH = 1.0, -0.1, -100.0


def align_sets(wordlist: WordList, ids: np.ndarray) -> list[str]:
    """Each word's row of its set's alignment. A word in no set has just its segments."""
    forms = wordlist.segment_ranks
    distinct = [wordlist.segments[word] for word in np.unique(forms, return_index=True)[1].tolist()]
    lengths = np.fromiter(map(len, distinct), np.int32, len(distinct))
    sets = np.where((ids > 0) & (lengths[forms] > 0), ids, -1 - forms)
    sets = np.unique(sets, return_inverse=True)[1]  # experts' ids may be huge
    _, firsts, rows = np.unique(sets * len(distinct) + forms, return_index=True, return_inverse=True)

    inventory, flat = number(list(chain.from_iterable(distinct)))
    is_segment = np.arange(max(1, lengths.max())) < lengths[:, None]
    segments = np.zeros(is_segment.shape, np.int32)
    segments[is_segment] = flat
    symbols = _symbols(inventory, segments, lengths, wordlist.transcription)
    own = forms[firsts]
    columns, widths = align_multiple(
        symbols[torch.from_numpy(own)], _scores(), torch.from_numpy(sets[firsts])
    )

    # All rows as one text: each has its cells, and then a line break.
    ends = (widths.numpy() + 1).cumsum()
    cells = np.full(ends[-1], len(inventory))
    cells[((ends - 1 - widths.numpy())[:, None] + columns.numpy())[is_segment[own]]] = segments[own][
        is_segment[own]
    ]
    cells[ends - 1] = len(inventory) + 1
    text = " ".join(np.array([*inventory, GAP_MARK, "\n"], object)[cells].tolist())
    return np.array(list(map(str.strip, text.split("\n"))), object)[rows].tolist()


def keep_fitting(typed: Sequence[str], made: list[str], ids: np.ndarray) -> list[str]:
    """The typed alignment of each set in which it has every word's segments, and rows of one length."""
    edited = {id_ for id_, cell, own in zip(ids.tolist(), typed, made, strict=True) if cell != own}
    widths: dict[int, int] = {}
    unfit = {0}
    for id_, cell, own in zip(ids.tolist(), typed, made, strict=True):
        if id_ not in edited:
            continue
        row = [segment for segment in cell.split() if segment not in BRACKETS]
        if widths.setdefault(id_, len(row)) != len(row) or _without_gaps(row) != _without_gaps(own.split()):
            unfit.add(id_)
    return [
        own if id_ in unfit else row.strip() for id_, row, own in zip(ids.tolist(), typed, made, strict=True)
    ]


def segment_classes(segments: Sequence[str], transcription: str) -> list[str]:
    """The SCA class of each segment; "" for one that is no sound."""
    first_phones = _first_phones(segments, transcription)
    classes = sca.classes_of(first_phones.clamp(min=0)).tolist()
    return [sca.CLASSES[own] if phone >= 0 else "" for own, phone in zip(classes, first_phones, strict=True)]


def _without_gaps(row: list[str]) -> list[str]:
    return [cell for cell in row if cell not in (GAP_MARK, *BRACKETS)]


def _first_phones(segments: Sequence[str], transcription: str) -> Tensor:
    """A diphthong or a cluster is aligned by its first sound."""
    return torch.tensor(
        [(phones.of_segment(x, transcription) or [-1])[0] for x in segments], dtype=torch.int16
    )


def _symbols(inventory: list[str], segments: np.ndarray, lengths: np.ndarray, transcription: str) -> Words:
    """SCA's classes in their contexts, which the silent symbols between them leave alone."""
    own = _first_phones([*inventory, ""], transcription)[torch.from_numpy(segments)]
    words = Words(own.clamp(min=0), torch.from_numpy(lengths))
    heard = sca.in_context(words.without(own < 0))
    symbols = torch.full_like(own, SILENT)
    symbols[words.mask() & (own >= 0)] = heard.sounds[heard.mask()]
    return Words(symbols, words.lengths)


@cache
def _scores() -> Tensor:
    heard = sca.symbol_scores()
    table = torch.full((SILENT + 2, SILENT + 2), SILENT_MISMATCH)
    table[:SILENT, :SILENT], table[SILENT, SILENT] = heard[:GAP, :GAP], SILENT_MATCH
    table[GAP] = table[:, GAP] = torch.cat([heard[GAP, :GAP], torch.tensor([SILENT_GAP, 0])])
    return table
