"""Needleman-Wunsch with affine gaps, or any other measure, for all pairs within groups of words."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from types import ModuleType
from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.checks import check_symmetric, check_tensor, checked_number
from torchcog.dp.pairwise import Alignments, align, aligned_counts
from torchcog.dp.renumbering import renumbered
from torchcog.dp.scoring import Scoring, check_scoring
from torchcog.dp.triangles import Triangles, spans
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


def all_pair_scores(words: Words, scoring: Scoring, groups: Tensor | None = None) -> GroupScores:
    """Score the best global alignment of every pair of words within a group.

    Args:
        words: The words.
        scoring: The scores of matches and gaps. The table must be symmetric, as each pair is aligned once.
        groups: Each word's group, as any integers [word]. None puts all words in one group.

    Returns:
        The score of each pair, and of each word with itself.
    """
    scorer = _RowScorer(words, scoring, groups)
    return GroupScores(scorer.score(range(len(words))).to(words.device), scorer.layout)


def all_pair_levenshtein(words: Words, groups: Tensor | None = None) -> GroupScores:
    """Find the edit distance of every pair of words within a group.

    Args:
        words: The words. Here the sounds may be any integers, with up to 16,384 distinct ones.
        groups: Each word's group, as any integers [word]. None puts all words in one group.

    Returns:
        The distance of each pair, and of each word to itself, as floats.
    """
    check_words(words)
    words, n_sounds = renumbered(words)
    scores, layout = all_pair_scores(words, Scoring.unit_cost(n_sounds), groups)
    return GroupScores(scores.abs_(), layout)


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
    words = _checked_words(words, scoring)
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
    words = _checked_words(words, scoring)
    check_symmetric(scoring.checked(words.device).table)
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
    scorer = _RowScorer(words, scoring, groups)
    layout = scorer.layout

    def select(rows: range) -> tuple[Tensor, Tensor]:
        scores = scorer.score(rows)
        if per_sound:
            longer = scorer.words.lengths[rows.start : rows.stop].clamp(min=1).float()
            scores /= longer.repeat_interleave(layout.offsets[rows.start : rows.stop + 1].diff())
        cells = scorer.loops.find_at_least(scores, min_score)
        return cells, scores[cells]

    return _in_blocks(select, layout, scorer.loops, scorer.loops.pairs_per_call(), words.device, whole_groups)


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
    loops, device = backend.loops_for(words)
    layout = Triangles.of(words.checked().to(device), groups)

    def select(rows: range) -> tuple[Tensor, Tensor]:
        indices = layout.word_pairs(rows)
        pair_distances = _checked_distances(distances(indices), len(indices)).to(device)
        cells = loops.find_at_least(-pair_distances, -max_distance)
        return cells, pair_distances[cells]

    return _in_blocks(select, layout, loops, loops.pairs_per_call() // LISTING_COST, words.device)


def _in_blocks(
    select: Callable[[range], tuple[Tensor, Tensor]],
    layout: Triangles,
    loops: ModuleType,
    max_pairs: int,
    result_device: torch.device,
    whole_groups: bool = True,
) -> Iterator[SimilarPairs]:
    """Yield the selected pairs in blocks of consecutive groups.

    `select` takes a range of the layout's rows with about `max_pairs` pairs at most. It returns the ascending
    positions of the pairs to keep among those, and their values.
    """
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
        rows, columns, scores = loops.join_columns(parts)
        group_starts = layout.starts[groups.start : groups.stop + 1] - start
        tensors = layout.order[start:stop], group_starts, rows.sub_(start), columns.sub_(start), scores
        return SimilarPairs(*(tensor.to(result_device) for tensor in tensors))

    blocks = {groups: split_rows(groups) for groups in spans(offsets[starts], max_pairs)}
    parts = loops.map_calls(selected_pairs, chain.from_iterable(blocks.values()))
    for groups, pieces in blocks.items():
        if whole_groups:
            yield join(groups, islice(parts, len(pieces)))
        else:
            yield from (join(groups, islice(parts, 1)) for _ in pieces)


def _checked_words(words: Words, scoring: Scoring) -> Words:
    check_words(words)
    check_scoring(scoring)
    return words.checked(len(scoring.table))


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


class _RowScorer:
    """Lays the words out as `Triangles` once, and then scores any range of that layout's rows."""

    def __init__(self, words: Words, scoring: Scoring, groups: Tensor | None) -> None:
        words = _checked_words(words, scoring)
        self.loops, device = backend.loops_for(words)
        self.scoring = scoring.checked(device)
        check_symmetric(self.scoring.table)
        words = words.to(device)
        self.layout = Triangles.of(words, groups)
        self.words = words[self.layout.order]

    def score(self, rows: range) -> Tensor:
        """Return the alignment scores [pair] of these rows, on the device of the loops."""
        layout = self.layout
        begin, end = int(layout.offsets[rows.start]), int(layout.offsets[rows.stop])
        scores = self.loops.empty_scores(end - begin, self.words.device)
        if rows:
            tiles = layout.tiles(rows, self.loops.TILE_COLUMNS, self.loops.TILE_ROWS)
            self.loops.score_tiles(self.words, self.scoring, tiles, layout.origins(rows), scores)
        return scores
