"""What can be measured of a word in any language and script."""

from collections import Counter, defaultdict

import numpy as np
from numpy import float32, ndarray
from scipy.sparse import csr_array

from torchcog.core.numbering import number
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.shapes import CAPITALISED, NUMERAL, PLAIN, PUNCTUATION, SYMBOLS

BURST = 100  # tokens within which a word of the topic comes again
# The cues that are passed along the ties, by their columns.
PASSED_ON = {
    "frequency": [0, 1, 3],
    "shape": [1, 2, 3],
    "case": [0],
    "company": [1, 3, 4, 7, 9, 10],
    "paradigms": [0, 2],
}


def cues_of(
    bigrams: Bigrams, shapes: ndarray, sides: list[csr_array], clusters: ndarray
) -> dict[str, ndarray]:
    """[word, cue] by the part of the model that they belong to. `sides` count the words before and after."""
    words, counts = bigrams.words, bigrams.counts
    standard = _Standardiser(np.sqrt(counts) * np.isin(shapes, (PLAIN, CAPITALISED)) + 1e-9)
    return {
        "frequency": _frequency(bigrams, standard).astype(float32),
        "shape": _shape(words, shapes, counts, standard).astype(float32),
        "case": _case(words, sides[0], shapes).astype(float32),
        "company": np.hstack([_company(x, counts, clusters, shapes, standard) for x in sides], dtype=float32),
        "paradigms": standard(_paradigms(words)).astype(float32),
    }


class _Standardiser:
    """Cues as they compare with those of the language's other words."""

    def __init__(self, weights: ndarray) -> None:
        self._weights = weights[:, None] / weights.sum()

    def __call__(self, cues: list[ndarray]) -> ndarray:
        centred = np.stack(cues, 1) - (self._weights * np.stack(cues, 1)).sum(0)
        return (centred / np.sqrt((self._weights * centred**2).sum(0) + 1e-4)).clip(-4, 4)


def _frequency(bigrams: Bigrams, standard: _Standardiser) -> ndarray:
    counts, tokens = bigrams.counts, bigrams.entries[bigrams.corpus.tokens[:1_000_000]]
    total, order = counts.sum(), tokens.argsort(kind="stable")
    is_again = (np.diff(tokens[order]) == 0) & (np.diff(order) <= BURST)
    again, seen = (
        np.bincount(tokens[order[1:]], is_again, len(counts)),
        np.bincount(tokens, minlength=len(counts)),
    )
    by_chance = (seen - 1).clip(0) * -np.expm1(-BURST * counts / total)
    ascending = counts[::-1]
    below, up_to = (
        np.append(0, ascending.cumsum())[ascending.searchsorted(counts, side)] for side in ("left", "right")
    )
    raw = [np.log(counts / total).clip(-10) / 2 + 4, (below + up_to) / total * 2 - 2, 2 / counts**0.5 - 1]
    return np.hstack([np.stack(raw, 1), standard([np.log((again + 1) / (by_chance + 1))])])


def _shape(words: list[str], shapes: ndarray, counts: ndarray, standard: _Standardiser) -> ndarray:
    lengths = np.fromiter(map(len, words), int)
    tokens_by_length = np.bincount(lengths, counts * np.isin(shapes, (PLAIN, CAPITALISED))) + 1e-9
    shorter = ((tokens_by_length.cumsum() - tokens_by_length / 2) / tokens_by_length.sum())[lengths]
    is_ascii = np.array([word[0].isascii() and word[0].isalpha() for word in words])
    flags = [
        *(shapes == shape for shape in (NUMERAL, PUNCTUATION, SYMBOLS, "<with-digits>", "<unk>")),
        np.array([word in "%$€£#&*/@+=" for word in words]),
        is_ascii & (is_ascii @ counts < counts.sum() / 5),  # Latin letters in another script
    ]
    return np.column_stack([standard([np.log(lengths)]), 4 * shorter - 2, *(2.0 * flag for flag in flags)])


def _case(words: list[str], before: csr_array, shapes: ndarray) -> ndarray:
    """Capitals mean less where many words have them, as in German, and nothing where none has."""
    inside = before @ np.append(shapes != PUNCTUATION, False)
    is_capital = np.array([word[0] != word[0].lower() for word in words])
    share = inside @ is_capital / max(1, inside.sum())
    has_case = share > 0.002
    overall = [has_case, min(share * 8, 2), (share > 0.2) * 1.0]
    own = [
        is_capital * (inside > 0),
        is_capital * (inside == 0),
        np.array([len(x) > 1 and x.isupper() for x in words]),
    ]
    return np.column_stack([*(2.0 * cue for cue in own), np.tile(overall, (len(words), 1))])


def _company(
    side: csr_array, counts: ndarray, clusters: ndarray, shapes: ndarray, standard: _Standardiser
) -> ndarray:
    """How choosy a word is about the words on one side of it."""
    overall = side.sum(0) / counts.sum()
    pairs, groups = side.tocoo(), np.append(clusters, clusters.max() + 1)
    by_cluster = csr_array(
        (pairs.data, (pairs.row, groups[pairs.col])), (len(counts), groups.max() + 1)
    ).tocoo()

    def repeats(entries: csr_array, shares: ndarray) -> ndarray:
        """The chance that two of its tokens have the same neighbour, against that of any two tokens."""
        same = np.bincount(entries.row, entries.data * (entries.data - 1.0), len(counts))
        return np.log((same / (shares**2).sum() + 20) / (counts * (counts - 1.0) + 20))

    is_break = np.append(shapes == PUNCTUATION, True)
    at_edge, at_break = (side @ x for x in (np.arange(len(is_break)) == len(counts), is_break))
    surprises = [np.log((x + 1) / (counts * x.sum() / counts.sum() + 1)) for x in (at_edge, at_break)]
    variety = np.log((np.diff(side.indptr) + 1) / (counts + 1))
    choosiness = [repeats(pairs, overall), repeats(by_cluster, np.bincount(groups, overall)), variety]
    return np.column_stack([*surprises, at_break / counts * 2, standard(choosiness)])


def _paradigms(words: list[str]) -> list[ndarray]:
    """How many other words look like forms of the same one, at its end and at its beginning."""
    cues = []
    for direction in (1, -1):
        spelled = [word.lower()[::direction] for word in words]
        n_longer, n_sisters, has_base = _related_forms(spelled)
        endings = number([word[-3:] for word in spelled])[1]
        # Short words have many such words by chance.
        lengths = np.fromiter(map(len, spelled), int).clip(max=12)
        for cue in (np.log1p(n_longer), np.log1p(n_sisters), has_base, np.log(np.bincount(endings)[endings])):
            cues.append(cue - (np.bincount(lengths, cue) / np.bincount(lengths).clip(1))[lengths])
    return cues


def _related_forms(words: list[str]) -> ndarray:
    """[3, word] How many words extend each, how many differ at its end, and whether it extends one."""
    # Such words start alike. Taking them a start at a time keeps the table of their stems small.
    by_start = defaultdict(list)
    for index, word in enumerate(words):
        by_start[word[:2]].append(index)
    found = np.zeros((len(words), 3), int)
    for indices in by_start.values():
        group = [words[index] for index in indices]
        known = set(group)
        longer = Counter(word[:-cut] for word in known for cut in (1, 2, 3) if len(word) > cut + 1)
        found[indices] = [
            (
                longer[word],
                longer[word[:-1]] + longer[word[:-2]],
                any(word[:-cut] in known for cut in (1, 2, 3) if len(word) > cut + 2),
            )
            for word in group
        ]
    return found.T
