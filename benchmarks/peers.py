"""Other ways to do the same work. Each function returns its rate in pairs per second."""

import random
from collections import Counter
from typing import Any

import numba
import numpy as np

from benchmarks.timing import seconds
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.data.sounds.phones import LETTERS
from torchcog.dp import Scoring, Words

SAMPLED_PAIRS = 20_000


def _some_pairs(words: list[str]) -> list[tuple[str, str]]:
    rng = random.Random(0)
    return [(rng.choice(words), rng.choice(words)) for _ in range(SAMPLED_PAIRS)]


@numba.njit(fastmath={"nnan", "nsz"})
def _scalar_loop(
    sounds: np.ndarray, lengths: np.ndarray, table: np.ndarray, gaps: np.ndarray, out: np.ndarray
) -> None:
    gap_open, gap_extend, floor = gaps[0], gaps[1], np.float32(-1e30)
    best, down = np.empty((2, sounds.shape[1]), np.float32)
    for a in range(len(sounds)):
        for b in range(a + 1):
            for j in range(lengths[b]):
                best[j], down[j] = gap_open + gap_extend * np.float32(j), floor
            corner = left = np.float32(0)
            for i in range(lengths[a]):
                diagonal, across = corner, floor
                corner = left = gap_open + gap_extend * np.float32(i)
                for j in range(lengths[b]):
                    down[j] = max(down[j] + gap_extend, best[j] + gap_open)
                    across = max(across + gap_extend, left + gap_open)
                    left = max(diagonal + table[sounds[a, i], sounds[b, j]], down[j], across)
                    diagonal, best[j] = best[j], left
            out[a * (a + 1) // 2 + b] = left


def scalar_numba(words: Words, scoring: Scoring) -> float:
    out = np.empty(len(words) * (len(words) + 1) // 2, np.float32)
    arrays = (
        words.sounds.byte().numpy(),
        words.lengths.numpy(),
        scoring.table.numpy(),
        np.float32(scoring[1:]),
    )
    return len(out) / seconds(lambda: _scalar_loop(*arrays, out), 3)


def parasail_scores(words: list[str], scoring: Scoring) -> float:
    """The fastest of its global aligners. It takes whole numbers, so scores are in hundredths."""
    import parasail

    matrix = parasail.matrix_create(ALPHABET, 1, -1, case_sensitive=True)
    for (x, y), score in np.ndenumerate(scoring.table.numpy()):
        matrix[x, y] = round(100 * score)
    gaps, pairs = (round(-100 * scoring.gap_open), round(-100 * scoring.gap_extend)), _some_pairs(words)

    def rate(aligner: Any) -> float:
        return len(pairs) / seconds(lambda: [aligner(a, b, *gaps, matrix).score for a, b in pairs], 3)

    return max(map(rate, (parasail.nw, parasail.nw_scan_16, parasail.nw_striped_16, parasail.nw_diag_16)))


def _biopython_aligner(table: np.ndarray, gap_open: float, gap_extend: float) -> Any:
    from Bio import Align

    matrix = Align.substitution_matrices.Array(ALPHABET, 2, table.astype(float))
    return Align.PairwiseAligner(
        substitution_matrix=matrix, open_gap_score=gap_open, extend_gap_score=gap_extend
    )


def biopython_scores(words: list[str], scoring: Scoring) -> float:
    aligner, pairs = _biopython_aligner(scoring.table.numpy(), *scoring[1:]), _some_pairs(words)
    return len(pairs) / seconds(lambda: [aligner.score(a, b) for a, b in pairs], 3)


def lingpy_scores(words: list[str], scoring: Scoring) -> float:
    from lingpy.algorithm import talign

    scorer = {
        (ALPHABET[x], ALPHABET[y]): float(score) for (x, y), score in np.ndenumerate(scoring.table.numpy())
    }
    pairs, scale = [(list(a), list(b)) for a, b in _some_pairs(words)], scoring.gap_extend / scoring.gap_open
    gap = scoring.gap_open
    return len(pairs) / seconds(
        lambda: [talign.globalign(a, b, len(a), len(b), gap, scale, scorer) for a, b in pairs], 3
    )


def nltk_aline(words: list[str]) -> float:
    """It has no way to get a score without the alignment. Words with letters that it lacks are left out."""
    from nltk.metrics import aline

    in_ipa = ("".join(LETTERS[ALPHABET.index(sound)] for sound in word) for word in words)
    pairs = _some_pairs([word for word in in_ipa if set(word) <= set(aline.feature_matrix)])[:500]
    return len(pairs) / seconds(lambda: [aline.align(a, b) for a, b in pairs], 1)


def rapidfuzz_matrix(words: list[str]) -> float:
    """Timed on the full square, which it fills with SIMD, and credited with every cell."""
    from rapidfuzz import distance, process

    others = list(words)
    return len(words) ** 2 / seconds(
        lambda: process.cdist(words, others, scorer=distance.Levenshtein.distance), 3
    )


def rapidfuzz_list(a: list[str], b: list[str]) -> float:
    from rapidfuzz import distance, process

    return len(a) / seconds(lambda: process.cpdist(a, b, scorer=distance.Levenshtein.distance), 3)


def biopython_online_pmi(pairs: list[tuple[str, str]], m: int) -> float:
    """Online PMI as a research script would do it, with Biopython's C aligner."""

    def one_pass() -> None:
        table = 2 * np.eye(len(ALPHABET)) - 1
        for step, start in enumerate(range(0, len(pairs), m)):
            aligner, counts = _biopython_aligner(table, -2.5, -1.75), np.full(table.shape, 0.005)
            columns = Counter(
                c for a, b in pairs[start : start + m] for c in zip(*aligner.align(a, b)[0], strict=True)
            )
            for (x, y), count in columns.items():
                if "-" not in (x, y):
                    counts[ALPHABET.index(x), ALPHABET.index(y)] += count
            joint = (counts + counts.T) / (2 * counts.sum())
            table += (step + 2) ** -0.7 * (np.log(joint / np.outer(joint.sum(0), joint.sum(0))) - table)

    return len(pairs) / seconds(one_pass, 1)
