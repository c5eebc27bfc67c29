"""Dynamic programs on padded tensors, without autograd. The tensors' device chooses the inner loops."""

from torchcog.dp import hmm, pair_hmm
from torchcog.dp.groups import (
    GroupScores,
    SimilarPairs,
    all_pair_alignments,
    all_pair_counts,
    all_pair_levenshtein,
    all_pair_scores,
    close_pairs,
    similar_pairs,
)
from torchcog.dp.hmm import HMM
from torchcog.dp.hmm_parameters import PairHMM
from torchcog.dp.local import LocalScoring, local_scores
from torchcog.dp.multiple import MultipleAlignments, align_multiple
from torchcog.dp.overlap import overlap_counts, overlap_scores
from torchcog.dp.pairwise import Alignments, align, aligned_counts, alignment_scores, levenshtein
from torchcog.dp.sequences import Sequences
from torchcog.dp.trees import best_projective_trees, best_trees
from torchcog.dp.words import GAP, Pairs, Scoring, Words

__all__ = [
    "GAP",
    "HMM",
    "Alignments",
    "GroupScores",
    "LocalScoring",
    "MultipleAlignments",
    "PairHMM",
    "Pairs",
    "Scoring",
    "Sequences",
    "SimilarPairs",
    "Words",
    "align",
    "align_multiple",
    "aligned_counts",
    "alignment_scores",
    "all_pair_alignments",
    "all_pair_counts",
    "all_pair_levenshtein",
    "all_pair_scores",
    "best_projective_trees",
    "best_trees",
    "close_pairs",
    "hmm",
    "levenshtein",
    "local_scores",
    "overlap_counts",
    "overlap_scores",
    "pair_hmm",
    "similar_pairs",
]
