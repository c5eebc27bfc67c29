"""The inner loops in Triton."""

from torchcog.dp.cuda.groups import (
    TILE_COLUMNS,
    TILE_ROWS,
    empty_scores,
    find_at_least,
    join_columns,
    map_calls,
    score_tiles,
)
from torchcog.dp.cuda.hmm import count_emissions
from torchcog.dp.cuda.memory import pairs_per_call
from torchcog.dp.cuda.online import pmi_pass
from torchcog.dp.cuda.overlap import overlap_pairs
from torchcog.dp.cuda.pair_hmm import hmm_pairs, hmm_pass
from torchcog.dp.cuda.pairwise import align_pairs

__all__ = [
    "TILE_COLUMNS",
    "TILE_ROWS",
    "align_pairs",
    "count_emissions",
    "empty_scores",
    "find_at_least",
    "hmm_pairs",
    "hmm_pass",
    "join_columns",
    "map_calls",
    "overlap_pairs",
    "pairs_per_call",
    "pmi_pass",
    "score_tiles",
]
