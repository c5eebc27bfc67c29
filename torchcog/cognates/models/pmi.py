"""Alignment weighted by pointwise mutual information (Rama, Wahle, Sofroniev and Jäger 2017, section 3.1)."""

from collections.abc import Iterator, Sequence
from typing import Self

import torch
from torch import Tensor

from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.models.base import CognateModel
from torchcog.cognates.models.distances import sigmoid_distance
from torchcog.cognates.models.em import BatchEM, EMModel, OnlineEM, Training
from torchcog.core.errors import check_number
from torchcog.core.settings import setting
from torchcog.dp import Pairs, Scoring, SimilarPairs, Words, alignment_scores, similar_pairs
from torchcog.dp.online import PMIRuns, pmi_pass
from torchcog.dp.schedule import Schedule

SCORES_PER_CONVERSION = 2**22


def plain_scores() -> Tensor:
    """Those of plain Needleman-Wunsch, which a sound keeps until training meets it."""
    return 2 * torch.eye(len(ALPHABET)) - 1


def _with_distances(block: SimilarPairs) -> SimilarPairs:
    """Turn the scores into distances in place, since a large concept's have no room for a copy."""
    for scores in block.scores.split(SCORES_PER_CONVERSION):
        scores.copy_(sigmoid_distance(scores))
    return block


class PMI(CognateModel):
    """The distance is 1 - sigmoid(alignment score). The table's rows and columns follow `ALPHABET`."""

    gap_open: float = setting(-2.5, "The score of a gap's first sound; at most gap_extend", low=-100, high=0)
    gap_extend: float = setting(-1.75, "The score of each further sound of a gap", low=-100, high=0)
    pseudocount: float = setting(0.005, "Added to the count of every pair of sounds", low=1e-9, high=100)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("gap_open", self.gap_open, -100, self.gap_extend)
        self.table = torch.nn.Buffer(torch.full((len(ALPHABET), len(ALPHABET)), torch.nan))

    @property
    def scoring(self) -> Scoring:
        self.check_trained()
        return Scoring(self.table, self.gap_open, self.gap_extend)

    def forward(self, a: Words, b: Words) -> Tensor:
        return sigmoid_distance(alignment_scores(a, b, self.scoring))

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        min_score = -torch.tensor(max_distance, dtype=torch.float64).logit().item()
        blocks = similar_pairs(nodes.words, self.scoring, nodes.groups, min_score)
        return map(_with_distances, blocks)


class PairPMI(PMI, EMModel):
    """PMI scores learned by EM from probable cognates."""

    cpu_training_rate = 7e6

    @classmethod
    def train_runs(cls, models: Sequence[Self], pairs: Pairs, training: Training) -> None:
        tables = plain_scores().to(pairs.words.device).repeat(len(models), 1, 1)
        settings = torch.tensor(
            [(m.gap_open, m.gap_extend, m.pseudocount) for m in models], dtype=torch.float64
        )

        def one_pass(runs: list[int], schedule: Schedule) -> Tensor:
            tables[runs], mean_scores = pmi_pass(
                pairs.words, schedule, PMIRuns(tables[runs], *settings[runs].T)
            )
            return mean_scores

        training(pairs.indices, one_pass)
        for model, table in zip(models, tables.cpu(), strict=True):
            model.table.copy_(table)


class BatchPMI(BatchEM, PairPMI):
    name = "batch_pmi"


class OnlinePMI(OnlineEM, PairPMI):
    name = "online_pmi"
