"""Multiple alignment: each word against the profile of those before it, then of all the others."""

import numpy as np
from numpy import float32, ndarray

from torchcog.core.jit import compiled, inlined

# The moves: a sound joins a column, the word has a gap in a column, or a sound gets a new column.
MATCH, SKIP, INSERT = range(3)
N_ROUNDS = 2


@compiled
def align_groups(
    sounds: ndarray, lengths: ndarray, starts: ndarray, table: ndarray, columns: ndarray, widths: ndarray
) -> None:
    """Write each sound's column to `columns` [word, position], and the number of columns to `widths` [group].

    Group g is the words from `starts[g]` to `starts[g + 1]`, which are added in that order. `table` holds
    scores [sound + 1, sound + 1], with a last row and column for the gap.
    """
    for group in range(len(widths)):
        words = slice(starts[group], starts[group + 1])
        widths[group] = _align(sounds[words], lengths[words], table, columns[words])


@compiled
def _align(sounds: ndarray, lengths: ndarray, table: ndarray, columns: ndarray) -> int:
    """Align one group, write its `columns` [word, position] and return their number.

    Each column lives in a slot, whose number stays the same when other columns are inserted. `order[:width]`
    lists the slots in use from left to right, and the rest of `order` the free ones.
    """
    gap = len(table) - 1
    n_words = len(lengths)
    n_slots = 2 * lengths.max()
    # [slot, sound] what the sound would score against the sounds in the slot. The last is for a gap.
    profile = np.zeros((n_slots, gap + 1), float32)
    sizes = np.zeros(n_slots, np.int64)  # [slot] how many sounds it holds
    order = np.arange(n_slots)
    width = 0
    lattice, moves = _new_lattice(lengths.max(), n_slots)
    for step in range(n_words * (N_ROUNDS if n_words > 2 else 1)):
        word = step % n_words
        is_realigned = step >= n_words
        word_sounds = sounds[word, : lengths[word]]
        slots = columns[word]
        if is_realigned:
            _add_to_profile(word_sounds, slots, table, profile, sizes, -1)
            width = _drop_empty_slots(order, width, profile, sizes)
        if width + len(word_sounds) > n_slots:
            profile = np.concatenate((profile, np.zeros_like(profile)))
            sizes = np.concatenate((sizes, np.zeros_like(sizes)))
            order = np.concatenate((order, np.arange(n_slots, 2 * n_slots)))
            n_slots = 2 * n_slots
            lattice, moves = _new_lattice(lengths.max(), n_slots)
        n_others = n_words - 1 if is_realigned else word
        _fill(word_sounds, order[:width], n_others, table, profile, sizes, lattice, moves)
        width = _assign_slots(len(word_sounds), moves, order, width, slots)
        _add_to_profile(word_sounds, slots, table, profile, sizes, 1)
    column_of = np.empty(n_slots, np.int64)
    for column in range(width):
        column_of[order[column]] = column
    for word in range(n_words):
        for i in range(lengths[word]):
            columns[word, i] = column_of[columns[word, i]]
    return width


@inlined
def _new_lattice(longest: int, n_slots: int) -> tuple[ndarray, ndarray]:
    """Allocate the scores and the moves of aligning one word with the profile."""
    return np.empty((longest + 1, n_slots + 1), float32), np.empty((longest + 1, n_slots + 1), np.int8)


@inlined
def _add_to_profile(
    word_sounds: ndarray, slots: ndarray, table: ndarray, profile: ndarray, sizes: ndarray, sign: int
) -> None:
    """Add a word's sounds to their `slots` [position] or, with a `sign` of -1, take them out."""
    for i in range(len(word_sounds)):
        slot, sound = slots[i], word_sounds[i]
        sizes[slot] += sign
        for other in range(len(table)):
            profile[slot, other] += float32(sign) * table[sound, other]


@inlined
def _drop_empty_slots(order: ndarray, width: int, profile: ndarray, sizes: ndarray) -> int:
    """Move the slots that hold no sound to the free end of `order`, and return the new width."""
    n_kept = 0
    for column in range(width):
        slot = order[column]
        if sizes[slot]:
            order[column], order[n_kept] = order[n_kept], slot
            n_kept += 1
        else:
            profile[slot] = 0
    return n_kept


@inlined
def _fill(
    word_sounds: ndarray,
    slots: ndarray,
    n_others: int,
    table: ndarray,
    profile: ndarray,
    sizes: ndarray,
    lattice: ndarray,
    moves: ndarray,
) -> None:
    """Align a word with the profile's `slots`, by the sum of its scores with the `n_others` words in them.

    This fills `lattice` with scores and `moves` with the best moves, both [position + 1, column + 1].
    """
    gap = len(table) - 1
    lattice[0, 0] = 0
    for j in range(len(slots)):
        lattice[0, j + 1], moves[0, j + 1] = lattice[0, j] + profile[slots[j], gap], SKIP
    for i in range(len(word_sounds)):
        against_gap = table[word_sounds[i], gap]
        lattice[i + 1, 0], moves[i + 1, 0] = lattice[i, 0] + n_others * against_gap, INSERT
        for j in range(len(slots)):
            slot = slots[j]
            match = lattice[i, j] + profile[slot, word_sounds[i]] + (n_others - sizes[slot]) * against_gap
            skip = lattice[i + 1, j] + profile[slot, gap]
            insert = lattice[i, j + 1] + n_others * against_gap
            # On a tie the gap comes last, since words lose their ends sooner than their beginnings.
            best = max(match, skip, insert)
            lattice[i + 1, j + 1] = best
            moves[i + 1, j + 1] = SKIP if skip == best else INSERT if insert == best else MATCH


@inlined
def _assign_slots(length: int, moves: ndarray, order: ndarray, width: int, slots: ndarray) -> int:
    """Follow the `moves` back, write each sound's slot to `slots` [position], and return the new width.

    An inserted column takes the first free slot of `order`.
    """
    i, j = length, width
    while i:
        move = moves[i, j]
        if move == INSERT:
            slots[i - 1] = order[width]
            for column in range(width, j, -1):
                order[column] = order[column - 1]
            order[j] = slots[i - 1]
            width = width + 1
        elif move == MATCH:
            slots[i - 1] = order[j - 1]
        i, j = i - (move != SKIP), j - (move != INSERT)
    return width
