"""Which words translate each other in parallel sentences.

This is IBM model 2 with a prior toward the diagonal (Dyer et al. 2013), trained in both directions at once.
A link counts only as far as both directions agree on it (Liang et al. 2006), which matters on little text.
A cell is a token of a sentence together with a token of its translation, and so a possible link.
"""

import numpy as np
from scipy.sparse import csr_array

from torchcog.tagging.data.corpus import Corpus

N_ROUNDS = 8  # of expectation maximisation
TENSION = 4.0  # how steeply the prior falls away from the diagonal
UNALIGNED = 0.08  # the prior probability that a token translates nothing
SMOOTHING = 0.01
MAX_CELLS = 30_000_000  # at about 100 bytes each; later sentences are left out


def link_counts(one: Corpus, other: Corpus) -> csr_array:
    """How often two words are linked [word of one, word of other]. The texts have equally many sentences."""
    # `tokens`, `words`, `priors`, `frequencies` and `pair_words` each have an array for either text.
    tokens, closeness = _cells(one, other)
    words = [one.tokens[tokens[0]], other.tokens[tokens[1]]]  # [cell]
    priors = [(1 - UNALIGNED) * closeness / np.bincount(side, closeness)[side] for side in tokens]
    frequencies = [text.word_counts() / len(text.tokens) for text in (one, other)]  # [word]
    pairs, pair_of = np.unique(words[0].astype(np.int64) * len(other.words) + words[1], return_inverse=True)
    pair_words = np.divmod(pairs, len(other.words))  # [pair of words that share a cell]

    pair_counts = np.ones(len(pairs))
    for _ in range(N_ROUNDS):
        posteriors = np.ones(len(pair_of))  # [cell] the product of both directions' probabilities of a link
        for side in (0, 1):  # the text whose words are generated from those of the other
            sources = pair_words[1 - side]
            translations = pair_counts / (np.bincount(sources, pair_counts)[sources] + SMOOTHING)
            aligned = translations[pair_of] * priors[side]
            unaligned = UNALIGNED * frequencies[side][words[side]]
            posteriors *= aligned / (np.bincount(tokens[side], aligned)[tokens[side]] + unaligned)
        pair_counts[:] = np.bincount(pair_of, posteriors)
    is_link = posteriors > 0.5
    linked_words = words[0][is_link], words[1][is_link]
    return csr_array((np.ones(is_link.sum(), np.float32), linked_words), (len(one.words), len(other.words)))


def _cells(one: Corpus, other: Corpus) -> tuple[list[np.ndarray], np.ndarray]:
    """Each cell's token in either text [cell], and its closeness [cell] to the diagonal, from 0 to 1.

    A pair of sentences that alone would take a hundredth of `MAX_CELLS` is left out.
    """
    heights, widths = np.diff(one.starts), np.diff(other.starts)
    sizes = np.where(heights * widths < MAX_CELLS // 100, heights * widths, 0)
    sizes = sizes[sizes.cumsum() <= MAX_CELLS]
    sentences = np.repeat(np.arange(len(sizes)), sizes)
    first_cells = sizes.cumsum() - sizes
    rows, columns = np.divmod(np.arange(len(sentences)) - first_cells[sentences], widths[sentences])
    distances = abs((rows + 0.5) / heights[sentences] - (columns + 0.5) / widths[sentences])
    return [one.starts[sentences] + rows, other.starts[sentences] + columns], np.exp(-TENSION * distances)
