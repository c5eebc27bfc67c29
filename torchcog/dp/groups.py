"""Needleman-Wunsch with affine gaps for all pairs within groups of words.

`groups` gives each word's group as an integer; without it all words are one group. The table of scores must
be symmetric, because each pair is aligned once.
"""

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
from torchcog.dp.triangles import Triangles, spans
from torchcog.dp.words import Scoring, Words, check_scoring, check_words

PAIRS_PER_TRACEBACK = 2**20
LISTING_COST = 16  # a listed pair takes this many times the memory of a score


class GroupScores(NamedTuple):
    """A value for every pair of words within a group, and for each word with itself."""

    values: Tensor
    layout: Triangles

    def pairs(self) -> tuple[Tensor, Tensor]:
        """The two words that each value belongs to."""
        first, second = self.layout.word_pairs(range(len(self.layout.order))).to(self.values.device).long().T
        return first, second

    def matrix(self, group: int = 0) -> Tensor:
        """One group's square matrix, with its words in the order in which they were given."""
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
    """The pairs kept in some groups. `rows` ascends and `columns <= rows`; both index `members`."""

    members: Tensor  # the words of these groups, group after group
    starts: Tensor  # [group + 1] where each group starts in `members`
    rows: Tensor
    columns: Tensor
    scores: Tensor


def all_pair_scores(words: Words, scoring: Scoring, groups: Tensor | None = None) -> GroupScores:
    """The best alignment score of every pair within a group."""
    scorer = _RowScorer(words, scoring, groups)
    return GroupScores(scorer.score(range(len(words))).to(words.device), scorer.layout)


def all_pair_levenshtein(words: Words, groups: Tensor | None = None) -> GroupScores:
    """The edit distance of every pair within a group, as floats."""
    check_words(words)
    words, n_sounds = renumbered(words)
    scores, layout = all_pair_scores(words, Scoring.unit_cost(n_sounds), groups)
    return GroupScores(scores.abs_(), layout)


def all_pair_alignments(
    words: Words, scoring: Scoring, groups: Tensor | None = None
) -> tuple[Tensor, Tensor, Alignments]:
    """Every two different words of a group, as two indices, and their alignment."""
    words = _checked_words(words, scoring)
    layout = Triangles.of(words, groups)
    first, second = _word_pairs(layout, range(len(words)))
    return first, second, align(words[first], words[second], scoring)


def all_pair_counts(words: Words, scoring: Scoring, groups: Tensor | None = None) -> Tensor:
    """How often two sounds are matched, either way round, over every two different words of a group."""
    words = _checked_words(words, scoring)
    check_symmetric(scoring.checked(words.device).table)
    layout = Triangles.of(words, groups)
    counts = torch.zeros(scoring.table.shape, dtype=torch.int64, device=words.device)
    for rows in spans(layout.offsets.cpu().numpy(), PAIRS_PER_TRACEBACK):
        first, second = _word_pairs(layout, rows)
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
    """The pairs within groups that score at least `min_score`, a few groups at a time.

    Each word is paired with itself too. With `per_sound`, scores are divided by the longer word's length.
    Without `whole_groups`, a large group comes in several blocks with the same members, which bounds memory.
    """
    min_score = checked_number("min_score", min_score)
    scorer = _RowScorer(words, scoring, groups)
    layout = scorer.layout

    def kept(rows: range) -> tuple[Tensor, Tensor]:
        scores = scorer.score(rows)
        if per_sound:
            longer = scorer.words.lengths[rows.start : rows.stop].clamp(min=1).float()
            scores /= longer.repeat_interleave(layout.offsets[rows.start : rows.stop + 1].diff())
        cells = scorer.loops.find_at_least(scores, min_score)
        return cells, scores[cells]

    return _in_blocks(kept, layout, scorer.loops, scorer.loops.pairs_per_call(), words.device, whole_groups)


def close_pairs(
    words: Words, distances: Callable[[Tensor], Tensor], groups: Tensor | None, max_distance: float
) -> Iterator[SimilarPairs]:
    """Like `similar_pairs`, for any measure: `distances` takes the indices [pair, 2] of words."""
    check_words(words)
    max_distance = checked_number("max_distance", max_distance)
    if not callable(distances):
        raise ValueError("distances must be a function from indices [pair, 2] to a tensor [pair]")
    loops, device = backend.loops_for(words)
    layout = Triangles.of(words.checked().to(device), groups)

    def kept(rows: range) -> tuple[Tensor, Tensor]:
        indices = layout.word_pairs(rows)
        found = _checked_distances(distances(indices), len(indices)).to(device)
        cells = loops.find_at_least(-found, -max_distance)
        return cells, found[cells]

    return _in_blocks(kept, layout, loops, loops.pairs_per_call() // LISTING_COST, words.device)


def _in_blocks(
    kept: Callable[[range], tuple[Tensor, Tensor]],
    layout: Triangles,
    loops: ModuleType,
    budget: int,
    home: torch.device,
    whole_groups: bool = True,
) -> Iterator[SimilarPairs]:
    """The cells and values that are `kept` of each range of `budget` pairs, as links."""
    starts, offsets = layout.starts.cpu().numpy(), layout.offsets.cpu().numpy()

    def pieces(run: range) -> list[range]:
        start, stop = int(starts[run.start]), int(starts[run.stop])
        return [range(start + x.start, start + x.stop) for x in spans(offsets[start : stop + 1], budget)]

    def links(rows: range) -> tuple[Tensor, Tensor, Tensor]:
        cells, values = kept(rows)
        row, column = layout.ranks(cells, rows)
        return row.int(), column.int(), values

    def block(run: range, parts: Iterator[tuple[Tensor, Tensor, Tensor]]) -> SimilarPairs:
        start, stop = int(starts[run.start]), int(starts[run.stop])
        rows, columns, scores = loops.join_columns(parts)
        members = layout.order[start:stop], layout.starts[run.start : run.stop + 1] - start
        tensors = *members, rows.sub_(start), columns.sub_(start), scores
        return SimilarPairs(*(tensor.to(home) for tensor in tensors))

    runs = {run: pieces(run) for run in spans(offsets[starts], budget)}
    results = loops.map_calls(links, chain.from_iterable(runs.values()))
    for run, ranges in runs.items():
        for n_parts in [len(ranges)] if whole_groups else [1] * len(ranges):
            yield block(run, islice(results, n_parts))


def _checked_words(words: Words, scoring: Scoring) -> Words:
    check_words(words)
    check_scoring(scoring)
    return words.checked(len(scoring.table))


def _checked_distances(distances: Tensor, n_pairs: int) -> Tensor:
    check_tensor("the result of distances", distances)
    if distances.dtype not in (torch.float32, torch.float64):
        distances = distances.double()
    if distances.shape != (n_pairs,) or distances.max().isnan():
        raise ValueError("distances must return one number for each pair, and no NaN")
    return distances.detach()


def _word_pairs(layout: Triangles, rows: range) -> tuple[Tensor, Tensor]:
    pairs = layout.word_pairs(rows).long()
    first, second = pairs[pairs[:, 0] != pairs[:, 1]].T
    return first, second


class _RowScorer:
    """Ranks the words once, then scores any range of rows."""

    def __init__(self, words: Words, scoring: Scoring, groups: Tensor | None) -> None:
        words = _checked_words(words, scoring)
        self.loops, device = backend.loops_for(words)
        self.scoring = scoring.checked(device)
        check_symmetric(self.scoring.table)
        words = words.to(device)
        self.layout = Triangles.of(words, groups)
        self.words = words[self.layout.order]

    def score(self, rows: range) -> Tensor:
        layout = self.layout
        begin, end = int(layout.offsets[rows.start]), int(layout.offsets[rows.stop])
        scores = self.loops.empty_scores(end - begin, self.words.device)
        if rows:
            tiles = layout.tiles(rows, self.loops.TILE_COLUMNS, self.loops.TILE_ROWS)
            self.loops.score_tiles(self.words, self.scoring, tiles, layout.origins(rows), scores)
        return scores
