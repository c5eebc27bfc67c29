"""The inner loops in Triton, which `backend` hands out in place of those of the same names in `cpu`.

They check nothing: their arguments must have been checked and converted, as by `Words.checked`.
"""

# ruff: noqa: F401

from torchcog.dp.cuda.call_limits import pairs_per_call
from torchcog.dp.cuda.groups import find_at_least, join_columns, map_calls, score_rows
from torchcog.dp.cuda.hmm import count_emissions
from torchcog.dp.cuda.online import pmi_pass
from torchcog.dp.cuda.overlap import overlap_pairs
from torchcog.dp.cuda.pair_hmm import hmm_pairs, hmm_pass
from torchcog.dp.cuda.pairwise import align_pairs
