"""Jäger's (2013) distance between doculects, dERC: how far words of one meaning stand out from the others."""

import numpy as np
import torch
from numpy import float32, ndarray

from torchcog.cognates.data.lexicon import Lexicon
from torchcog.core.jit import compiled
from torchcog.dp import Scoring, Words, all_pair_scores, backend
from torchcog.dp.triangles import enumerate_repeats


def doculect_distances(
    words: Words, lexicon: Lexicon, doculect_pairs: ndarray, scoring: Scoring, per_sound: bool = False
) -> ndarray:
    """From 0, where every concept's words are the most similar of all, to 1. Concepts count from 0.

    With `per_sound`, scores are divided by the longer word's length.
    """
    loops, sizes = backend.loops_for(words)[0], torch.from_numpy(np.diff(lexicon.starts))
    n_concepts, lengths = int(lexicon.concepts.max()) + 1, words.lengths.cpu().numpy()
    least_evidence = -np.sqrt(n_concepts)
    most_evidence = np.sqrt(n_concepts) * (np.log(n_concepts**2 - n_concepts + 1) - 1)

    def distances(chunk: ndarray) -> ndarray:
        """The words of two doculects form a group, of which all pairs are scored."""
        doculects = torch.from_numpy(chunk).flatten()
        side, nth = enumerate_repeats(sizes[doculects])
        places = (torch.from_numpy(lexicon.starts)[doculects][side] + nth).numpy()
        members = lexicon.words[places]
        scores, layout = all_pair_scores(
            words[torch.from_numpy(members).to(words.device)], scoring, side // 2
        )
        order, starts = layout.order.cpu().numpy(), layout.starts.cpu().numpy()
        divisors = lengths[members].clip(1) if per_sound else np.ones(len(members), np.int32)
        ranked = (x[order] for x in ((side % 2).numpy(), lexicon.concepts[places], divisors.astype(float32)))
        evidence = _evidence(scores.cpu().numpy(), starts, n_concepts, *ranked)
        return 1 - (evidence - least_evidence) / max(most_evidence - least_evidence, 1e-9)

    size = max(1, loops.pairs_per_call() // int(2 * sizes.float().square().mean()))
    chunks = (doculect_pairs[start : start + size] for start in range(0, len(doculect_pairs), size))
    return np.concatenate([np.empty(0), *loops.map_calls(distances, chunks)])


@compiled
def _evidence(
    scores: ndarray, starts: ndarray, n_concepts: int, sides: ndarray, concepts: ndarray, divisors: ndarray
) -> ndarray:
    """Each group's corrected evidence of relatedness, from its triangle of scores."""
    evidence, cell = np.empty(len(starts) - 1), 0
    best = np.empty((n_concepts, n_concepts), float32)  # of any synonyms, for a concept of each doculect
    log_factorials = np.log(np.maximum(np.arange(n_concepts**2 + 2), 1)).cumsum()
    for group in range(len(evidence)):
        best[:] = -np.inf
        first, stop = starts[group], starts[group + 1]
        of_side = [np.flatnonzero(sides[first:stop] == side) for side in range(2)]
        for row in range(stop - first):
            side, concept = sides[first + row], concepts[first + row]
            for column in of_side[1 - side]:
                if column > row:
                    break
                x, y = (concepts[first + column], concept) if side else (concept, concepts[first + column])
                best[x, y] = max(best[x, y], scores[cell + column] / divisors[first + row])  # the longer word
            cell += row + 1
        evidence[group] = _evidence_of(best, log_factorials)
    return evidence


@compiled
def _evidence_of(best: ndarray, log_factorials: ndarray) -> float:
    """Rank each score on the diagonal among those off it. Tied ranks give their geometric mean."""
    diagonal = np.diag(best).copy()
    np.fill_diagonal(best, -np.inf)
    others = best.ravel()
    n_others, n_shared, total = (others > -np.inf).sum(), 0, 0.0
    for score in diagonal[diagonal > -np.inf]:
        n_better = n_equal = np.int32(0)
        for index in range(len(others)):
            n_better, n_equal = (
                np.int32(n_better + (others[index] > score)),
                np.int32(n_equal + (others[index] == score)),
            )
        log_rank = (log_factorials[n_better + n_equal + 1] - log_factorials[n_better]) / (n_equal + 1)
        n_shared, total = n_shared + 1, total + np.log(n_others + 1) - log_rank
    return np.sqrt(n_shared) * (total / n_shared - 1) if n_shared else -np.sqrt(len(best))
