"""The cipher grounder (Cardenas, Lin, Ji and May 2019): clusters are a cipher of tags."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.core.settings import setting
from torchcog.tagging.data.bigrams import bigram_hmm
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.io.datasets import Text, as_corpus
from torchcog.tagging.models.cipher.decipherment import Search, decipher, sample_sentences
from torchcog.tagging.models.cipher.typology import is_in_wals, similarity
from torchcog.tagging.models.clusters import State
from torchcog.tagging.models.parents import Parent, count_tag_bigrams, read_parents, unrelated_to
from torchcog.tagging.models.rules import apply_rules
from torchcog.tagging.models.tagger import Tagger, decode

BUFFERS = ("tables", "tag_counts", "perplexities")


class CipherTagger(Tagger):
    """Keeps a cipher table for each of `parent_names`. A subclass says which to learn and which to use."""

    rare: int = 3
    restarts: int = setting(70, "Random starts of EM for each parent", low=1, high=1000)
    iterations: int = setting(500, "The most iterations of EM from each start", low=1)
    tolerance: float = setting(1e-6, "EM stops when perplexity falls by less than this share", low=0, high=1)
    prune: bool = setting(True, "Whether to drop the least likely restarts along the way")
    max_tokens: int = setting(200_000, "The size of the sample of text that EM sees", low=1)
    smoothing: float = setting(1.0, "Added to the count of every pair of tags", low=1e-3, high=1e6)
    rules: bool = setting(
        True, "Whether numerals and punctuation are tagged by their characters", needs_training=False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.tables: Tensor  # [parent, cluster, tag] P(cluster | tag)
        self.tag_counts: Tensor  # [parent, tag + 1, next tag + 1]
        self.perplexities: Tensor  # [parent] of the clusters, per token

    def parents_to_learn(self, corpus: Corpus, lang: str | None) -> list[Parent]:
        return unrelated_to(corpus, lang, read_parents(self.parents_given()))

    def check_can_learn(self, corpus: Corpus, lang: str | None) -> None:
        if not self.trained_on:
            self.parents_to_learn(corpus, lang)

    @abstractmethod
    def parents_to_use(self) -> list[str]: ...

    def learn(self, corpus: Corpus, lang: str | None, device: str) -> None:
        parents = self.parents_to_learn(corpus, lang)
        names = ", ".join(parent.name for parent in parents)
        log.info(f"model {self.name}, learning from the input, with the tag order of {names}")
        super().learn(corpus, lang, device)
        text = sample_sentences(self.word_clusters.assign(corpus), corpus.starts, self.max_tokens, self.seed)
        search = Search(self.restarts, self.iterations, self.tolerance, self.prune, self.seed)
        counts = {parent.name: parent.counts for parent in parents}
        tables, perplexities = decipher(text, len(self.word_clusters), counts, self.smoothing, search, device)
        self._keep({x.name: x.lang for x in parents}, tables, torch.stack([*counts.values()]), perplexities)

    def _keep(self, parent_langs: dict[str, str | None], *buffers: Tensor) -> None:
        self.parent_langs, self.parent_names = parent_langs, list(parent_langs)
        for name, buffer in zip(BUFFERS, buffers, strict=True):
            self.register_buffer(name, buffer)

    def tag(self, text: Text, parents: Sequence[str] | None = None) -> TaggedText:
        """Decode with the mean of the parents' tables, under the model of all their tags together."""
        corpus = as_corpus(text, self.letters)
        clusters = self.assign(corpus)
        used = [self.parent_names.index(name) for name in parents or self.parents_to_use()]
        model = bigram_hmm(
            self.tag_counts[used].cpu().sum(0), self.smoothing, self.tables[used].cpu().mean(0)
        )
        tags, confidences = decode(model, corpus, clusters)
        if self.rules:
            apply_rules(corpus, tags, confidences)
        return TaggedText(corpus, tags, confidences, clusters)

    def state(self) -> State:
        tensors, facts = super().state()
        return tensors | self.state_dict(), facts | {"tags": TAGS, "parents": list(self.parent_langs.items())}

    def restore(self, tensors: dict[str, Tensor], facts: dict[str, Any]) -> None:
        super().restore({name: x for name, x in tensors.items() if name not in BUFFERS}, facts)
        self._keep(dict(facts["parents"]), *(tensors[name] for name in BUFFERS))


class CipherAvg(CipherTagger):
    """Uses every parent."""

    name = "cipher_avg"

    def parents_to_use(self) -> list[str]:
        return self.parent_names


class Cipher(CipherTagger):
    """Uses one parent: named, of the lowest `perplexity`, nearest in `wals`, or the text's `own` tags."""

    name = "cipher"

    parent: str | Path = setting(
        "perplexity", "The one parent: a language, a tagged file, perplexity, wals or own"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.parent:
            raise UserError(
                f"parent={self.parent}: give one language or tagged file, perplexity, wals or own"
            )

    def parents_to_learn(self, corpus: Corpus, lang: str | None) -> list[Parent]:
        if self.parent == "own":
            return [Parent("own", lang, count_tag_bigrams(corpus))]
        if self.parent not in ("perplexity", "wals"):
            return unrelated_to(corpus, lang, read_parents([str(self.parent)]))
        parents = super().parents_to_learn(corpus, lang)
        if self.parent == "perplexity":
            return parents
        if not (described := [parent for parent in parents if is_in_wals(parent.lang)]):
            raise UserError("parent=wals: WALS describes none of the parents; add a shipped one to parents=")
        return [max(described, key=lambda parent: similarity(lang, parent.lang))]

    def learn(self, corpus: Corpus, lang: str | None, device: str) -> None:
        super().learn(corpus, lang, device)
        if self.parent == "own":
            log.warning("parent=own learns from the text's own tags, so its score is only an upper bound")
        log.info(f"the parent is {self.parents_to_use()[0]}, with perplexity {self.perplexities.min():.2f}")

    def parents_to_use(self) -> list[str]:
        return [self.parent_names[int(self.perplexities.argmin())]]
