import numpy as np
import pytest
import torch

from torchcog.dp import Scoring, Words, align_multiple, alignment_scores

GAP_SCORE = -1.5


def scores(seed=0):
    table = torch.randn(6, 6, generator=torch.Generator().manual_seed(seed))
    table = table + table.T + 3 * torch.eye(6)
    table[-1] = table[:, -1] = GAP_SCORE
    return table


def rows_of(words, alignments):
    rows = [[-1] * width for width in alignments.widths.tolist()]
    for row, word, columns in zip(rows, words, alignments.columns.tolist(), strict=True):
        for sound, column in zip(word, columns, strict=False):
            row[column] = sound
    return rows


def random_words(n, longest=9):
    random = np.random.default_rng(n)
    return [random.integers(5, size=random.integers(longest)).tolist() for _ in range(n)]


def test_two_words_get_their_best_alignment():
    words, table = random_words(400), scores()
    rows = rows_of(words, align_multiple(Words.pad(words), table, torch.arange(400) // 2))
    totals = [table[a, b].sum() for a, b in zip(rows[::2], rows[1::2], strict=True)]
    scoring = Scoring(table[:-1, :-1], GAP_SCORE, GAP_SCORE)
    best = alignment_scores(Words.pad(words[::2]), Words.pad(words[1::2]), scoring)
    torch.testing.assert_close(torch.stack(totals), best)


@pytest.mark.parametrize(("n_groups", "longest"), [(1, 9), (40, 9), (3, 300)])
def test_rows_keep_their_sounds_and_no_column_is_empty(n_groups, longest):
    words, groups = random_words(200, longest), np.arange(200) % n_groups - 1
    rows = rows_of(words, align_multiple(Words.pad(words), scores(), torch.from_numpy(groups)))
    assert [[sound for sound in row if sound >= 0] for row in rows] == words
    for group in set(groups):
        assert (np.array([rows[word] for word in np.flatnonzero(groups == group)]).max(0) >= 0).all()


def test_like_sounds_share_a_column():
    words, table = [[1, 2], [0, 1, 2], [1, 2, 3], [0, 2, 3]], 3 * torch.eye(6) - 2
    table[-1] = table[:, -1] = -0.5
    expected = [[-1, 1, 2, -1], [0, 1, 2, -1], [-1, 1, 2, 3], [0, -1, 2, 3]]
    assert rows_of(words, align_multiple(Words.pad(words), table)) == expected
