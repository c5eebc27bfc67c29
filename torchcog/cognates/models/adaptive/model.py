"""`adaptive`: evidence from the user's own list, weighed by a network that was fitted on other families."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.adaptive import memory
from torchcog.cognates.models.adaptive.block import MAX_DOCULECTS, Block, divide, scoring_bytes
from torchcog.cognates.models.adaptive.budget import MemoryBudget
from torchcog.cognates.models.adaptive.evidence import PARTS, evidence
from torchcog.cognates.models.adaptive.joining import join_sets, joining_bytes
from torchcog.cognates.models.adaptive.network import Examples, Network
from torchcog.cognates.models.adaptive.training import STEPS, calibration, draw_from
from torchcog.cognates.models.adaptive.vocabulary import Vocabulary
from torchcog.cognates.models.base import CognateModel
from torchcog.cognates.models.pmi_lang.model import PMILang
from torchcog.core.errors import UserError
from torchcog.core.progress import progress_bar
from torchcog.core.settings import seed_setting, setting
from torchcog.core.threads import threaded_map
from torchcog.dp import Scoring, SimilarPairs, Words

SOUND_SCORES = "pmi_out_of_family.safetensors"


class CodedLists(NamedTuple):
    lists: list[WordList]
    source: str

    @property
    def size(self) -> str:
        return f"{len(self.lists)} coded list" + "s" * (len(self.lists) != 1)


class Adaptive(CognateModel):
    """A distance is 1 less the probability that two words are cognate."""

    name = "adaptive"
    default_partitioner = Partitioner("average", 0.5)
    cpu_pairs_per_second = 2e6  # of what a GPU can take over

    block: int = setting(
        MAX_DOCULECTS,
        "The most doculects that are compared with all features; their sets are then joined",
        low=2,
        high=1000,
        needs_training=False,
    )
    steps: int = setting(1000, "The network's steps of training", low=1)
    decay: float = setting(0.001, "The network's weight decay", low=0, high=1)
    without: Sequence[str] = setting((), "Groups of features to do without", choices=PARTS)
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        self.network = Network()
        self.table = torch.nn.Buffer(torch.full((len(ALPHABET), len(ALPHABET)), torch.nan))
        self.gaps = torch.nn.Buffer(torch.zeros(2, dtype=torch.float64))
        self.calibration = torch.nn.Buffer(torch.zeros(len(STEPS), dtype=torch.float64))
        self.remembered = torch.nn.Buffer(torch.zeros(memory.SIZE, dtype=torch.int64))

    @property
    def scoring(self) -> Scoring:
        return Scoring(self.table, *self.gaps.tolist())

    def forward(self, a: Words, b: Words) -> Tensor:
        raise UserError("adaptive scores words by their whole list; give one to cluster(), or use PMILang")

    def chances(self, distances: np.ndarray, threshold: float) -> np.ndarray:
        return 1 - distances

    def calibrated(self, confidences: np.ndarray) -> np.ndarray:
        return np.interp(confidences, STEPS, self.calibration.cpu().numpy())

    def nodes(self, wordlist: WordList, classification: str | None, codes: np.ndarray | None = None) -> Nodes:
        return Nodes.by_doculect(wordlist, classification, codes)

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        self.check_trained()
        words = Vocabulary.of(nodes.wordlist, nodes.word_of_node, nodes.codes)
        budget = MemoryBudget()

        def links(members: np.ndarray) -> SimilarPairs:
            with budget.reserve(scoring_bytes(words, members)):
                block = Block.of(words[members])
                return block.links(self._distances(block, nodes.words.device), members, max_distance)

        # Dividing a large family takes much memory too, so all of that comes before the scoring.
        yield from threaded_map(links, list(self._blocks(nodes, words)))

    def link_shares(self, nodes: Nodes, groups: Sequence[np.ndarray], max_distance: float) -> list[float]:
        return [0.0] * len(groups)  # a graph is never larger than a block

    def _distances(self, block: Block, device: torch.device) -> np.ndarray:
        if not len(block):
            return np.empty(0, np.float32)
        pairs, are_cognate = block.known
        said = evidence(block, self.scoring, device, self.without, taught=len(pairs) > 0)
        network = self.network if self.table.is_cpu else deepcopy(self.network).cpu()
        odds = network(said)
        if len(pairs):
            concepts = block.concepts[pairs]
            weights = np.bincount(concepts)[concepts] ** -0.5  # a concept counts by its words, not its pairs
            known = Examples(said.features[pairs], *map(torch.from_numpy, (are_cognate * 1.0, weights)))
            odds = network.taught(said.features, odds, pairs, known)
        return odds.neg().sigmoid().numpy()

    def _blocks(self, nodes: Nodes, words: Vocabulary) -> Iterator[np.ndarray]:
        """The nodes of each block. It is noted in `nodes.blocks`, for `join`."""
        families, n_blocks = nodes.doculects[:, 0], 0
        order = np.lexsort((words.doculects, words.concepts, families))
        for family in np.split(order, np.flatnonzero(np.diff(families[order])) + 1) if len(order) else []:
            for members in divide(words[family], self.block):
                nodes.blocks[family[members]], n_blocks = n_blocks, n_blocks + 1
                yield family[members]

    def join(self, nodes: Nodes, labels: np.ndarray, threshold: float) -> np.ndarray:
        if len(np.unique(nodes.blocks)) == len(np.unique(nodes.doculects[:, 0])):
            return labels
        groups = np.split(np.arange(len(labels)), np.flatnonzero(np.diff(nodes.groups.numpy())) + 1)
        divided = [own for own in groups if np.ptp(nodes.blocks[own])]
        budget = MemoryBudget()

        def joined(own: np.ndarray) -> np.ndarray:
            words = nodes.words[torch.from_numpy(own).to(nodes.words.device)]
            sets = labels[own]
            with budget.reserve(joining_bytes(sets)):
                return own[
                    join_sets(words, sets, nodes.blocks[own], nodes.codes[own], self.scoring, threshold)
                ]

        labels = labels.copy()
        with progress_bar("joining blocks", len(divided), "concepts") as bar:
            for own, found in zip(divided, threaded_map(joined, divided), strict=True):
                labels[own] = found
                bar.update()
        return labels

    @staticmethod
    def examples(
        parts: Iterable[WordList | WordPairs], source: str, selection: Selection, device: str
    ) -> CodedLists:
        lists = []
        for part in parts:
            if isinstance(part, WordPairs) or part.cognates is None:
                raise UserError(
                    f"{part.source}: adaptive learns from experts' cognate sets; give data=cleaned"
                )
            lists.append(part)
        return CodedLists(selection.whole_lists(lists), source)

    @classmethod
    def fit_together(cls, models: Sequence[Self], examples: CodedLists, device: str = "auto") -> None:
        for model in models:
            model.fit_with_stand_ins(examples, [])

    def fit_with_stand_ins(self, coded: CodedLists, scored: Iterable[WordList]) -> dict[WordList, Self]:
        """Fit this model, and for each scored list one like it that sees no list of that one's family."""
        models, stand_ins = {tuple(coded.lists): self}, {}
        for wordlist in scored:
            others = tuple(
                x for x in coded.lists if x is not wordlist and not x.kin.keys() & wordlist.kin.keys()
            )
            if not others:
                raise UserError(
                    f"{wordlist.source}: no list of another family to learn from; give data=cleaned"
                )
            stand_ins[wordlist] = models.setdefault(others, replace(self))
        self._fit_each(models, coded)
        return stand_ins

    def _fit_each(self, models: dict[tuple[WordList, ...], Self], coded: CodedLists) -> None:
        """Each on its own lists. They share the work on a list."""
        scoring = PMILang.load(str(files("torchcog.data") / "weights" / SOUND_SCORES)).scoring

        drawn = threaded_map(lambda words: draw_from(words, scoring, self.without, self.seed), coded.lists)
        draws = dict(zip(coded.lists, drawn, strict=True))

        def fit(lists: tuple[WordList, ...]) -> None:
            model = models[lists]
            own = [found for wordlist in lists for found in draws[wordlist]]
            if not own:
                raise UserError(
                    f"{coded.source}: no concept has two coded words to learn from; give more lists"
                )
            examples = Examples(*map(torch.cat, zip(*(x.examples for x in own), strict=True)))
            model.network.fit(examples, self.steps, self.decay, self.seed)
            model.calibration.copy_(calibration(model.network, own, self.default_partitioner))
            model.table.copy_(scoring.table)
            model.gaps.copy_(torch.tensor(scoring[1:], dtype=torch.float64))
            model.remembered.copy_(memory.remember(lists))
            model.trained_on = f"{CodedLists(list(lists), '').size} from {Path(coded.source).name}"

        with progress_bar("fitting", len(models), "models") as bar:
            for _ in threaded_map(fit, models):
                bar.update()

    def has_seen(self, wordlist: WordList) -> bool:
        return memory.recognises(self.remembered, wordlist)
