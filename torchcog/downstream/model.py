"""What the name tagger and the parser share: their settings, their tagger and their file."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from torchcog.core.checkpoint import load_checkpoint, part_of, prefixed, save_checkpoint
from torchcog.core.device import choose_device
from torchcog.core.errors import UserError
from torchcog.core.model import Model
from torchcog.core.settings import seed_setting, setting
from torchcog.core.threads import one_thread
from torchcog.downstream.batches import batches_of
from torchcog.downstream.embeddings.vectors import Vectors
from torchcog.downstream.memory import once_per_corpus
from torchcog.downstream.training import Schedule, map_on
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAGS, UNTAGGED
from torchcog.tagging.models.cipher.model import CipherAvg
from torchcog.tagging.models.tagger import Tagger, load_tagger
from torchcog.tagging.models.transfer.model import Transfer

TAG_SOURCES = ("transfer", "cipher_avg", "gold", "none")
RESTARTS = {"small": 20, "paper": 70}  # of cipher_avg
TOKENS_PER_BATCH = {"cpu": 2000, "cuda": 20_000}  # when nothing is learned
CPU_WEIGHT_USES_PER_SECOND = 1e10  # per thread, for choosing a device


class Tags(NamedTuple):
    """Each token's place in TAGS, or UNTAGGED, and how sure that is."""

    tags: np.ndarray
    confidences: np.ndarray

    @classmethod
    def sure(cls, tags: np.ndarray) -> Self:
        return cls(tags, np.ones(len(tags), np.float32))


def one_hot_tags(tags: Tensor) -> Tensor:
    """All 0 for an untagged token."""
    return one_hot(tags.long() - UNTAGGED, len(TAGS) + 1)[..., 1:].float()


class Downstream(Model):
    """Its network, `vectors` and `own_tagger` exist once it is fitted or loaded."""

    task = "downstream"
    schedules: ClassVar[Mapping[str, Schedule]]  # by size

    tags: str = setting("transfer", "Where the parts of speech come from", choices=TAG_SOURCES)
    tagger: str | Path | None = setting(None, "A stored tagger, in place of one that learns from the text")
    size: str = setting("small", "The size of the network and of its training", choices=("small", "paper"))
    steps: int | None = setting(None, "The steps of training; by default those of the size", low=1)
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        self.tags = "cipher_avg" if self.tags == "cipher" else self.tags  # the paper's name for it
        super().__post_init__()
        self.network: Any
        self.vectors: Vectors
        self.own_tagger: Tagger | None = None
        self.facts: dict[str, Any] = {}  # what `new_network` needs to know of the data

    @property
    def letters(self) -> str | None:
        """Those of the text that it was trained on, or else of its tagger. It reads text with them."""
        if not self.trained_on and self.tagger is not None:
            self.check_tagger()
            return load_tagger(str(self.tagger)).letters
        letters = self.facts.get("letters")
        return self.own_tagger.letters if letters is None and self.own_tagger else letters

    @property
    def schedule(self) -> Schedule:
        schedule = self.schedules[self.size]
        return schedule._replace(steps=self.steps or schedule.steps)

    @abstractmethod
    def new_network(self) -> nn.Module: ...

    @abstractmethod
    def score(self, text: Any, device: str = "auto") -> dict[str, float]: ...

    def start_network(self, device: str) -> torch.device:
        with torch.random.fork_rng([]):
            torch.default_generator.manual_seed(self.seed)
            self.network = self.new_network()
        steps, shards, tokens, _ = self.schedule
        return self.move(device, 3 * steps * shards * tokens)

    def move(self, device: str, n_tokens: int) -> torch.device:
        """Put the network where this many tokens pass through it soonest."""
        n_uses = n_tokens * sum(weight.numel() for weight in self.network.parameters())
        chosen = choose_device(device, n_uses / CPU_WEIGHT_USES_PER_SECOND / torch.get_num_threads())
        self.network.to(chosen)
        return chosen

    def check_tagger(self) -> None:
        if self.tagger is not None:
            if self.tags == "none":
                raise UserError("tagger: with tags=none it is not used; leave out one of the two")
            load_tagger(str(self.tagger))

    def fit_tagger(self, text: Corpus, lang: str | None, device: str) -> None:
        if self.tagger is not None:
            self.own_tagger = load_tagger(str(self.tagger))
        else:
            restarts = RESTARTS[self.size] if self.tags == "cipher_avg" else None
            self.own_tagger = fitted_tagger(text, lang, restarts, device)

    def tags_of(self, corpus: Corpus, keep_tags: bool) -> Tags:
        """The tagger's, except with `keep_tags` where the text has its own."""
        given = corpus.gold() if keep_tags and corpus.has_tags else np.full_like(corpus.tags, UNTAGGED)
        if self.own_tagger is None or (given != UNTAGGED).all():
            return Tags.sure(given)
        tagged, is_given = self.own_tagger.tag(corpus), given != UNTAGGED
        return Tags(np.where(is_given, given, tagged.tags), np.where(is_given, 1, tagged.confidences))

    def take_weights(self, other: Self) -> None:
        if other.trained_on:
            self.network, self.vectors = deepcopy(other.network), other.vectors
            self.own_tagger, self.facts = other.own_tagger, other.facts

    def save(self, path: str | Path) -> None:
        """Write a .safetensors file, or `model.safetensors` in a folder. It includes the tagger."""
        self.check_trained()
        tagger, about_tagger = self.own_tagger.stored() if self.own_tagger else ({}, None)
        parts = {"network": self.network.state_dict(), "vectors": self.vectors.to_tensors(), "tagger": tagger}
        about = {"task": self.task, "tags": TAGS, "facts": self.facts, "tagger": about_tagger}
        save_checkpoint(path, prefixed(parts), self.description() | about)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        tensors, about = load_checkpoint(path)
        model = cls.from_description(about, path)
        model.facts = about["facts"]
        model.vectors = Vectors.from_tensors(part_of(tensors, "vectors"))
        model.network = model.new_network()
        model.network.load_state_dict(part_of(tensors, "network"))
        if about["tagger"]:
            model.own_tagger = Tagger.from_stored(part_of(tensors, "tagger"), about["tagger"], path)
        return model


@once_per_corpus
def fitted_tagger(text: Corpus, lang: str | None, restarts: int | None, device: str) -> Tagger:
    """`cipher_avg` if it has restarts, else `transfer`."""
    return (CipherAvg(restarts=restarts) if restarts else Transfer()).fit(text, lang, device)


def predictions(
    predict: Callable[[Tensor], Tensor], starts: np.ndarray, device: torch.device
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each batch, the places of its tokens [sentence, position], and what `predict` makes of them."""

    def run(batch: Tensor) -> tuple[np.ndarray, np.ndarray]:
        with one_thread(), torch.no_grad():
            return batch.numpy(), predict(batch.to(device)).cpu().numpy()

    return map_on(device)(run, batches_of(starts, TOKENS_PER_BATCH[device.type]))
