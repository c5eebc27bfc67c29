"""Which words translate each other in parallel sentences.

IBM model 2 with a prior toward the diagonal (Dyer et al. 2013), in both directions at once: only links that
both believe in are counted (Liang et al. 2006), which matters on little text.
"""

import numpy as np
from scipy.sparse import csr_array

from torchcog.tagging.data.corpus import Corpus

N_ROUNDS, TENSION, UNALIGNED, SMOOTHING = 8, 4.0, 0.08, 0.01
MAX_CELLS = 30_000_000  # pairs of tokens, at about 100 bytes each; later sentences are left out


def link_counts(one: Corpus, other: Corpus) -> csr_array:
    """[word of one, word of other] How often they are linked. The texts have the same number of sentences."""
    tokens, prior = _cells(one, other)
    words = [text.tokens[own] for text, own in zip((one, other), tokens, strict=True)]
    pairs, pair_of = np.unique(words[0].astype(np.int64) * len(other.words) + words[1], return_inverse=True)
    paired = np.divmod(pairs, len(other.words))
    priors = [(1 - UNALIGNED) * prior / np.bincount(own, prior)[own] for own in tokens]
    shares = [text.word_counts() / len(text.tokens) for text in (one, other)]
    counts, links = np.ones(len(pairs)), prior
    for _ in range(N_ROUNDS):
        links = np.ones(len(prior))
        for side in (0, 1):  # whose words the other side's produce
            sources = paired[1 - side]
            chances = (counts / (np.bincount(sources, counts)[sources] + SMOOTHING))[pair_of] * priors[side]
            alone = UNALIGNED * shares[side][words[side]]
            links *= chances / (np.bincount(tokens[side], chances)[tokens[side]] + alone)
        counts[:] = np.bincount(pair_of, links)
    is_link = links > 0.5
    found = np.ones(is_link.sum(), np.float32), (words[0][is_link], words[1][is_link])
    return csr_array(found, (len(one.words), len(other.words)))


def _cells(one: Corpus, other: Corpus) -> tuple[list[np.ndarray], np.ndarray]:
    """Every pair of tokens within a pair of sentences, and how near it is to the diagonal."""
    heights, widths = np.diff(one.starts), np.diff(other.starts)
    sizes = np.where(heights * widths < MAX_CELLS // 100, heights * widths, 0)
    sizes = sizes[sizes.cumsum() <= MAX_CELLS]
    sentences = np.repeat(np.arange(len(sizes)), sizes)
    rows, columns = np.divmod(
        np.arange(len(sentences)) - (sizes.cumsum() - sizes)[sentences], widths[sentences]
    )
    distances = abs((rows + 0.5) / heights[sentences] - (columns + 0.5) / widths[sentences])
    return [one.starts[sentences] + rows, other.starts[sentences] + columns], np.exp(-TENSION * distances)
