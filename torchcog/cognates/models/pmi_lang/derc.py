"""dERC, the distance between two doculects of Jäger (2013).

If the two are related, their words for the same concept score higher than most of their words for different
concepts. ERC, the corrected evidence of relatedness, measures this by ranks. dERC scales it to a distance.
"""

import numpy as np
import torch
from numpy import float32, ndarray

from torchcog.cognates.data.doculect_words import DoculectWords
from torchcog.core.jit import compiled
from torchcog.dp import Scoring, Words, all_pair_scores, backend
from torchcog.dp.ragged import enumerate_repeats


def derc_distances(
    words: Words, lexicon: DoculectWords, doculect_pairs: ndarray, scoring: Scoring, per_sound: bool = False
) -> ndarray:
    """Compute the dERC of pairs of doculects.

    Args:
        words: The words that `lexicon` refers to.
        lexicon: Each doculect's words, with their concepts numbered from 0.
        doculect_pairs: [pair, 2] Doculects, as `lexicon` numbers them.
        scoring: The scores that align two words.
        per_sound: Whether to divide the score of two words by the length of the longer one.

    Returns:
        [pair] From 0, where the words for each concept are the most similar of all, to 1.
    """
    loops = backend.loops_for(words)[0]
    sizes = torch.from_numpy(np.diff(lexicon.starts))  # [doculect]
    divisors = words.lengths.cpu().numpy().clip(1) if per_sound else np.ones(len(words))  # [word]
    n_concepts = int(lexicon.concepts.max()) + 1
    min_erc = -np.sqrt(n_concepts)
    max_erc = np.sqrt(n_concepts) * (np.log(n_concepts**2 - n_concepts + 1) - 1)

    def distances(chunk: ndarray) -> ndarray:
        # The words of two doculects form a group, in which all pairs are scored.
        doculects = torch.from_numpy(chunk).flatten()
        owners, nth_word = enumerate_repeats(sizes[doculects])  # [member] places in `doculects`
        entries = (torch.from_numpy(lexicon.starts)[doculects][owners] + nth_word).numpy()
        members = torch.from_numpy(lexicon.words[entries]).to(words.device)
        scores, layout = all_pair_scores(words[members], scoring, owners // 2)
        order = layout.order.cpu().numpy()
        sides = (owners % 2).numpy()[order]
        concepts = lexicon.concepts[entries[order]]
        row_divisors = divisors[lexicon.words[entries[order]]].astype(float32)
        starts = layout.starts.cpu().numpy()
        erc = _erc_of_groups(scores.cpu().numpy(), starts, n_concepts, sides, concepts, row_divisors)
        return 1 - (erc - min_erc) / max(max_erc - min_erc, 1e-9)

    size = max(1, loops.pairs_per_call() // int(2 * sizes.float().square().mean()))
    chunks = (doculect_pairs[start : start + size] for start in range(0, len(doculect_pairs), size))
    return np.concatenate([np.empty(0), *loops.map_calls(distances, chunks)])


@compiled
def _erc_of_groups(
    scores: ndarray, starts: ndarray, n_concepts: int, sides: ndarray, concepts: ndarray, divisors: ndarray
) -> ndarray:
    """Return the ERC [group] of each group, which holds the words of two doculects, the shortest first.

    Args:
        scores: For each word in turn, its scores with the earlier words of its group and with itself.
        starts: [group + 1] The first word of each group.
        n_concepts: The number of concepts.
        sides: [word] 0 or 1, for the group's first or second doculect.
        concepts: [word] Each word's concept.
        divisors: [word] What the word's scores with the earlier, shorter words are divided by.
    """
    erc = np.empty(len(starts) - 1)
    best = np.empty((n_concepts, n_concepts), float32)  # of any synonyms, for a concept of each doculect
    log_factorials = np.log(np.maximum(np.arange(n_concepts**2 + 2), 1)).cumsum()
    row_start = 0
    for group in range(len(erc)):
        best[:] = -np.inf
        first, stop = starts[group], starts[group + 1]
        words_of_side = [np.flatnonzero(sides[first:stop] == side) for side in range(2)]
        for row in range(stop - first):
            side = sides[first + row]
            concept = concepts[first + row]
            for column in words_of_side[1 - side]:
                if column > row:
                    break
                x, y = (concepts[first + column], concept) if side else (concept, concepts[first + column])
                best[x, y] = max(best[x, y], scores[row_start + column] / divisors[first + row])
            row_start += row + 1
        erc[group] = _erc(best, log_factorials)
    return erc


@compiled
def _erc(scores: ndarray, log_factorials: ndarray) -> float:
    """Return the ERC of two doculects from their `scores` [concept, concept], which are -inf for no word.

    Each score on the diagonal is ranked among those off it, and equal scores get the geometric mean of their
    ranks. The diagonal is overwritten.
    """
    diagonal = np.diag(scores).copy()
    shared = diagonal[diagonal > -np.inf]
    if not len(shared):
        return -np.sqrt(len(scores))
    np.fill_diagonal(scores, -np.inf)
    others = scores.ravel()
    n_others = (others > -np.inf).sum()
    total = 0.0
    for score in shared:
        n_better = n_equal = np.int32(0)  # 32 bits let the loop compare more scores at once
        for index in range(len(others)):
            n_better = np.int32(n_better + (others[index] > score))
            n_equal = np.int32(n_equal + (others[index] == score))
        log_rank = (log_factorials[n_better + n_equal + 1] - log_factorials[n_better]) / (n_equal + 1)
        total = total + np.log(n_others + 1) - log_rank
    return np.sqrt(len(shared)) * (total / len(shared) - 1)
