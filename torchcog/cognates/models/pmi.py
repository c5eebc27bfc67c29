"""Alignment weighted by pointwise mutual information (Rama, Wahle, Sofroniev and Jäger 2017, section 3.1)."""

from collections.abc import Iterator, Sequence
from typing import Self

import torch
from torch import Tensor

from torchcog.cognates.data.nodes import CPU_PAIRS_PER_SECOND, Nodes
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.models.base import CognateModel, untrained_buffer
from torchcog.cognates.models.distances import sigmoid_distance
from torchcog.cognates.models.em import BatchEM, EMModel, EMPlan, OnlineEM, run_em
from torchcog.core.errors import check_number
from torchcog.core.settings import setting
from torchcog.dp import Pairs, Scoring, SimilarPairs, Words, alignment_scores, similar_pairs
from torchcog.dp.online import PMIRuns, pmi_pass
from torchcog.dp.schedule import PassSchedule

SCORES_PER_CONVERSION = 2**22


def plain_scores() -> Tensor:
    """Return the table [sound, sound] that training starts from: 1 for equal sounds, and -1 for others."""
    return 2 * torch.eye(len(ALPHABET)) - 1


class PMI(CognateModel):
    """The distance is 1 - sigmoid(score of the best global alignment), under a table of PMI scores.

    Attributes:
        table: [sound, sound] The score of aligning two sounds, in the order of `ALPHABET`.
    """

    cpu_pairs_per_second = CPU_PAIRS_PER_SECOND

    gap_open: float = setting(-2.5, "The score of a gap's first sound; at most gap_extend", low=-100, high=0)
    gap_extend: float = setting(-1.75, "The score of each further sound of a gap", low=-100, high=0)
    pseudocount: float = setting(0.005, "Added to the count of every pair of sounds", low=1e-9, high=100)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("gap_open", self.gap_open, -100, self.gap_extend)
        self.table = untrained_buffer(len(ALPHABET), len(ALPHABET))

    @property
    def scoring(self) -> Scoring:
        """The trained table with the gap scores, for `dp.align` and the like."""
        self.check_trained()
        return Scoring(self.table, self.gap_open, self.gap_extend)

    def forward(self, a: Words, b: Words) -> Tensor:
        """Return the distance [pair] of each word `a[i]` from `b[i]`. Both are in ASJP classes."""
        return sigmoid_distance(alignment_scores(a, b, self.scoring))

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        """Yield the close pairs by the kernel for all pairs, which takes the threshold as a score."""
        min_score = -torch.tensor(max_distance, dtype=torch.float64).logit().item()
        return map(_scores_to_distances, similar_pairs(nodes.words, self.scoring, nodes.groups, min_score))


class PairPMI(PMI, EMModel):
    """A PMI model whose table is learned by EM from probable cognates."""

    cpu_training_rate = 7e6

    @classmethod
    def train_runs(cls, models: Sequence[Self], pairs: Pairs, plans: Sequence[EMPlan]) -> None:
        """Train a table for each model, starting from the plain scores."""
        tables = plain_scores().to(pairs.words.device).repeat(len(models), 1, 1)  # [run, sound, sound]
        rows = [(model.gap_open, model.gap_extend, model.pseudocount) for model in models]
        settings = torch.tensor(rows, dtype=torch.float64)

        def one_pass(runs: list[int], schedule: PassSchedule) -> Tensor:
            before = PMIRuns(tables[runs], *settings[runs].T)
            tables[runs], mean_scores = pmi_pass(pairs.words, schedule, before)
            return mean_scores

        run_em(pairs.indices, plans, one_pass)
        for model, table in zip(models, tables.cpu(), strict=True):
            model.table.copy_(table)


class BatchPMI(BatchEM, PairPMI):
    """PMI scores that are updated after each whole pass over the probable cognates.

    Its keyword arguments are the settings of `model=batch_pmi`, and `table` holds what it has learned.
    """

    name = "batch_pmi"


class OnlinePMI(OnlineEM, PairPMI):
    """PMI scores that are updated after every `m` probable cognates.

    Its keyword arguments are the settings of `model=online_pmi`, and `table` holds what it has learned.
    """

    name = "online_pmi"


def _scores_to_distances(pairs: SimilarPairs) -> SimilarPairs:
    """Convert the scores in place, since those of a large concept leave no room for a copy."""
    for scores in pairs.scores.split(SCORES_PER_CONVERSION):
        scores.copy_(sigmoid_distance(scores))
    return pairs
