"""The inner loops in Numba."""

from torchcog.dp.cpu.groups import (
    TILE_COLUMNS,
    TILE_ROWS,
    empty_scores,
    find_at_least,
    join_columns,
    map_calls,
    pairs_per_call,
    score_tiles,
)
from torchcog.dp.cpu.hmm import count_emissions
from torchcog.dp.cpu.online import pmi_pass
from torchcog.dp.cpu.overlap import overlap_pairs
from torchcog.dp.cpu.pair_hmm import hmm_pairs, hmm_pass, hmm_step
from torchcog.dp.cpu.pairwise import align_pairs

__all__ = [
    "TILE_COLUMNS",
    "TILE_ROWS",
    "align_pairs",
    "count_emissions",
    "empty_scores",
    "find_at_least",
    "hmm_pairs",
    "hmm_pass",
    "hmm_step",
    "join_columns",
    "map_calls",
    "overlap_pairs",
    "pairs_per_call",
    "pmi_pass",
    "score_tiles",
]
