"""Dynamic programs on padded tensors: alignment, pair HMMs, HMMs and dependency trees.

The functions work on any alphabet and without autograd. The device of the input chooses the inner loops,
Numba on a CPU and Triton on a GPU, and the results come back on that device. An argument of the wrong type,
shape or range raises a `ValueError` that names the cause.

Shapes are written with named axes: `[word, position]` has a row for each word and a column for each position.
A sound is an integer from 0 that indexes a table of scores. Scores must be within ±1e30, and are used in
single precision; use -1e9 for -inf.
"""

from torchcog.dp import hmm, pair_hmm
from torchcog.dp.edit_distance import all_pair_levenshtein, levenshtein
from torchcog.dp.groups import (
    GroupScores,
    SimilarPairs,
    all_pair_alignments,
    all_pair_counts,
    all_pair_scores,
    close_pairs,
    similar_pairs,
)
from torchcog.dp.hmm import HMM
from torchcog.dp.local import LocalScoring, local_scores
from torchcog.dp.multiple import MultipleAlignments, align_multiple
from torchcog.dp.overlap import overlap_counts, overlap_scores
from torchcog.dp.pair_hmm_parameters import PairHMM
from torchcog.dp.pairwise import Alignments, align, aligned_counts, alignment_scores
from torchcog.dp.scoring import Scoring
from torchcog.dp.sequences import Sequences
from torchcog.dp.trees import best_projective_trees, best_trees
from torchcog.dp.words import GAP, Pairs, Words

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
