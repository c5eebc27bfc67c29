"""The cipher grounder (Cardenas, Lin, Ji and May 2019), which reads word clusters as a cipher of tags."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.core.settings import as_list, setting
from torchcog.tagging.data.bigrams import bigram_hmm
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.io.datasets import TextSource, read_corpus
from torchcog.tagging.models.cipher.decipherment import EmSettings, decipher, sample_sentences
from torchcog.tagging.models.cipher.parent_counts import (
    ParentCounts,
    count_tag_bigrams,
    other_languages,
    read_parent_counts,
)
from torchcog.tagging.models.cipher.typology import is_in_wals, wals_similarity
from torchcog.tagging.models.rules import apply_rules
from torchcog.tagging.models.tagger import Tagger, viterbi_tags

MIN_EMISSION = 1e-20  # below all that EM gives, but half precision rounds small probabilities to 0


class CipherTagger(Tagger):
    """A tagger that learns a cipher table for each parent, under that parent's bigram model of tags.

    Attributes:
        tables: [parent, cluster, tag] P(cluster | tag).
        tag_counts: [parent, tag + 1, next tag + 1] Bigram counts of tags, with the sentence boundary last.
        perplexities: [parent] The perplexity per token of the text's clusters under each parent.
    """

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

    @property
    def parent_names(self) -> list[str]:
        """The parents that it has learned a table for, in the order of `tables`."""
        return list(self.parent_langs)

    def parents_to_learn(self, corpus: Corpus, lang: str | None) -> list[ParentCounts]:
        """The parents to learn a table for, given the text and the code of its language."""
        return other_languages(read_parent_counts(as_list(self.parents)), corpus, lang)

    def parents_to_use(self) -> list[str]:
        """The names of the parents whose tables it tags with."""
        return self.parent_names

    def check_can_learn(self, corpus: Corpus, lang: str | None) -> None:
        if not self.trained_on:
            self.parents_to_learn(corpus, lang)

    def learn(self, corpus: Corpus, lang: str | None, device: str) -> None:
        """Cluster the words, and decipher a sample of the text under each parent's order of tags."""
        parents = self.parents_to_learn(corpus, lang)
        counts = {parent.name: parent.counts for parent in parents}
        log.info(f"model {self.name}, learning from the input, with the tag order of {', '.join(counts)}")
        super().learn(corpus, lang, device)
        clusters = self.word_clusters
        text = sample_sentences(clusters.assign(corpus), corpus.starts, self.max_tokens, self.seed)
        settings = EmSettings(self.restarts, self.iterations, self.tolerance, self.prune, self.seed)
        tables, perplexities = decipher(text, len(clusters), counts, self.smoothing, settings, device)
        self.tables = nn.Buffer(tables)
        self.tag_counts = nn.Buffer(torch.stack(list(counts.values())))
        self.perplexities = nn.Buffer(perplexities)
        self.parent_langs = {parent.name: parent.lang for parent in parents}

    def tag(self, text: TextSource, parents: Sequence[str] | None = None) -> TaggedText:
        """Tag a text with the mean of the parents' tables, under the bigram model of all their tags together.

        Args:
            text: A `Corpus`, a path, or sentences as lists of words.
            parents: Some of `parent_names`, in place of `parents_to_use()`.

        Returns:
            The text with a tag, a confidence and a cluster for each token.
        """
        self.check_trained()
        corpus = read_corpus(text, letters=self.letters)
        clusters = self.assign(corpus)
        return TaggedText(corpus, *self.predict(corpus, clusters, parents), clusters)

    def predict(
        self, corpus: Corpus, clusters: np.ndarray, parents: Sequence[str] | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The tags [token] and confidences [token] of `tag`, from the `clusters` [token] of a corpus."""
        used = [self.parent_names.index(name) for name in parents or self.parents_to_use()]
        table = self.tables[used].cpu().float().mean(0).clamp(min=MIN_EMISSION)
        model = bigram_hmm(self.tag_counts[used].cpu().sum(0), self.smoothing, table)
        tags, confidences = viterbi_tags(model, corpus, clusters)
        if self.rules:
            apply_rules(corpus, tags, confidences)
        return tags, confidences

    def metadata(self) -> dict[str, Any]:
        return super().metadata() | {"tags": TAGS, "parents": list(self.parent_langs.items())}

    def rebuild(self, metadata: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        super().rebuild(metadata, tensors)
        self.parent_langs = dict(metadata["parents"])


class CipherAvg(CipherTagger):
    """The cipher tagger that averages the tables of all its parents. Its settings are given as keywords.

    `CipherTagger` describes its attributes.
    """

    name = "cipher_avg"


class Cipher(CipherTagger):
    """The cipher tagger that uses one parent. Its settings are given as keywords.

    `parent` names a language or a tagged file, or says how to choose: `perplexity` takes the one of `parents`
    that explains the clusters best, `wals` the nearest in WALS, and `own` the text's own gold tags.
    `CipherTagger` describes its attributes.
    """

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

    def parents_to_learn(self, corpus: Corpus, lang: str | None) -> list[ParentCounts]:
        if self.parent == "own":
            return [ParentCounts("own", lang, count_tag_bigrams(corpus))]
        if self.parent not in ("perplexity", "wals"):
            return other_languages(read_parent_counts([str(self.parent)]), corpus, lang)
        parents = super().parents_to_learn(corpus, lang)
        if self.parent == "perplexity":
            return parents
        described = [parent for parent in parents if is_in_wals(parent.lang)]
        if not described:
            raise UserError("parent=wals: WALS describes none of the parents; add a shipped one to parents=")
        return [max(described, key=lambda parent: wals_similarity(lang, parent.lang))]

    def learn(self, corpus: Corpus, lang: str | None, device: str) -> None:
        super().learn(corpus, lang, device)
        if self.parent == "own":
            log.warning("parent=own learns from the text's own tags, so its score is only an upper bound")
        log.info(f"the parent is {self.parents_to_use()[0]}, with perplexity {self.perplexities.min():.2f}")

    def parents_to_use(self) -> list[str]:
        return [self.parent_names[int(self.perplexities.argmin())]]
