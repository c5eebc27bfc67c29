"""The inner loops in Numba, which `backend` hands out in place of those of the same names in `cuda`.

They check nothing: their arguments must have been checked and converted, as by `Words.checked`.
"""

# ruff: noqa: F401

from torchcog.dp.cpu.groups import find_at_least, join_columns, map_calls, pairs_per_call, score_rows
from torchcog.dp.cpu.hmm import count_emissions
from torchcog.dp.cpu.online import pmi_pass
from torchcog.dp.cpu.overlap import overlap_pairs
from torchcog.dp.cpu.pair_hmm import hmm_pairs, hmm_pass, hmm_step
from torchcog.dp.cpu.pairwise import align_pairs
