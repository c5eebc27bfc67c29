"""`adaptive`: features from the user's own list, weighed by a network that was fitted on other families."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.adaptive.block import Block
from torchcog.cognates.models.adaptive.budget import MemoryBudget
from torchcog.cognates.models.adaptive.calibration import CONFIDENCE_GRID, fit_calibration
from torchcog.cognates.models.adaptive.dividing import divide_into_blocks, scoring_bytes, split_by
from torchcog.cognates.models.adaptive.joining import join_sets, joining_bytes
from torchcog.cognates.models.adaptive.network import CognacyNetwork
from torchcog.cognates.models.adaptive.pair_features import FEATURE_GROUPS, pair_features
from torchcog.cognates.models.adaptive.samples import ListSample, draw_samples
from torchcog.cognates.models.adaptive.seen_lists import SKETCH_SIZE, is_in_sketch, sketch_of
from torchcog.cognates.models.adaptive.vocabulary import Vocabulary
from torchcog.cognates.models.base import CognateModel, describe_examples, untrained_buffer
from torchcog.cognates.models.pmi_lang.model import PMILang
from torchcog.core.errors import UserError
from torchcog.core.progress import progress_bar
from torchcog.core.settings import seed_setting, setting
from torchcog.core.threads import threaded_map
from torchcog.data.registry import SHIPPED_WEIGHTS
from torchcog.dp import Scoring, SimilarPairs, Words

# PMI scores from ASJP 17 without any family that the model is fitted or scored on.
PMI_WEIGHTS = SHIPPED_WEIGHTS / "pmi_out_of_family.safetensors"


class CodedLists(NamedTuple):
    """The training data of `Adaptive`."""

    lists: list[WordList]  # each with experts' cognate sets
    source: str  # the name of the data, for messages

    @property
    def size(self) -> str:
        return "1 coded list" if len(self.lists) == 1 else f"{len(self.lists)} coded lists"


class Adaptive(CognateModel):
    """The default model, whose distance is 1 less the probability that two words are cognate.

    It takes its features from the whole list, so it works only through `cluster` and cannot be called on bare
    words. `fit` needs lists with experts' cognate sets. Its keyword arguments are the settings of
    `model=adaptive`.

    Attributes:
        network: Turns the features of a pair into its logit.
        table: [sound, sound] The PMI scores that align the words, in the order of `ALPHABET`.
        gaps: [2] The scores of opening and of extending a gap.
        calibration: [101] The calibrated confidence for each raw one from 0 to 1.
        remembered: Hashes of a sample of the training words, for `was_fitted_on`.
    """

    name = "adaptive"
    reads_doculects = True
    default_partitioner = Partitioner("average", 0.5)
    cpu_pairs_per_second = 2e6  # of the work that a GPU can take over

    block: int = setting(
        250,
        "The most doculects that are compared with all features; their sets are then joined",
        low=2,
        high=1000,
        needs_training=False,
    )
    steps: int = setting(1000, "The network's steps of training", low=1)
    decay: float = setting(0.001, "The network's weight decay", low=0, high=1)
    without: Sequence[str] = setting((), "Groups of features to do without", choices=FEATURE_GROUPS)
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        self.network = CognacyNetwork()
        self.table = untrained_buffer(len(ALPHABET), len(ALPHABET))
        self.gaps = nn.Buffer(torch.zeros(2, dtype=torch.float64))
        self.calibration = nn.Buffer(torch.zeros(len(CONFIDENCE_GRID), dtype=torch.float64))
        self.remembered = nn.Buffer(torch.zeros(SKETCH_SIZE, dtype=torch.int64))

    @property
    def scoring(self) -> Scoring:
        """The PMI table with its gap scores, for `dp.align` and the like."""
        return Scoring(self.table, *self.gaps.tolist())

    def forward(self, a: Words, b: Words) -> Tensor:
        """Raise a `UserError`, since two words have no distance apart from their list."""
        raise UserError("adaptive scores words by their whole list; give one to cluster(), or use PMILang")

    # Clustering

    def link_shares(self, nodes: Nodes, groups: Sequence[np.ndarray], max_distance: float) -> list[float]:
        return [0.0] * len(groups)  # a graph is never larger than a block, so it always fits

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        """Divide each family into blocks, note them in `nodes.blocks`, and yield the close pairs of each."""
        self.check_trained()
        words = Vocabulary.of(nodes)
        # Dividing a large family takes much memory too, so all of that comes before the scoring.
        families = split_by(nodes.families, np.lexsort((words.doculects, words.concepts)))
        blocks = [
            family[part] for family in families for part in divide_into_blocks(words[family], self.block)
        ]
        for number, members in enumerate(blocks):
            nodes.blocks[members] = number
        budget = MemoryBudget()

        def links(members: np.ndarray) -> SimilarPairs:
            with budget.reserve(scoring_bytes(words, members)):
                block = Block(words[members])
                return block.links(self._distances(block, nodes.words.device), members, max_distance)

        yield from threaded_map(links, blocks)

    @torch.no_grad()
    def _distances(self, block: Block, device: torch.device) -> np.ndarray:
        """Return the distances [pair] in a block. Only the alignments run on `device`."""
        if not len(block):
            return np.empty(0, np.float32)
        features = pair_features(block, self.scoring, device, self.without, use_codes=True)
        network = self.network if self.table.is_cpu else deepcopy(self.network).cpu()
        logits = network.adapted_to_codes(network(features), features.values, block)
        return logits.neg().sigmoid().numpy()

    def cognate_probabilities(self, distances: np.ndarray, threshold: float) -> np.ndarray:
        return 1 - distances

    def join_blocks(self, nodes: Nodes, labels: np.ndarray, threshold: float) -> np.ndarray:
        """Return the `labels` [node] after joining the sets that different blocks have for one concept."""
        if len(np.unique(nodes.blocks)) == len(np.unique(nodes.families)):
            return labels  # each family is one block
        groups = split_by(nodes.groups.numpy(), np.arange(len(labels)))
        divided_groups = [group for group in groups if np.ptp(nodes.blocks[group]) > 0]
        budget = MemoryBudget()

        def join_group(group: np.ndarray) -> np.ndarray:
            words = nodes.words[torch.from_numpy(group).to(nodes.words.device)]
            sets, blocks, kept_sets = (column[group] for column in (labels, nodes.blocks, nodes.kept_sets))
            with budget.reserve(joining_bytes(sets)):
                return join_sets(words, sets, blocks, kept_sets, self.scoring, threshold)

        joined = labels.copy()
        with progress_bar("joining blocks", len(divided_groups), "concepts") as bar:
            for group, sets in zip(divided_groups, threaded_map(join_group, divided_groups), strict=True):
                joined[group] = group[sets]  # a group's labels are its nodes, so no two groups share one
                bar.update()
        return joined

    def calibrated(self, confidences: np.ndarray) -> np.ndarray:
        return np.interp(confidences, CONFIDENCE_GRID, self.calibration.cpu().numpy())

    # Training

    @staticmethod
    def training_data(
        parts: Iterable[WordList | WordPairs], source: str, selection: Selection, device: str
    ) -> CodedLists:
        """Return the lists of the selected families. Data without experts' cognate sets is refused."""
        lists = []
        for part in parts:
            if isinstance(part, WordPairs) or part.cognates is None:
                problem = "adaptive learns from experts' cognate sets"
                raise UserError(f"{part.source}: {problem}; give data=cleaned")
            lists.append(part)
        return CodedLists(selection.whole_lists(lists), source)

    @classmethod
    def fit_together(cls, models: Sequence[Self], examples: CodedLists, device: str = "auto") -> None:
        """Train the models one after the other, on the CPU, on what `training_data` returned."""
        for model in models:
            model.fit_with_held_out(examples, [])

    def fit_with_held_out(self, coded: CodedLists, scored: Iterable[WordList]) -> dict[WordList, Self]:
        """Train this model, and beside it held-out models that can be scored fairly.

        Args:
            coded: The lists to learn from.
            scored: The lists that each need a held-out model.

        Returns:
            For each scored list, a model with the same settings that has seen no list of its family.
        """
        models = {tuple(coded.lists): self}  # by the lists that each is trained on
        held_out = {}
        for wordlist in scored:
            families = wordlist.families_by_key.keys()
            others = (other for other in coded.lists if other is not wordlist)
            unrelated = tuple(other for other in others if families.isdisjoint(other.families_by_key))
            if not unrelated:
                problem = "no list of another family to learn from"
                raise UserError(f"{wordlist.source}: {problem}; give data=cleaned")
            held_out[wordlist] = models.setdefault(unrelated, replace(self))

        scoring = PMILang.load(PMI_WEIGHTS).scoring

        def samples_from(wordlist: WordList) -> list[ListSample]:
            nodes = self.make_nodes(wordlist, "wals" if wordlist.families else None, wordlist.cognates)
            return draw_samples(nodes, scoring, self.without, self.seed)

        # The features of a list take most of the time, so the models share them.
        samples_of = dict(zip(coded.lists, threaded_map(samples_from, coded.lists), strict=True))

        def fit_on(lists: tuple[WordList, ...]) -> None:
            samples = [sample for wordlist in lists for sample in samples_of[wordlist]]
            models[lists]._fit(CodedLists(list(lists), coded.source), samples, scoring)

        with progress_bar("fitting", len(models), "models") as bar:
            for _ in threaded_map(fit_on, models):
                bar.update()
        return held_out

    def _fit(self, coded: CodedLists, samples: list[ListSample], scoring: Scoring) -> None:
        """Set all weights, from the `samples` that were drawn from these lists and aligned by `scoring`."""
        if not samples:
            raise UserError(f"{coded.source}: no concept has two coded words to learn from; give more lists")
        network = CognacyNetwork()  # on the CPU, wherever this model is
        network.fit([sample.training_pairs for sample in samples], self.steps, self.decay, self.seed)
        self.network.load_state_dict(network.state_dict())
        self.calibration.copy_(fit_calibration(network, samples, self.default_partitioner))
        self.table.copy_(scoring.table)
        self.gaps.copy_(torch.tensor([scoring.gap_open, scoring.gap_extend], dtype=torch.float64))
        self.remembered.copy_(sketch_of(coded.lists))
        self.trained_on = describe_examples(coded)

    def was_fitted_on(self, wordlist: WordList) -> bool:
        """Tell whether the model was fitted on this list, under any name, or on a good part of it."""
        return is_in_sketch(wordlist, self.remembered)
