"""The features of each pair of words in a block, which need no labels."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import torch
from numpy import float32, ndarray
from torch import Tensor

from torchcog.cognates.data.sounds import sca
from torchcog.cognates.models.adaptive.block import Block
from torchcog.cognates.models.adaptive.regularity import AlignedPairs, Regularity
from torchcog.cognates.models.adaptive.relatives import support_from_relatives
from torchcog.dp import Pairs, Scoring, Words, alignment_scores, overlap_scores

# The groups of features, by the names that the setting `without` takes, and the size of each.
FEATURE_GROUPS = {
    "likeness": 5,  # the similarity of the two words alone
    "chance": 4,  # the share of cognates, by how far the words for one concept outscore random pairs
    "relatedness": 2,  # the mean probability of cognacy, in the block and in the two doculects
    "correspondences": 5,  # how regularly the aligned sound classes correspond
    "segments": 1,  # the same for the segments as they were typed
    "relatives": 4,  # what related doculects have for the concept
    "synonyms": 2,  # whether the words are of one doculect, and whether a synonym fits better
}
N_FEATURES = sum(FEATURE_GROUPS.values())
MAX_RANDOM_PAIRS = 20_000
# The usual PMI similarity of unrelated words, as a logistic distribution that is worth so many random pairs.
# A list with too few concepts to pair at random falls back on it.
UNRELATED_MEAN = -0.55
UNRELATED_SCALE = 0.2
UNRELATED_WEIGHT = 50


class PairFeatures(NamedTuple):
    """What the network is told about the pairs of a block."""

    values: Tensor  # [pair, feature] in the order of `FEATURE_GROUPS`
    similarity: Tensor  # [pair] a score of the two words alone, which short lists fall back on
    n_concepts: int  # in the block


def pair_features(
    block: Block, scoring: Scoring, device: torch.device, without: Collection[str], use_codes: bool
) -> PairFeatures:
    """Compute the features of all pairs of a block.

    Args:
        block: The words and their pairs.
        scoring: The PMI scores that align the words.
        device: Where the alignments run. The results are on the CPU.
        without: The names of the `FEATURE_GROUPS` to set to 0. Correspondences take segments with them.
        use_codes: Whether experts' codes, where the words have them, decide whose correspondences count.
    """
    aligned = AlignedPairs(block, scoring, device)
    words = block.words.classes.to(device)
    self_scores = alignment_scores(words, words, scoring).cpu().numpy().clip(1e-3)
    pmi_similarity = 2 * aligned.scores / (self_scores[block.first] + self_scores[block.second])
    sca_score, sca_similarity, sca_overlap = _sca_features(block, device)
    similarity = 0.5 * aligned.scores + 4 * sca_similarity

    def regularity_given(probabilities: ndarray) -> Regularity:
        weights = probabilities.copy()
        if use_codes:
            weights[block.coded_pairs] = block.are_cognate
        return aligned.regularity(weights)

    # Similar words give a first estimate of cognacy. Their correspondences give the one that is used.
    first_estimate = _sigmoid(similarity - 2.5)
    probabilities = _second_estimate(first_estimate, regularity_given(first_estimate), without)
    regularity = regularity_given(probabilities)
    mean_probability = _smoothed_mean(probabilities[~block.are_synonyms], prior=0.3)
    relatedness = _mean_of_others(block.doculect_pairs, probabilities, prior=mean_probability, weight=4)
    relatedness[block.are_synonyms] = mean_probability
    *support, best_rival = support_from_relatives(block, probabilities, relatedness)

    # The ranks of words that are not cognate are uniform, so this averages to the share of those that are.
    above_random = 1 - 3 * (1 - _rank_among_random(pmi_similarity, block, words, self_scores, scoring)) ** 2
    share = _smoothed_mean(above_random, prior=0.5)
    doculect_share = _mean_of_others(block.doculect_pairs, above_random, prior=share, weight=6)
    concept_share = _mean_of_others(block.concepts, above_random - doculect_share, prior=0, weight=3)
    lengths = block.words.classes.lengths.numpy()

    groups: dict[str, list[ndarray | float]] = {
        "likeness": [sca_score, sca_similarity, sca_overlap, pmi_similarity.clip(-2), pmi_similarity >= 1],
        "chance": [share, share - _smoothed_mean(first_estimate, prior=0.4), doculect_share, concept_share],
        "relatedness": [_logit(mean_probability), _logit(relatedness)],
        "correspondences": [
            _logit(probabilities),
            regularity.classes.clip(-30, 30),
            regularity.consonants.clip(-30, 30),
            regularity.irregular.clip(-30, 30),
            regularity.classes / (lengths[block.first] + lengths[block.second]),
        ],
        "segments": [regularity.segments.clip(-30, 30)],
        "relatives": [*support],
        "synonyms": [block.are_synonyms, best_rival],
    }
    values = np.empty((N_FEATURES, len(block)), float32)
    for row, feature in enumerate(feature for name in FEATURE_GROUPS for feature in groups[name]):
        values[row] = feature
    removed = {*without, "segments"} if "correspondences" in without else without
    values[[name in removed for name, size in FEATURE_GROUPS.items() for _ in range(size)]] = 0
    return PairFeatures(torch.from_numpy(values).T, torch.from_numpy(similarity), len(block.starts) - 1)


def _second_estimate(first_estimate: ndarray, regularity: Regularity, without: Collection[str]) -> ndarray:
    """Return the probabilities [pair] of cognacy by the finest correspondences that are not left out.

    Other groups are computed from these probabilities, so a masked group would otherwise reach the network.
    """
    if "correspondences" in without:
        return first_estimate
    finest = regularity.classes if "segments" in without else regularity.segments
    return _sigmoid(0.4 * (regularity.classes + finest))


def _sca_features(block: Block, device: torch.device) -> tuple[ndarray, ndarray, ndarray]:
    """Return SCA's score [pair] as it is, over the mean of the words' self-scores, and over the lower one."""
    symbols = sca.in_context(block.words.phones).to(device)
    table = sca.symbol_scores().to(device)
    pairs = Pairs(symbols, torch.from_numpy(np.stack([block.first, block.second], 1)))
    scores = overlap_scores(pairs, table).cpu().numpy()
    self_scores = overlap_scores(Pairs.with_themselves(symbols), table).cpu().numpy().clip(1)
    a, b = self_scores[block.first], self_scores[block.second]
    return scores.clip(max=100), 2 * scores / (a + b), (scores / np.minimum(a, b)).clip(max=1.5)


def _rank_among_random(
    pmi_similarity: ndarray, block: Block, words: Words, self_scores: ndarray, scoring: Scoring
) -> ndarray:
    """Rank each pair: return the share of random pairs, of different concepts, that are less similar.

    `words` are the block's, on the device that aligns them, and `self_scores` [word] their PMI self-scores.
    """
    a, b = np.random.default_rng(0).integers(len(words), size=(2, min(MAX_RANDOM_PAIRS, len(words) ** 2)))
    differ_in_concept = block.words.concepts[a] != block.words.concepts[b]
    a, b = a[differ_in_concept], b[differ_in_concept]
    a_words, b_words = (words[torch.from_numpy(side).to(words.device)] for side in (a, b))
    scores = alignment_scores(a_words, b_words, scoring).cpu().numpy()
    random_similarity = np.sort(2 * scores / (self_scores[a] + self_scores[b]))
    grid = np.linspace(-3, 1, 1001, dtype=float32)  # a table of ranks is faster than a search for each pair
    n_imagined_below = UNRELATED_WEIGHT * _sigmoid((grid - UNRELATED_MEAN) / UNRELATED_SCALE)
    ranks = (np.searchsorted(random_similarity, grid) + n_imagined_below) / (len(a) + UNRELATED_WEIGHT)
    return ranks.astype(float32)[((pmi_similarity.clip(-3, 1) + 3) * 250).astype(np.int32)]


def _smoothed_mean(values: ndarray, prior: float) -> float:
    """Return the mean of the values and of three more that equal `prior`."""
    return float(values.sum(dtype=float) + 3 * prior) / (len(values) + 3)


def _mean_of_others(groups: ndarray, values: ndarray, prior: float, weight: int) -> ndarray:
    """Return, for each value, the mean of the others in its group and of `weight` more that equal `prior`."""
    sums = (np.bincount(groups, values) + weight * prior).astype(float32)
    sizes = (np.bincount(groups) + weight - 1).astype(float32)
    return (sums[groups] - values) / sizes[groups]


def _sigmoid(logits: ndarray) -> ndarray:
    return 1 / (1 + np.exp(-logits.clip(-20, 20)))


def _logit(probabilities: ndarray | float) -> ndarray:
    clipped = np.clip(probabilities, 0.01, 0.99)
    return np.log(clipped / (1 - clipped))
