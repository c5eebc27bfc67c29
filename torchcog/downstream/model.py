"""What the name tagger and the parser share: their settings, their part-of-speech tagger and their state."""

from abc import abstractmethod
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn

from torchcog.core.checkpoint import part_of
from torchcog.core.device import choose_device
from torchcog.core.errors import UserError
from torchcog.core.settings import seed_setting, setting
from torchcog.core.state import DataSizedModel
from torchcog.downstream.embeddings.vectors import WordVectors
from torchcog.downstream.pos_tags import TokenTags, fitted_tagger
from torchcog.downstream.training import StepSchedule
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAGS, UNTAGGED
from torchcog.tagging.models.tagger import Tagger, load_tagger

TAG_SOURCES = ("transfer", "cipher_avg", "gold", "none")
CIPHER_RESTARTS = {"small": 20, "paper": 70}  # by size
CPU_WEIGHT_USES_PER_SECOND = 1e10  # per thread, for choosing a device


class Downstream(DataSizedModel):
    """A network whose inputs include part-of-speech tags. Its submodules exist once it is fitted or loaded.

    Attributes:
        schedules: How each `size` is trained.
        network: The submodule that is trained.
        vectors: A submodule with the vectors of the language's words.
        pos_tagger: The submodule that tags new text, or None if no tags are needed.
        info: A named tuple of whatever else it has learned, from which the network's sizes follow.
    """

    task = "downstream"
    names_in_file: ClassVar[Mapping[str, str]] = {"pos_tagger": "tagger"}
    schedules: ClassVar[Mapping[str, StepSchedule]]

    tags: str = setting("transfer", "Where the parts of speech come from", choices=TAG_SOURCES)
    tagger: str | Path | None = setting(None, "A stored tagger, in place of one that learns from the text")
    size: str = setting("small", "The size of the network and of its training", choices=("small", "paper"))
    steps: int | None = setting(None, "The steps of training; by default those of the size", low=1)
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        self.tags = "cipher_avg" if self.tags == "cipher" else self.tags  # the paper's name for it
        super().__post_init__()
        self.network: Any = None
        self.vectors: WordVectors
        self.pos_tagger: Tagger | None = None
        self.info: Any = None

    @abstractmethod
    def _restore_info(self, fields: dict[str, Any]) -> None:
        """Set `info` from its fields, as they come out of JSON."""

    @abstractmethod
    def _new_network(self) -> nn.Module:
        """An untrained network with the sizes that `info` calls for."""

    @property
    def letters(self) -> str | None:
        """The characters that it reads as letters: those of its training text, or else of its tagger."""
        if self.trained_on and self.info.letters is not None:
            return self.info.letters
        tagger = self.pos_tagger if self.trained_on else self._stored_tagger()
        return tagger.letters if tagger else None

    @property
    def schedule(self) -> StepSchedule:
        """How it is trained: as its `size` says, but for any `steps` that were given."""
        schedule = self.schedules[self.size]
        return schedule._replace(steps=self.steps or schedule.steps)

    def _stored_tagger(self) -> Tagger | None:
        """Open the tagger that the setting `tagger` names, if any. Refuses one that would not be used."""
        if self.tagger is not None and self.tags == "none":
            raise UserError("tagger: with tags=none it is not used; leave out one of the two")
        return None if self.tagger is None else load_tagger(self.tagger)

    def _fit_tagger(self, text: Corpus, lang: str | None, device: str) -> None:
        """Set `pos_tagger` to the stored `tagger`, or else to one that has learned from the text's words."""
        restarts = CIPHER_RESTARTS[self.size] if self.tags == "cipher_avg" else None
        # A fitted tagger is copied since other models share it.
        self.pos_tagger = self._stored_tagger() or deepcopy(fitted_tagger(text, lang, restarts, device))

    def _tags_of(self, corpus: Corpus, keep_tags: bool) -> TokenTags:
        """The tagger's tags for a text. With `keep_tags`, a token that came with a tag keeps it."""
        given = corpus.gold() if keep_tags and corpus.has_tags else np.full_like(corpus.tags, UNTAGGED)
        is_given = given != UNTAGGED
        if self.pos_tagger is None or is_given.all():
            return TokenTags.certain(given)
        tagged = self.pos_tagger.tag(corpus)
        return TokenTags(np.where(is_given, given, tagged.tags), np.where(is_given, 1, tagged.confidences))

    def _start_network(self) -> None:
        """Set `network` to one with seeded random weights, and leave PyTorch's generator as it was."""
        with torch.random.fork_rng([]):
            torch.default_generator.manual_seed(self.seed)
            self.network = self._new_network()

    def _start_training(self, device: str) -> torch.device:
        """Start a network on the best device for its training, and return that device."""
        self._start_network()
        steps, batches_per_step, tokens_per_batch, _ = self.schedule
        where = self._device_for(device, 3 * steps * batches_per_step * tokens_per_batch)  # 3 with gradients
        self.network.to(where)
        return where

    def _device_for(self, device: str, n_tokens: int) -> torch.device:
        """Where to pass this many tokens through the network. A model on a GPU uses it, unless told "cpu"."""
        if self._device_marker.is_cuda and device in ("auto", "cuda"):
            return self._device_marker.device
        n_uses = n_tokens * sum(weight.numel() for weight in self.network.parameters())
        return choose_device(device, n_uses / CPU_WEIGHT_USES_PER_SECOND / torch.get_num_threads())

    def _network_on(self, device: torch.device) -> Any:
        """The network if it is on this device, or else a copy there, so that predicting moves no model."""
        is_there = next(self.network.parameters()).device == device
        return self.network if is_there else deepcopy(self.network).to(device)

    def take_weights(self, other: Self) -> None:
        """Copy what `other` has learned, but keep all settings. The large table of vectors is shared."""
        if other.trained_on:
            self.info = other.info
            self.network = deepcopy(other.network)
            self.vectors = other.vectors.shallow_copy()
            self.pos_tagger = deepcopy(other.pos_tagger)
            self.to(other._device_marker.device)

    def metadata(self) -> dict[str, Any]:
        """The entries that it adds to a model file's header. "facts" is the file's name for `info`."""
        tagger_header = self.pos_tagger.stored()[1] if self.pos_tagger else None
        return {"tags": TAGS, "facts": self.info._asdict(), "tagger": tagger_header}

    def rebuild(self, metadata: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        """Take back `info`, and make the network, the vectors and the tagger for a state to be loaded."""
        self._restore_info(metadata["facts"])
        self._start_network()
        self.vectors = WordVectors.empty()
        self.pos_tagger = None
        if metadata["tagger"]:
            source = f"the {self.name}'s tagger"  # in messages
            self.pos_tagger = Tagger.from_stored(part_of(tensors, "pos_tagger"), metadata["tagger"], source)
