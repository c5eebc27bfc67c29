"""The anchor HMM (Stratos, Collins and Hsu 2016).

Each state is taken to have an anchor: a word that no other state emits. Any word's contexts are then a
mixture of the anchors', and its weights in that mixture are P(state | word).
"""

import numpy as np
import torch
from numpy import ndarray
from scipy.sparse import csr_array, diags_array, hstack
from torch import Tensor
from torch.nn.functional import normalize

from torchcog.core.jit import compiled
from torchcog.core.threads import one_thread, threaded_map
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.word_clusters import WordClusters

CONTEXT_SMOOTHING = 10
POWER_STEPS = 3
CANDIDATES_PER_STATE = 2  # anchors are among the commonest words, whose contexts are well known
MIN_CANDIDATES = 200
MIXTURE_STEPS = 12  # each step adds a state, so a word has at most this many
EM_STEPS = 10
WORDS_PER_BLOCK = 2048


def fit_anchor_hmm(bigrams: Bigrams, n_states: int, seed: int) -> WordClusters:
    """The states of the HMM as clusters, of which a word may be in several."""
    n_words = len(bigrams.words)
    with one_thread():
        vectors = _context_vectors(bigrams, n_states, seed)
        anchors = find_anchors(vectors[: max(CANDIDATES_PER_STATE * n_states, MIN_CANDIDATES)], n_states)
        anchor_vectors = vectors[anchors]
        gram = (anchor_vectors @ anchor_vectors.T).numpy()
        products = (vectors @ anchor_vectors.T).numpy()

    states = np.zeros((n_words, MIXTURE_STEPS), np.int32)
    weights = np.zeros((n_words, MIXTURE_STEPS))
    blocks = (slice(first, first + WORDS_PER_BLOCK) for first in range(0, n_words, WORDS_PER_BLOCK))
    list(threaded_map(lambda rows: fit_mixtures(products[rows], gram, states[rows], weights[rows]), blocks))
    states[anchors, 0] = range(n_states)  # an anchor is in its own state alone
    weights[anchors] = np.eye(1, MIXTURE_STEPS)

    words = np.arange(n_words).repeat(MIXTURE_STEPS)
    membership = csr_array((weights.ravel(), (words, states.ravel())), (n_words, n_states), np.float32)
    membership.eliminate_zeros()
    return WordClusters(bigrams.words, bigrams.counts, membership, _state_bigrams(bigrams, membership))


def _context_vectors(bigrams: Bigrams, rank: int, seed: int) -> Tensor:
    """Unit vectors [word, rank], by an SVD of the scaled square roots of each word's counts of neighbours.

    The paper calls this the Brown construction.
    """
    contexts = hstack([bigrams.table[:-1], bigrams.table.T[:-1]], format="csr").sqrt()
    row_scales = diags_array((contexts.sum(1) + CONTEXT_SMOOTHING) ** -0.5)
    column_scales = diags_array((contexts.sum(0) + CONTEXT_SMOOTHING) ** -0.5)
    scaled = (row_scales @ contexts @ column_scales).astype(np.float32)
    # Any basis of the leading singular vectors gives the same angles, so subspace iteration is enough.
    basis = np.random.default_rng(seed).standard_normal((len(bigrams.words), rank), np.float32)
    for _ in range(POWER_STEPS):
        basis = torch.linalg.qr(torch.from_numpy(scaled @ (scaled.T @ basis))).Q.numpy()
    return normalize(torch.from_numpy(basis))


def find_anchors(vectors: Tensor, n_anchors: int) -> list[int]:
    """Rows of `vectors` at the corners of their hull. Each is the furthest from the span of those before."""
    residuals = vectors.double()
    anchors: list[int] = []
    for _ in range(n_anchors):
        distances = residuals.norm(dim=1).round(decimals=5)  # so that the commonest word wins a tie
        distances[anchors] = -1
        anchors.append(int(distances.argmax()))
        direction = normalize(residuals[anchors[-1]], dim=0)
        residuals = residuals.addr(residuals @ direction, direction, alpha=-1)
    return anchors


@compiled
def fit_mixtures(products: ndarray, gram: ndarray, states: ndarray, weights: ndarray) -> None:
    """Find the mixture of anchors that is nearest to each word's vector, by the Frank-Wolfe algorithm.

    Args:
        products: [word, anchor] The dot products of the words' vectors with the anchors'.
        gram: [anchor, anchor] The dot products of the anchors' vectors with each other.
        states: [word, step] Zeros, filled in with the anchor that each step adds.
        weights: [word, step] Zeros, filled in with that anchor's weight in the mixture.
    """
    for word, dot_word in enumerate(products):
        state = np.argmax(dot_word)
        states[word, 0] = state
        weights[word, 0] = 1
        dot_mixture = gram[state].copy()  # of each anchor with the mixture so far
        square = dot_mixture[state]  # of the mixture with itself
        overlap = dot_word[state]  # of the mixture with the word
        for step in range(1, states.shape[1]):
            state = np.argmax(dot_word - dot_mixture)
            slope = dot_word[state] - dot_mixture[state] - overlap + square
            if slope < 1e-6:
                break
            share = min(1.0, slope / max(slope, gram[state, state] - 2 * dot_mixture[state] + square))
            rest = 1 - share
            square = rest**2 * square + 2 * rest * share * dot_mixture[state] + share**2 * gram[state, state]
            overlap = rest * overlap + share * dot_word[state]
            dot_mixture[:] = rest * dot_mixture + share * gram[state]
            weights[word] *= rest
            states[word, step] = state
            weights[word, step] = share


def _state_bigrams(bigrams: Bigrams, membership: csr_array) -> ndarray:
    """The expected counts [state + 1, next state + 1] under which the words' bigrams are likeliest, by EM."""
    # The sentence boundary is added as a last word, alone in a last state.
    sizes = np.append(bigrams.counts @ membership, 1)
    starts = np.append(membership.indptr, membership.nnz + 1)
    states = np.append(membership.indices, membership.shape[1])
    emissions = np.append(membership.data, 1) / sizes[states]  # up to a factor for each word
    pairs = bigrams.table.tocoo()
    joint = np.outer(sizes, sizes)
    for _ in range(EM_STEPS):
        joint *= _em_factors((pairs.row, pairs.col, pairs.data), starts, states, emissions, joint)
    return joint


@compiled
def _em_factors(
    pairs: tuple[ndarray, ...], starts: ndarray, states: ndarray, emissions: ndarray, joint: ndarray
) -> ndarray:
    """The factors by which one step of EM multiplies `joint` [state, next state].

    `pairs` holds the first word, the second word and the count of each bigram. The entries of `states` and
    `emissions` for a word run from `starts[word]` to `starts[word + 1]`.
    """
    factors = np.zeros_like(joint)
    for first, second, count in zip(*pairs):  # noqa: B905  Numba's zip has no `strict`
        left = range(starts[first], starts[first + 1])
        right = range(starts[second], starts[second + 1])
        probability = 0.0
        for i in left:
            for j in right:
                probability += emissions[i] * joint[states[i], states[j]] * emissions[j]
        for i in left:
            for j in right:
                factors[states[i], states[j]] += count / probability * emissions[i] * emissions[j]
    return factors
