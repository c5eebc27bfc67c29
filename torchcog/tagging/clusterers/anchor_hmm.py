"""The anchor HMM (Stratos, Collins and Hsu 2016).

Each state is taken to have an anchor: a word that no other state emits. Any word's contexts are then a
mixture of the anchors', and its weights in that mixture are P(state | word).
"""

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array, hstack
from torch import Tensor
from torch.nn.functional import normalize

from torchcog.core.jit import compiled
from torchcog.core.threads import one_thread, threaded_map
from torchcog.tagging.data.bigrams import Bigrams

Array = np.ndarray
CONTEXT_SMOOTHING = 10
POWER_STEPS = 3
CANDIDATES_PER_STATE = 2  # anchors are among the commonest words, whose contexts are well known
MIN_CANDIDATES = 200
MIXTURE_STEPS = 12  # and so the most states of a word
EM_STEPS = 10
WORDS_PER_BLOCK = 2048


def fit(bigrams: Bigrams, n_states: int, seed: int) -> tuple[csr_array, Array]:
    """P(state | word), and the expected bigram counts of the states, with the boundary last."""
    with one_thread():
        points = _context_points(bigrams, n_states, seed)
        anchors = find_anchors(points[: max(CANDIDATES_PER_STATE * n_states, MIN_CANDIDATES)], n_states)
        corners = points[anchors]
        gram = (corners @ corners.T).numpy()
        products = points @ corners.T
    states, weights = np.zeros((len(points), MIXTURE_STEPS), np.int32), np.zeros((len(points), MIXTURE_STEPS))
    blocks = (slice(first, first + WORDS_PER_BLOCK) for first in range(0, len(points), WORDS_PER_BLOCK))
    list(threaded_map(lambda rows: mix(products[rows].numpy(), gram, states[rows], weights[rows]), blocks))
    states[anchors, 0], weights[anchors] = range(n_states), np.eye(1, MIXTURE_STEPS)
    words = np.arange(len(points)).repeat(MIXTURE_STEPS)
    membership = csr_array((weights.ravel(), (words, states.ravel())), (len(points), n_states), np.float32)
    membership.eliminate_zeros()
    return membership, _state_bigrams(bigrams, membership)


def _context_points(bigrams: Bigrams, rank: int, seed: int) -> Tensor:
    """The paper's Brown construction: an SVD of the scaled square roots of counts, with rows of length 1."""
    contexts = hstack([bigrams.table[:-1], bigrams.table.T[:-1]], format="csr").sqrt()
    row_scales, column_scales = (
        diags_array((contexts.sum(axis) + CONTEXT_SMOOTHING) ** -0.5) for axis in (1, 0)
    )
    scaled = (row_scales @ contexts @ column_scales).astype(np.float32)
    # Any basis of the leading singular vectors gives the same angles, so subspace iteration is enough.
    basis = np.random.default_rng(seed).standard_normal((len(bigrams.words), rank), np.float32)
    for _ in range(POWER_STEPS):
        basis = torch.linalg.qr(torch.from_numpy(scaled @ (scaled.T @ basis))).Q.numpy()
    return normalize(torch.from_numpy(basis))


def find_anchors(points: Tensor, n: int) -> list[int]:
    """Corners of the points' hull: each is the point furthest from the span of those before."""
    residuals, anchors = points.double(), list[int]()
    for _ in range(n):
        distances = residuals.norm(dim=1).round(decimals=5)  # so that the commonest word wins a tie
        distances[anchors] = -1
        anchors.append(int(distances.argmax()))
        direction = normalize(residuals[anchors[-1]], dim=0)
        residuals = residuals.addr(residuals @ direction, direction, alpha=-1)
    return anchors


@compiled
def mix(products: Array, gram: Array, states: Array, weights: Array) -> None:
    """The mixture of anchors nearest to each point, by Frank-Wolfe, from dot products alone."""
    for word, with_point in enumerate(products):
        states[word, 0], weights[word, 0] = np.argmax(with_point), 1
        with_mixture = gram[states[word, 0]].copy()
        square, overlap = with_mixture[states[word, 0]], with_point[states[word, 0]]  # of the mixture
        for step in range(1, states.shape[1]):
            state = np.argmax(with_point - with_mixture)
            slope = with_point[state] - with_mixture[state] - overlap + square
            if slope < 1e-6:
                break
            share = min(1.0, slope / max(slope, gram[state, state] - 2 * with_mixture[state] + square))
            rest = 1 - share
            square = rest**2 * square + 2 * rest * share * with_mixture[state] + share**2 * gram[state, state]
            overlap = rest * overlap + share * with_point[state]
            with_mixture[:] = rest * with_mixture + share * gram[state]
            weights[word] *= rest
            states[word, step], weights[word, step] = state, share


def _state_bigrams(bigrams: Bigrams, membership: csr_array) -> Array:
    """EM for the joint distribution of two states, under which the words' bigrams are likeliest."""
    n = membership.shape[1]
    sizes = np.append(bigrams.counts @ membership, 1)
    rows = np.append(membership.indptr, membership.nnz + 1)
    states = np.append(membership.indices, n)
    emissions = np.append(membership.data, 1) / sizes[states]  # up to a factor for each word
    pairs, counts = bigrams.table.tocoo(), np.outer(sizes, sizes)
    for _ in range(EM_STEPS):
        counts *= _bigram_ratios(pairs.row, pairs.col, pairs.data, rows, states, emissions, counts)
    return counts


@compiled
def _bigram_ratios(
    firsts: Array, seconds: Array, counts: Array, rows: Array, states: Array, emissions: Array, joint: Array
) -> Array:
    ratios = np.zeros_like(joint)
    for pair, count in enumerate(counts):
        left, right = (
            range(rows[firsts[pair]], rows[firsts[pair] + 1]),
            range(rows[seconds[pair]], rows[seconds[pair] + 1]),
        )
        probability = 0.0
        for i in left:
            for j in right:
                probability += emissions[i] * joint[states[i], states[j]] * emissions[j]
        for i in left:
            for j in right:
                ratios[states[i], states[j]] += count / probability * emissions[i] * emissions[j]
    return ratios
