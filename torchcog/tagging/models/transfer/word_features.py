"""The features of a single word. They can be measured in any language and script.

The shipped networks depend on the order and the scale of every column.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy import float32, ndarray
from scipy.sparse import coo_array, csr_array

from torchcog.core.numbering import number
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.shapes import CAPITALISED, NUMERAL, PLAIN, PUNCTUATION, SYMBOLS

Standardise = Callable[[list[ndarray]], ndarray]  # `_standardised`, with the weights of a text's words
BURST = 100  # tokens within which a word that belongs to the topic tends to recur


def word_features(
    bigrams: Bigrams, shapes: ndarray, sides: list[csr_array], clusters: ndarray
) -> dict[str, ndarray]:
    """The features [word, feature] of each group, by the name that `without=` has for it.

    Args:
        bigrams: The text and its vocabulary.
        shapes: [word] The result of `shape_of`.
        sides: Two tables [word, neighbour + 1], which count the words before each word and those after it.
            The last column is the sentence boundary.
        clusters: [word] The cluster of each word.
    """
    counts = bigrams.counts
    weights = np.sqrt(counts) * np.isin(shapes, (PLAIN, CAPITALISED)) + 1e-9
    standardise = partial(_standardised, weights[:, None] / weights.sum())
    return {
        "frequency": _frequency(bigrams, standardise).astype(float32),
        "shape": _shape(bigrams.words, shapes, counts, standardise).astype(float32),
        "case": _case(bigrams.words, sides[0], shapes).astype(float32),
        "company": np.hstack(
            [_context_statistics(side, counts, clusters, shapes, standardise) for side in sides],
            dtype=float32,
        ),
        "paradigms": standardise(_paradigms(bigrams.words)).astype(float32),
    }


def _standardised(weights: ndarray, columns: list[ndarray]) -> ndarray:
    """The clipped z-scores [word, column] of the columns, under `weights` [word, 1] that sum to 1."""
    centred = np.stack(columns, 1) - (weights * np.stack(columns, 1)).sum(0)
    return (centred / np.sqrt((weights * centred**2).sum(0) + 1e-4)).clip(-4, 4)


def _frequency(bigrams: Bigrams, standardise: Standardise) -> ndarray:
    """Four columns: log frequency, the share of tokens whose words are rarer, rarity, and burstiness."""
    counts = bigrams.counts
    total = counts.sum()
    ascending = counts[::-1]
    cumulative = np.append(0, ascending.cumsum())
    below, up_to = (cumulative[ascending.searchsorted(counts, side)] for side in ("left", "right"))
    raw = [np.log(counts / total).clip(-10) / 2 + 4, (below + up_to) / total * 2 - 2, 2 / counts**0.5 - 1]

    tokens = bigrams.word_indices[bigrams.corpus.tokens[:1_000_000]]
    order = tokens.argsort(kind="stable")
    recurs = (np.diff(tokens[order]) == 0) & (np.diff(order) <= BURST)
    recurrences = np.bincount(tokens[order[1:]], recurs, len(counts))
    expected = (np.bincount(tokens, minlength=len(counts)) - 1).clip(0) * -np.expm1(-BURST * counts / total)
    return np.column_stack([*raw, standardise([np.log((recurrences + 1) / (expected + 1))])])


def _shape(words: list[str], shapes: ndarray, counts: ndarray, standardise: Standardise) -> ndarray:
    """Nine columns: log length, the share of tokens that are shorter, and seven kinds of characters."""
    lengths = np.fromiter(map(len, words), int)
    tokens_by_length = np.bincount(lengths, counts * np.isin(shapes, (PLAIN, CAPITALISED))) + 1e-9
    shorter = ((tokens_by_length.cumsum() - tokens_by_length / 2) / tokens_by_length.sum())[lengths]
    is_ascii = np.array([word[0].isascii() and word[0].isalpha() for word in words])
    flags = [
        *(shapes == shape for shape in (NUMERAL, PUNCTUATION, SYMBOLS, "<with-digits>", "<unk>")),
        np.array([word in "%$€£#&*/@+=" for word in words]),
        is_ascii & (is_ascii @ counts < counts.sum() / 5),  # Latin letters in a text of another script
    ]
    return np.column_stack([standardise([np.log(lengths)]), 4 * shorter - 2, *(2.0 * flag for flag in flags)])


def _case(words: list[str], before: csr_array, shapes: ndarray) -> ndarray:
    """Six columns: three on the word's capitals, and three on how common capitals are in the text.

    Capitals mean less where many words have them, as in German, and nothing where none has.
    """
    n_inside = before @ np.append(shapes != PUNCTUATION, False)  # its tokens that follow a word
    is_capital = np.array([word[0] != word[0].lower() for word in words])
    is_upper = np.array([len(word) > 1 and word.isupper() for word in words])
    flags = [is_capital & (n_inside > 0), is_capital & (n_inside == 0), is_upper]
    share = n_inside @ is_capital / max(1, n_inside.sum())
    of_text = [share > 0.002, min(share * 8, 2), float(share > 0.2)]
    return np.column_stack([*(2.0 * flag for flag in flags), np.tile(of_text, (len(words), 1))])


def _context_statistics(
    side: csr_array, counts: ndarray, clusters: ndarray, shapes: ndarray, standardise: Standardise
) -> ndarray:
    """Six columns on the neighbours that `side` [word, neighbour + 1] counts.

    Three say how often the word stands beside the sentence boundary or punctuation, and three how
    predictable its neighbours are.
    """
    neighbour_shares = side.sum(0) / counts.sum()
    by_word = side.tocoo()
    clusters = np.append(clusters, clusters.max() + 1)
    cells = (by_word.row, clusters[by_word.col])
    by_cluster = csr_array((by_word.data, cells), (len(counts), clusters.max() + 1)).tocoo()

    def concentration(table: coo_array, shares: ndarray) -> ndarray:
        """The log ratio of how often two of a word's tokens have the same neighbour, to any two tokens."""
        n_same = np.bincount(table.row, table.data * (table.data - 1.0), len(counts))
        return np.log((n_same / (shares**2).sum() + 20) / (counts * (counts - 1.0) + 20))

    at_boundary = side @ (np.arange(len(counts) + 1) == len(counts))
    at_break = side @ np.append(shapes == PUNCTUATION, True)
    log_ratios = [np.log((n + 1) / (counts * n.sum() / counts.sum() + 1)) for n in (at_boundary, at_break)]
    predictability = [
        concentration(by_word, neighbour_shares),
        concentration(by_cluster, np.bincount(clusters, neighbour_shares)),
        np.log((np.diff(side.indptr) + 1) / (counts + 1)),  # distinct neighbours per token
    ]
    return np.column_stack([*log_ratios, at_break / counts * 2, standardise(predictability)])


def _paradigms(words: list[str]) -> list[ndarray]:
    """Eight columns on how many other words seem to be forms of its lexeme: by suffix, then by prefix."""
    columns = []
    for direction in (1, -1):
        spelled = [word.lower()[::direction] for word in words]
        n_longer, n_sisters, has_base = _related_forms(spelled)
        endings = number([word[-3:] for word in spelled])[1]
        n_rhymes = np.bincount(endings)[endings]
        # Short words have many such forms by chance, so the mean for the word's length is taken away.
        lengths = np.fromiter(map(len, spelled), int).clip(max=12)
        for column in (np.log1p(n_longer), np.log1p(n_sisters), has_base, np.log(n_rhymes)):
            columns.append(column - (np.bincount(lengths, column) / np.bincount(lengths).clip(1))[lengths])
    return columns


def _related_forms(words: list[str]) -> ndarray:
    """Three rows [3, word]: how many words extend each, how many differ at its end, and if it extends one."""
    # Such words start alike. Taking them a start at a time keeps the table of their stems small.
    by_start = defaultdict(list)
    for index, word in enumerate(words):
        by_start[word[:2]].append(index)
    rows = np.zeros((len(words), 3), int)
    for indices in by_start.values():
        group = [words[index] for index in indices]
        known = set(group)
        n_longer = Counter(word[:-cut] for word in known for cut in (1, 2, 3) if len(word) > cut + 1)
        rows[indices] = [
            (
                n_longer[word],
                n_longer[word[:-1]] + n_longer[word[:-2]],
                any(word[:-cut] in known for cut in (1, 2, 3) if len(word) > cut + 2),
            )
            for word in group
        ]
    return rows.T
