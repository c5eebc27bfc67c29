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
from torchcog.dp.pairwise import Alignments, align, aligned_counts
from torchcog.dp.triangles import Triangles, spans
from torchcog.dp.words import Scoring, Words, renumbered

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
        index = layout.groups.tolist().index(group)
        start, stop = layout.starts[index : index + 2].tolist()
        ranks = layout.order[start:stop].argsort()
        cells = layout.offsets[start + ranks[:, None].maximum(ranks)] + ranks[:, None].minimum(ranks)
        return self.values[cells.to(self.values.device)]


class SimilarPairs(NamedTuple):
    """The pairs kept in some whole groups. `rows` ascends and `columns <= rows`; both index `members`."""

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
    (words,), n_sounds = renumbered(words)
    scores, layout = all_pair_scores(words, Scoring.unit_cost(n_sounds), groups)
    return GroupScores(scores.abs_(), layout)


def all_pair_alignments(
    words: Words, scoring: Scoring, groups: Tensor | None = None
) -> tuple[Tensor, Tensor, Alignments]:
    """Every two different words of a group, as two indices, and their alignment."""
    layout = Triangles.of(words.checked(), groups)
    first, second = _word_pairs(layout, range(len(words)))
    return first, second, align(words[first], words[second], scoring)


def all_pair_counts(words: Words, scoring: Scoring, groups: Tensor | None = None) -> Tensor:
    """How often two sounds are matched, either way round, over every two different words of a group."""
    layout = Triangles.of(words.checked(), groups)
    counts = torch.zeros(scoring.table.shape, dtype=torch.int64, device=words.device)
    for rows in spans(layout.offsets.cpu().numpy(), PAIRS_PER_TRACEBACK):
        first, second = _word_pairs(layout, rows)
        counts += aligned_counts(words[first], words[second], scoring)
    return counts + counts.T


def similar_pairs(
    words: Words, scoring: Scoring, groups: Tensor | None, min_score: float, per_sound: bool = False
) -> Iterator[SimilarPairs]:
    """The pairs within groups that score at least `min_score`, a few groups at a time, in bounded memory.

    Each word is paired with itself too. With `per_sound`, scores are divided by the longer word's length.
    """
    scorer = _RowScorer(words, scoring, groups)
    layout = scorer.layout

    def kept(rows: range) -> tuple[Tensor, Tensor]:
        scores = scorer.score(rows)
        if per_sound:
            longer = scorer.words.lengths[rows.start : rows.stop].clamp(min=1).float()
            scores /= longer.repeat_interleave(layout.offsets[rows.start : rows.stop + 1].diff())
        cells = scorer.loops.find_at_least(scores, min_score)
        return cells, scores[cells]

    return _in_blocks(kept, layout, scorer.loops, scorer.loops.pairs_per_call(), words.device)


def close_pairs(
    words: Words, distances: Callable[[Tensor], Tensor], groups: Tensor | None, max_distance: float
) -> Iterator[SimilarPairs]:
    """Like `similar_pairs`, for any measure: `distances` takes the indices [pair, 2] of words."""
    loops, device = backend.loops_for(words)
    layout = Triangles.of(words.checked().to(device), groups)

    def kept(rows: range) -> tuple[Tensor, Tensor]:
        found = distances(layout.word_pairs(rows)).to(device)
        cells = loops.find_at_least(-found, -max_distance)
        return cells, found[cells]

    return _in_blocks(kept, layout, loops, loops.pairs_per_call() // LISTING_COST, words.device)


def _in_blocks(
    kept: Callable[[range], tuple[Tensor, Tensor]],
    layout: Triangles,
    loops: ModuleType,
    budget: int,
    home: torch.device,
) -> Iterator[SimilarPairs]:
    """Join the cells and values that are `kept` of each range of `budget` pairs into whole groups."""
    starts, offsets = layout.starts.cpu().numpy(), layout.offsets.cpu().numpy()

    def pieces(run: range) -> list[range]:
        start, stop = int(starts[run.start]), int(starts[run.stop])
        return [range(start + x.start, start + x.stop) for x in spans(offsets[start : stop + 1], budget)]

    def links(rows: range) -> tuple[Tensor, Tensor, Tensor]:
        cells, values = kept(rows)
        row, column = layout.ranks(cells, rows)
        return row.int(), column.int(), values

    runs = {run: pieces(run) for run in spans(offsets[starts], budget)}
    results = loops.map_calls(links, chain.from_iterable(runs.values()))
    for run, own in runs.items():
        start, stop = own[0].start, own[-1].stop
        rows, columns, scores = map(torch.cat, zip(*islice(results, len(own)), strict=True))
        members = layout.order[start:stop], layout.starts[run.start : run.stop + 1] - start
        block = *members, rows.sub_(start), columns.sub_(start), scores
        yield SimilarPairs(*(tensor.to(home) for tensor in block))


def _word_pairs(layout: Triangles, rows: range) -> tuple[Tensor, Tensor]:
    pairs = layout.word_pairs(rows).long()
    first, second = pairs[pairs[:, 0] != pairs[:, 1]].T
    return first, second


class _RowScorer:
    """Ranks the words once, then scores any range of rows."""

    def __init__(self, words: Words, scoring: Scoring, groups: Tensor | None) -> None:
        words = words.checked(len(scoring.table))
        self.loops, device = backend.loops_for(words)
        self.scoring = scoring.checked(device)
        if not self.scoring.table.equal(self.scoring.table.T):
            raise ValueError("scoring all pairs needs a symmetric table")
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
