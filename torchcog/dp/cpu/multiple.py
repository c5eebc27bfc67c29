"""Multiple alignment: each word against the profile of those before it, then of all the others."""

import numpy as np
from numpy import float32, ndarray

from torchcog.core.jit import compiled, inlined

MATCH, SKIP, INSERT = range(3)
N_ROUNDS = 2


@compiled
def align_groups(
    sounds: ndarray, lengths: ndarray, starts: ndarray, table: ndarray, columns: ndarray, widths: ndarray
) -> None:
    for group in range(len(widths)):
        words = slice(starts[group], starts[group + 1])
        widths[group] = _align(sounds[words], lengths[words], table, columns[words])


@compiled
def _align(sounds: ndarray, lengths: ndarray, table: ndarray, columns: ndarray) -> int:
    """Columns are slots, which keep their numbers as others come between; `order` lists those in use."""
    gap, n_words = len(table) - 1, len(lengths)
    room = 2 * lengths.max()
    # [slot, sound] what the sound would score against the sounds in the slot. The last is for a gap.
    profile, sizes = np.zeros((room, gap + 1), float32), np.zeros(room, np.int64)
    order, width = np.arange(room), 0
    lattice, moves = _scratch(lengths.max(), room)
    for step in range(n_words * (N_ROUNDS if n_words > 2 else 1)):
        word, is_again = step % n_words, step >= n_words
        own, slots = sounds[word, : lengths[word]], columns[word]
        if is_again:
            _count(own, slots, table, profile, sizes, -1)
            width = _drop_empty(order, width, profile, sizes)
        if width + len(own) > room:
            profile = np.concatenate((profile, np.zeros_like(profile)))
            sizes = np.concatenate((sizes, np.zeros_like(sizes)))
            order, room = np.concatenate((order, np.arange(room, 2 * room))), 2 * room
            lattice, moves = _scratch(lengths.max(), room)
        n_others = n_words - 1 if is_again else word
        _fill(own, order[:width], n_others, table, profile, sizes, lattice, moves)
        width = _trace(len(own), moves, order, width, slots)
        _count(own, slots, table, profile, sizes, 1)
    place = np.empty(room, np.int64)
    for column in range(width):
        place[order[column]] = column
    for word in range(n_words):
        for i in range(lengths[word]):
            columns[word, i] = place[columns[word, i]]
    return width


@inlined
def _scratch(longest: int, room: int) -> tuple[ndarray, ndarray]:
    return np.empty((longest + 1, room + 1), float32), np.empty((longest + 1, room + 1), np.int8)


@inlined
def _count(own: ndarray, slots: ndarray, table: ndarray, profile: ndarray, sizes: ndarray, sign: int) -> None:
    for i in range(len(own)):
        slot, sound = slots[i], own[i]
        sizes[slot] += sign
        for other in range(len(table)):
            profile[slot, other] += float32(sign) * table[sound, other]


@inlined
def _drop_empty(order: ndarray, width: int, profile: ndarray, sizes: ndarray) -> int:
    kept = 0
    for column in range(width):
        slot = order[column]
        if sizes[slot]:
            order[column], order[kept], kept = order[kept], slot, kept + 1
        else:
            profile[slot] = 0
    return kept


@inlined
def _fill(
    own: ndarray,
    slots: ndarray,
    n_others: int,
    table: ndarray,
    profile: ndarray,
    sizes: ndarray,
    lattice: ndarray,
    moves: ndarray,
) -> None:
    """The sum of the word's scores with each of the others."""
    gap = len(table) - 1
    lattice[0, 0] = 0
    for j in range(len(slots)):
        lattice[0, j + 1], moves[0, j + 1] = lattice[0, j] + profile[slots[j], gap], SKIP
    for i in range(len(own)):
        alone = table[own[i], gap]
        lattice[i + 1, 0], moves[i + 1, 0] = lattice[i, 0] + n_others * alone, INSERT
        for j in range(len(slots)):
            slot = slots[j]
            match = lattice[i, j] + profile[slot, own[i]] + (n_others - sizes[slot]) * alone
            skip, insert = lattice[i + 1, j] + profile[slot, gap], lattice[i, j + 1] + n_others * alone
            # On a tie the gap comes last, since words lose their ends sooner than their beginnings.
            best = max(match, skip, insert)
            lattice[i + 1, j + 1] = best
            moves[i + 1, j + 1] = SKIP if skip == best else INSERT if insert == best else MATCH


@inlined
def _trace(length: int, moves: ndarray, order: ndarray, width: int, slots: ndarray) -> int:
    """Give each sound its slot. A new one comes from the unused end of `order`."""
    i, j = length, width
    while i:
        move = moves[i, j]
        if move == INSERT:
            slots[i - 1] = order[width]
            for column in range(width, j, -1):
                order[column] = order[column - 1]
            order[j], width = slots[i - 1], width + 1
        elif move == MATCH:
            slots[i - 1] = order[j - 1]
        i, j = i - (move != SKIP), j - (move != INSERT)
    return width
