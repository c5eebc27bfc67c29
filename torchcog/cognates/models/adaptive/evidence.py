"""Everything that a block says about each of its pairs, without labels."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import torch
from numpy import float32, ndarray
from torch import Tensor

from torchcog.cognates.data.sounds import sca
from torchcog.cognates.models.adaptive.block import Block
from torchcog.cognates.models.adaptive.regularity import AlignedPairs
from torchcog.cognates.models.adaptive.relatives import witnesses
from torchcog.dp import Pairs, Scoring, Words, alignment_scores, overlap_scores

# The parts of the evidence, and how many features each has. "segments" also sharpens the first round.
PARTS = {
    "likeness": 5,
    "chance": 4,
    "relatedness": 2,
    "correspondences": 5,
    "segments": 1,
    "relatives": 4,
    "synonyms": 2,
}
N_FEATURES = sum(PARTS.values())
MAX_RANDOM_PAIRS = 20_000
# A list with too few concepts to pair at random falls back on how unrelated words usually score.
USUAL_LIKENESS, USUAL_SPREAD, USUAL_WEIGHT = -0.55, 0.2, 50


class Evidence(NamedTuple):
    features: Tensor  # [pair, feature]
    by_looks: Tensor  # [pair] a score for the two words alone
    n_concepts: int


def evidence(
    block: Block, scoring: Scoring, device: torch.device, without: Collection[str] = (), taught: bool = False
) -> Evidence:
    """If it is `taught`, experts' sets say which words' correspondences count."""
    aligned, words = AlignedPairs(block, scoring, device), block.words.classes.to(device)
    own_scores = alignment_scores(words, words, scoring).cpu().numpy().clip(1e-3)
    likeness = 2 * aligned.scores / (own_scores[block.first] + own_scores[block.second])
    sca_score, sca_likeness, sca_of_shorter = _sca(block, device)

    def counted(chances: ndarray) -> ndarray:
        weights = chances.copy()
        if taught:
            weights[block.known[0]] = block.known[1]
        return weights

    # Look-alikes give the first correspondences, and those the chances that everything else builds on.
    by_looks = 0.5 * aligned.scores + 4 * sca_likeness
    chances = look_alike = _sigmoid(by_looks - 2.5)
    regular = aligned.regularity(counted(chances), "segments" not in without)
    if "correspondences" not in without:
        chances = _sigmoid(0.4 * (regular.classes + regular.segments))
        regular = aligned.regularity(counted(chances), "segments" not in without)
    overall = _mean(chances[~block.are_synonyms], 0.3)
    relatedness = np.where(
        block.are_synonyms, overall, _mean_of_others(block.doculect_pairs, chances, overall, 4)
    )
    around = witnesses(block, chances, relatedness)

    # A rank is uniform for words that are not cognate, so these average to the share of those that are.
    above_chance = 1 - 3 * (1 - _rank_among_random(likeness, block, words, own_scores, scoring)) ** 2
    share = _mean(above_chance, 0.5)
    doculect_share = _mean_of_others(block.doculect_pairs, above_chance, share, 6)
    concept_share = _mean_of_others(block.concepts, above_chance - doculect_share, 0, 3)
    lengths = block.words.classes.lengths.numpy()

    parts: dict[str, list[ndarray | float]] = {
        "likeness": [sca_score.clip(max=100), sca_likeness, sca_of_shorter, likeness.clip(-2), likeness >= 1],
        "chance": [share, share - _mean(look_alike, 0.4), doculect_share, concept_share],
        "relatedness": [_logit(overall), _logit(relatedness)],
        "correspondences": [
            *(_logit(chances), *(x.clip(-30, 30) for x in regular[:3])),
            regular.classes / (lengths[block.first] + lengths[block.second]),
        ],
        "segments": [regular.segments.clip(-30, 30) * ("correspondences" not in without)],
        "relatives": [*around[:4]],
        "synonyms": [block.are_synonyms, around.rival],
    }
    features = np.empty((N_FEATURES, len(block)), float32)
    for row, values in enumerate(x if part not in without else 0 for part in PARTS for x in parts[part]):
        features[row] = values
    return Evidence(torch.from_numpy(features).T, torch.from_numpy(by_looks), len(block.starts) - 1)


def _sca(block: Block, device: torch.device) -> tuple[ndarray, ndarray, ndarray]:
    """SCA's score: as it is, over the mean of the words' own scores, and over the lower of those."""
    symbols, table = block.words.sca_symbols().to(device), sca.symbol_scores().to(device)
    pairs = Pairs(symbols, torch.from_numpy(np.stack([block.first, block.second], 1)))
    scores, own = (overlap_scores(x, table).cpu().numpy() for x in (pairs, Pairs.with_themselves(symbols)))
    a, b = own.clip(1)[block.first], own.clip(1)[block.second]
    return scores, 2 * scores / (a + b), (scores / np.minimum(a, b)).clip(max=1.5)


def _rank_among_random(
    likeness: ndarray, block: Block, words: Words, own_scores: ndarray, scoring: Scoring
) -> ndarray:
    """The share of the pairs of words for different concepts that are less alike."""
    a, b = np.random.default_rng(0).integers(len(words), size=(2, min(MAX_RANDOM_PAIRS, len(words) ** 2)))
    a, b = (side[block.words.concepts[a] != block.words.concepts[b]] for side in (a, b))
    first, second = (words[torch.from_numpy(side).to(words.device)] for side in (a, b))
    scores = alignment_scores(first, second, scoring)
    random = np.sort(2 * scores.cpu().numpy() / (own_scores[a] + own_scores[b]))
    steps = np.linspace(-3, 1, 1001, dtype=float32)  # a table of them is faster than a search for each pair
    usual = USUAL_WEIGHT * _sigmoid((steps - USUAL_LIKENESS) / USUAL_SPREAD)
    ranks = ((np.searchsorted(random, steps) + usual) / (len(random) + USUAL_WEIGHT)).astype(float32)
    return ranks[((likeness.clip(-3, 1) + 3) * 250).astype(np.int32)]


def _mean(values: ndarray, prior: float, weight: int = 3) -> float:
    return float(values.sum(dtype=float) + weight * prior) / (len(values) + weight)


def _mean_of_others(groups: ndarray, values: ndarray, prior: float, weight: int) -> ndarray:
    """For each value, the mean of the others in its group, and of `weight` more that are `prior`."""
    sums, sizes = (
        (np.bincount(groups, values) + weight * prior).astype(float32),
        np.bincount(groups) + weight - 1,
    )
    return (sums[groups] - values) / sizes.astype(float32)[groups]


def _sigmoid(values: ndarray) -> ndarray:
    return 1 / (1 + np.exp(-values.clip(-20, 20)))


def _logit(chances: ndarray | float) -> ndarray:
    chances = np.clip(chances, 0.01, 0.99)
    return np.log(chances / (1 - chances))
