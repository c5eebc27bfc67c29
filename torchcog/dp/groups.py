"""Needleman-Wunsch with affine gaps, or any other measure, for all pairs within groups of words."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.checks import check_symmetric, check_tensor, checked_number
from torchcog.dp.pairwise import Alignments, align, aligned_counts
from torchcog.dp.ragged import spans
from torchcog.dp.scoring import Scoring, checked_scoring
from torchcog.dp.triangles import Triangles
from torchcog.dp.words import Words, check_words

PAIRS_PER_TRACEBACK = 2**20
LISTING_COST = 16  # a listed pair takes this many times the memory of a score


class GroupScores(NamedTuple):
    """A value for every unordered pair of words within a group, and for each word with itself.

    Attributes:
        values: The values, as float32 [pair]. Their order is not the words'; see `pairs` and `matrix`.
        layout: Where each pair lies in `values`.
    """

    values: Tensor
    layout: Triangles

    def pairs(self) -> tuple[Tensor, Tensor]:
        """Return the indices of the two words that each value belongs to, as two int64 tensors [pair]."""
        first, second = self.layout.word_pairs(range(len(self.layout.order))).to(self.values.device).long().T
        return first, second

    def matrix(self, group: int = 0) -> Tensor:
        """Arrange one group's values as a square.

        Args:
            group: The group's label in `groups`, or 0 if there were none.

        Returns:
            A symmetric matrix [word, word], with the group's words in the order in which they were given.
        """
        layout = self.layout
        labels = layout.groups.tolist()
        if group not in labels:
            raise ValueError(f"no word is in group {group}; give one of the labels in groups")
        index = labels.index(group)
        start, stop = layout.starts[index : index + 2].tolist()
        ranks = layout.order[start:stop].argsort()
        cells = layout.offsets[start + ranks[:, None].maximum(ranks)] + ranks[:, None].minimum(ranks)
        return self.values[cells.to(self.values.device)]


class SimilarPairs(NamedTuple):
    """The pairs that were kept in a block of groups.

    Attributes:
        members: The indices of the words of these groups, group after group [member].
        starts: Where each group starts in `members`, and where the last one ends [group + 1].
        rows: One word of each pair, as an index into `members` [pair]. They ascend.
        columns: The other word, as an index into `members` [pair] that is at most its row.
        scores: Each pair's score or, from `close_pairs`, its distance [pair].
    """

    members: Tensor
    starts: Tensor
    rows: Tensor
    columns: Tensor
    scores: Tensor


class _RankedWords:
    """Checked words, laid out as `Triangles` on the device of the loops that can align them."""

    def __init__(self, words: Words, groups: Tensor | None) -> None:
        self.input_device = words.device
        self.loops, device = backend.loops_for(words)
        words = words.to(device)
        self.layout = Triangles.of(words, groups)
        self.words = words[self.layout.order]

    def score(self, rows: range, scoring: Scoring) -> Tensor:
        """Return the alignment scores [pair] of one or more of the layout's rows."""
        scoring = scoring._replace(table=scoring.table.to(self.words.device))
        return self.loops.score_rows(self.words, scoring, self.layout, rows)


def all_pair_scores(words: Words, scoring: Scoring, groups: Tensor | None = None) -> GroupScores:
    """Score the best global alignment of every pair of words within a group.

    Args:
        words: The words.
        scoring: The scores of matches and gaps. The table must be symmetric, as each pair is aligned once.
        groups: Each word's group, as any integers [word]. None puts all words in one group.

    Returns:
        The score of each pair, and of each word with itself.
    """
    words, scoring = _checked_arguments(words, scoring)
    ranked = _RankedWords(words, groups)
    scores = ranked.score(range(len(words)), scoring) if len(words) else torch.empty(0, dtype=torch.float32)
    return GroupScores(scores.to(words.device), ranked.layout)


def all_pair_alignments(
    words: Words, scoring: Scoring, groups: Tensor | None = None
) -> tuple[Tensor, Tensor, Alignments]:
    """Find the best global alignment of every two different words of a group.

    Args:
        words: The words.
        scoring: The scores of matches and gaps. The table must be symmetric, as each pair is aligned once.
        groups: Each word's group, as any integers [word]. None puts all words in one group.

    Returns:
        The index of each pair's first word [pair], that of its second word [pair], and their alignments.
    """
    words, scoring = _checked_arguments(words, scoring)
    layout = Triangles.of(words, groups)
    first, second = _distinct_pairs(layout, range(len(words)))
    return first, second, align(words[first], words[second], scoring)


def all_pair_counts(words: Words, scoring: Scoring, groups: Tensor | None = None) -> Tensor:
    """Count the pairs of sounds that the best alignments of every two different words of a group match.

    Args:
        words: The words.
        scoring: The scores of matches and gaps. The table must be symmetric, as each pair is aligned once.
        groups: Each word's group, as any integers [word]. None puts all words in one group.

    Returns:
        Symmetric counts as int64 [sound, sound]. Matching x with y adds 1 to `[x, y]` and 1 to `[y, x]`.
    """
    words, scoring = _checked_arguments(words, scoring)
    layout = Triangles.of(words, groups)
    counts = torch.zeros(scoring.table.shape, dtype=torch.int64, device=words.device)
    for rows in spans(layout.offsets.cpu().numpy(), PAIRS_PER_TRACEBACK):
        first, second = _distinct_pairs(layout, rows)
        counts += aligned_counts(words[first], words[second], scoring)
    return counts + counts.T


def similar_pairs(
    words: Words,
    scoring: Scoring,
    groups: Tensor | None,
    min_score: float,
    per_sound: bool = False,
    whole_groups: bool = True,
) -> Iterator[SimilarPairs]:
    """Find the pairs within groups whose best global alignment scores well, without holding all scores.

    Args:
        words: The words. Each is paired with itself too.
        scoring: The scores of matches and gaps. The table must be symmetric, as each pair is aligned once.
        groups: Each word's group, as any integers [word]. None puts all words in one group.
        min_score: The least score of a pair that is kept.
        per_sound: Whether each score is first divided by the length of the longer word.
        whole_groups: If false, a large group comes in several blocks with the same members, to bound memory.

    Returns:
        An iterator over the kept pairs, a few groups at a time, in the order of the groups' labels.
    """
    min_score = checked_number("min_score", min_score)
    words, scoring = _checked_arguments(words, scoring)
    ranked = _RankedWords(words, groups)

    def select(rows: range) -> tuple[Tensor, Tensor]:
        scores = ranked.score(rows, scoring)
        if per_sound:
            longer = ranked.words.lengths[rows.start : rows.stop].clamp(min=1).float()
            scores /= longer.repeat_interleave(ranked.layout.offsets[rows.start : rows.stop + 1].diff())
        cells = ranked.loops.find_at_least(scores, min_score)
        return cells, scores[cells]

    return _in_blocks(ranked, select, ranked.loops.pairs_per_call(), whole_groups)


def close_pairs(
    words: Words, distances: Callable[[Tensor], Tensor], groups: Tensor | None, max_distance: float
) -> Iterator[SimilarPairs]:
    """Find the pairs within groups that are close by any measure, without holding all distances.

    Args:
        words: The words. Each is paired with itself too.
        distances: A function from indices of words [pair, 2] to their distances [pair]. Several threads may
            call it at once.
        groups: Each word's group, as any integers [word]. None puts all words in one group.
        max_distance: The greatest distance of a pair that is kept.

    Returns:
        An iterator over the kept pairs, a few groups at a time, with their distances as `scores`.
    """
    check_words(words)
    max_distance = checked_number("max_distance", max_distance)
    if not callable(distances):
        raise ValueError("distances must be a function from indices [pair, 2] to a tensor [pair]")
    ranked = _RankedWords(words.checked(), groups)

    def select(rows: range) -> tuple[Tensor, Tensor]:
        indices = ranked.layout.word_pairs(rows)
        pair_distances = _checked_distances(distances(indices), len(indices)).to(indices.device)
        cells = ranked.loops.find_at_least(-pair_distances, -max_distance)
        return cells, pair_distances[cells]

    return _in_blocks(ranked, select, ranked.loops.pairs_per_call() // LISTING_COST, whole_groups=True)


def _in_blocks(
    ranked: _RankedWords, select: Callable[[range], tuple[Tensor, Tensor]], max_pairs: int, whole_groups: bool
) -> Iterator[SimilarPairs]:
    """Yield the selected pairs in blocks of consecutive groups.

    `select` takes a range of the layout's rows with about `max_pairs` pairs at most. It returns the ascending
    positions of the pairs to keep among those, and their values. Unless `whole_groups`, each such range is a
    block of its own.
    """
    layout = ranked.layout
    starts = layout.starts.cpu().numpy()
    offsets = layout.offsets.cpu().numpy()

    def split_rows(groups: range) -> list[range]:
        start, stop = int(starts[groups.start]), int(starts[groups.stop])
        pieces = spans(offsets[start : stop + 1], max_pairs)
        return [range(start + piece.start, start + piece.stop) for piece in pieces]

    def selected_pairs(rows: range) -> tuple[Tensor, Tensor, Tensor]:
        cells, values = select(rows)
        row, column = layout.ranks(cells, rows)
        return row.int(), column.int(), values

    def join(groups: range, parts: Iterator[tuple[Tensor, Tensor, Tensor]]) -> SimilarPairs:
        start, stop = int(starts[groups.start]), int(starts[groups.stop])
        rows, columns, scores = ranked.loops.join_columns(parts)
        group_starts = layout.starts[groups.start : groups.stop + 1] - start
        tensors = layout.order[start:stop], group_starts, rows.sub_(start), columns.sub_(start), scores
        return SimilarPairs(*(tensor.to(ranked.input_device) for tensor in tensors))

    blocks = {groups: split_rows(groups) for groups in spans(offsets[starts], max_pairs)}
    parts = ranked.loops.map_calls(selected_pairs, chain.from_iterable(blocks.values()))
    for groups, pieces in blocks.items():
        if whole_groups:
            yield join(groups, islice(parts, len(pieces)))
        else:
            yield from (join(groups, islice(parts, 1)) for _ in pieces)


def _checked_arguments(words: Words, scoring: Scoring) -> tuple[Words, Scoring]:
    """Require a symmetric table for all of the words' sounds, and return both as the loops take them."""
    check_words(words)
    scoring = checked_scoring(scoring, words.device)
    check_symmetric(scoring.table)
    return words.checked(len(scoring.table)), scoring


def _checked_distances(distances: Tensor, n_pairs: int) -> Tensor:
    """Check what the caller's function returned, and return it as floats [pair]."""
    check_tensor("the result of distances", distances)
    if distances.dtype not in (torch.float32, torch.float64):
        distances = distances.double()
    if distances.shape != (n_pairs,) or distances.max().isnan():
        raise ValueError("distances must return one number for each pair, and no NaN")
    return distances.detach()


def _distinct_pairs(layout: Triangles, rows: range) -> tuple[Tensor, Tensor]:
    """Return the first and the second word [pair] of each pair of different words in `rows`."""
    pairs = layout.word_pairs(rows).long()
    first, second = pairs[pairs[:, 0] != pairs[:, 1]].T
    return first, second
