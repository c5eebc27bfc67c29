"""A multiple alignment for each cognate set, in the segments of the word list."""

from collections.abc import Sequence
from functools import cache, partial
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
# Segments are aligned as SCA's symbols. Boundaries and unknown segments are one more symbol, which is aligned
# only with itself, and costs next to nothing against a gap.
SILENT = len(sca.CLASSES) * len(sca.CONTEXTS)
SILENT_MATCH = 1.0
SILENT_GAP = -0.1
SILENT_MISMATCH = -100.0


def align_sets(wordlist: WordList, ids: np.ndarray) -> list[str]:
    """Each word's row in the alignment of its set: its segments and gaps, with spaces between them.

    `ids` [word] are the sets. A word whose id is 0 is in none, and has just its segments.
    """
    # A form is a distinct sequence of segments.
    form_of_word = wordlist.segment_ranks
    forms = [wordlist.segments[word] for word in np.unique(form_of_word, return_index=True)[1].tolist()]
    inventory, segment_ids = number(list(chain.from_iterable(forms)))
    lengths = np.fromiter(map(len, forms), np.int32, len(forms))
    is_segment = np.arange(max(1, lengths.max())) < lengths[:, None]  # [form, position]
    segments = np.zeros(is_segment.shape, np.int32)  # [form, position] index into `inventory`
    segments[is_segment] = segment_ids
    symbols = _symbols(inventory, segments, lengths, wordlist.transcription)

    # The words of a set that have the same form share a row. A form in no set is aligned alone.
    sets = np.where((ids > 0) & (lengths[form_of_word] > 0), ids, -1 - form_of_word)
    sets = np.unique(sets, return_inverse=True)[1]  # experts' ids may be huge
    row_keys = sets * len(forms) + form_of_word
    _, word_of_row, row_of_word = np.unique(row_keys, return_index=True, return_inverse=True)
    form_of_row = form_of_word[word_of_row]
    row_symbols = symbols[torch.from_numpy(form_of_row)]
    columns, widths = align_multiple(row_symbols, _score_table(), torch.from_numpy(sets[word_of_row]))

    # One text for all rows is faster to make than a text for each. A row is its cells, and then a line break.
    ends = (widths.numpy() + 1).cumsum()
    starts = ends - 1 - widths.numpy()
    is_filled = is_segment[form_of_row]
    cells = np.full(ends[-1], len(inventory))  # gaps
    cells[(starts[:, None] + columns.numpy())[is_filled]] = segments[form_of_row][is_filled]
    cells[ends - 1] = len(inventory) + 1  # line breaks
    text = " ".join(np.array([*inventory, GAP_MARK, "\n"], object)[cells].tolist())
    return np.array(list(map(str.strip, text.split("\n"))), object)[row_of_word].tolist()


def prefer_typed_alignments(typed: Sequence[str], computed: list[str], ids: np.ndarray) -> list[str]:
    """Each word's row from the `typed` alignment of its set if that fits, or else from the `computed` one.

    An alignment fits if its rows are of one length and hold the words' segments. All arguments are by word,
    and `ids` are the sets, with 0 for none.
    """
    words = partial(zip, ids.tolist(), typed, computed, strict=True)
    edited_sets = {set_ for set_, typed_row, row in words() if typed_row != row}
    widths: dict[int, int] = {}
    unfit_sets = {0}
    for set_, typed_row, row in words():
        if set_ in edited_sets:
            cells = [cell for cell in typed_row.split() if cell not in BRACKETS]
            width = widths.setdefault(set_, len(cells))
            if len(cells) != width or _without_gaps(cells) != _without_gaps(row.split()):
                unfit_sets.add(set_)
    return [row if set_ in unfit_sets else typed_row.strip() for set_, typed_row, row in words()]


def segment_classes(segments: Sequence[str], transcription: str) -> list[str]:
    """The SCA class of each segment, or "" for one that is no sound."""
    first_phones = _first_phones(segments, transcription)
    classes = sca.classes_of(first_phones.clamp(min=0)).tolist()
    return [sca.CLASSES[i] if phone >= 0 else "" for i, phone in zip(classes, first_phones, strict=True)]


def _without_gaps(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell not in (GAP_MARK, *BRACKETS)]


def _first_phones(segments: Sequence[str], transcription: str) -> Tensor:
    """[segment] Its first phone, by which a diphthong or a cluster is aligned, or -1 if it has none."""
    all_phones = (phones.of_segment(segment, transcription) for segment in segments)
    return torch.tensor([numbers[0] if numbers else -1 for numbers in all_phones], dtype=torch.int16)


def _symbols(inventory: list[str], segments: np.ndarray, lengths: np.ndarray, transcription: str) -> Words:
    """The forms as SCA's symbols and `SILENT`. `segments` [form, position] are indices into `inventory`.

    The context of a sound is worked out as if the silent segments were not there.
    """
    # The blank gives the padding something to index if the inventory is empty.
    first_phones = _first_phones([*inventory, ""], transcription)[torch.from_numpy(segments)]
    words = Words(first_phones.clamp(min=0), torch.from_numpy(lengths))
    audible = sca.in_context(words.without(first_phones < 0))
    symbols = torch.full_like(first_phones, SILENT)
    symbols[words.mask() & (first_phones >= 0)] = audible.sounds[audible.mask()]
    return Words(symbols, words.lengths)


@cache
def _score_table() -> Tensor:
    """SCA's table of scores, with a row and a column for `SILENT` before those for the gap."""
    sca_table = sca.symbol_scores()
    table = torch.full((SILENT + 2, SILENT + 2), SILENT_MISMATCH)
    table[:SILENT, :SILENT] = sca_table[:GAP, :GAP]
    table[SILENT, SILENT] = SILENT_MATCH
    table[GAP] = table[:, GAP] = torch.cat([sca_table[GAP, :GAP], torch.tensor([SILENT_GAP, 0])])
    return table
