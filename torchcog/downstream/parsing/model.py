"""`parser`: learns from the treebanks of other languages, its parents, and from no tree of the text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import torch
from torch import Generator, Tensor

from torchcog.core.device import check_device
from torchcog.core.errors import UserError
from torchcog.core.progress import first_few, log
from torchcog.core.settings import as_list, setting
from torchcog.core.threads import threaded_map
from torchcog.downstream.batches import predict_batches
from torchcog.downstream.embeddings.multilingual import LanguageData, choose_embeddings, multilingual_vectors
from torchcog.downstream.embeddings.parallel import public_parallel
from torchcog.downstream.model import Downstream
from torchcog.downstream.parsing.network import BiaffineNetwork, ParserInputs, ParserShape
from torchcog.downstream.parsing.parents import read_parent_treebanks
from torchcog.downstream.parsing.parsed_text import ROOT_RELATION, ParsedText
from torchcog.downstream.parsing.pieces import arcs_in_pieces, join_pieces, piece_starts
from torchcog.downstream.parsing.treebank import read_treebank
from torchcog.downstream.pos_tags import TokenTags, fitted_tagger, punctuation_tags
from torchcog.downstream.training import StepSchedule, train_network
from torchcog.dp import best_projective_trees, best_trees
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.io.datasets import TextSource, read_corpus

SHAPES = {
    "small": ParserShape(50, 32, 64, 96, 2, 96, 24, dropout=0.1, block_dropout=0.2),
    "paper": ParserShape(100, 50, 200, 400, 3, 500, 100, dropout=0.33, block_dropout=0.33),
}
DECODERS = {"mst": best_trees, "projective": best_projective_trees}
PREDICTED_TAGS_SHARE = 0.75  # with tags=transfer, this share of the parents' sentences lose their gold tags
UNSPECIFIED_RELATION = "dep"


class ParserInfo(NamedTuple):
    """What a parser has learned apart from tensors. The fields are keys in its model file."""

    shape: ParserShape
    widths: list[int]  # the numbers of features that the embeddings give a word and its cluster
    relations: list[str]  # in the order of the network's outputs
    parents: list[str]  # each one's language code, or else the name of its file
    embeddings: str  # the method or folder that was used; never "auto"
    letters: str | None = None  # characters that are letters in the language, if any were named


class Parser(Downstream):
    """A biaffine dependency parser (Dozat and Manning 2017) that learns from other languages' treebanks.

    Its keyword arguments are the settings below, and `tags`, `tagger`, `size`, `steps` and `seed`.

    Attributes:
        info: The relations, the parents and the kind of embeddings, once it is fitted or loaded.
    """

    name = "parser"
    schedules: ClassVar = {
        "small": StepSchedule(steps=2000, batches_per_step=2, tokens_per_batch=300, learning_rate=6e-3),
        "paper": StepSchedule(steps=50_000, batches_per_step=4, tokens_per_batch=1250, learning_rate=2e-3),
    }

    parents: str | Path | Sequence[str | Path] = setting(
        "default",
        "The languages of ud, and the treebanks, to learn from; by default en, de, fr, es, it, pt and sv",
    )
    embeddings: str | Path = setting(
        "auto", "guo, muse, none or a folder of aligned .vec files; auto is guo if there is parallel text"
    )
    parallel: Sequence[str | Path] | None = setting(None, "For guo: [ENGLISH,TRANSLATION], a sentence a line")
    decoder: str = setting(
        "mst",
        "How the best tree is found; a projective one has no crossing arcs",
        choices=DECODERS,
        needs_training=False,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.parents or not all(as_list(self.parents)):
            raise UserError("parents: is empty; give languages or treebanks, as in [default,my.conllu]")
        if self.parallel is not None and (len(self.parallel) != 2 or self.embeddings not in ("auto", "guo")):
            raise UserError("parallel: is for embeddings=guo, and takes two files: [ENGLISH,TRANSLATION]")

    def _restore_info(self, fields: dict[str, Any]) -> None:
        self.info: ParserInfo = ParserInfo(**fields)._replace(shape=ParserShape(*fields["shape"]))

    def _new_network(self) -> BiaffineNetwork:
        return BiaffineNetwork(self.info.shape, [*self.info.widths, len(TAGS)], len(self.info.relations))

    @property
    def parent_langs(self) -> list[str]:
        """The languages whose trees it has learned from: each one's code, or else the name of its file."""
        self.check_trained()
        return self.info.parents

    @property
    def training_tag_source(self) -> str:
        """The kind of tags that training sees. As in the paper, they are gold ones for a cipher."""
        return "gold" if self.tags == "cipher_avg" else self.tags

    def plan(self, text: Corpus, lang: str | None) -> tuple[list[LanguageData], str]:
        """Read the parents, and raise any `UserError` that `fit` would raise for this text and language.

        Returns:
            The text's language followed by the parents, and the method for their embeddings.
        """
        self._stored_tagger()  # which refuses a bad one
        parents = read_parent_treebanks(as_list(self.parents), text, lang)
        for parent in parents:
            read_treebank(parent.text)
            if self.tags != "none":
                parent.text.gold()
        languages = [LanguageData(lang, text, as_list(self.parallel) or public_parallel(lang)), *parents]
        return languages, choose_embeddings("guo" if self.parallel else str(self.embeddings), languages)

    def fit(
        self,
        text: TextSource,
        lang: str | None = None,
        device: str = "auto",
        snapshot: str | Path | None = None,
    ) -> Self:
        """Learn from the parents' trees to parse the language of a text.

        Args:
            text: What `read_corpus` takes. Only its words are used, for their vectors and for the tagger.
            lang: The language's code. It finds parallel text or vectors, and is left out of the parents.
            device: Where to train: "cpu", "cuda" or "auto".
            snapshot: A .safetensors file for the state of training, from which an interrupted `fit` goes on.

        Returns:
            The model itself.
        """
        check_device(device)
        self.trained_on = ""
        corpus = read_corpus(text, letters=self.letters)
        languages, method = self.plan(corpus, lang)
        parents = [language.text for language in languages[1:]]
        names = [language.name for language in languages[1:]]
        log.info(f"model {self.name}, embeddings={method}, learning from the trees of {first_few(names, 30)}")
        shape = SHAPES[self.size]
        vectors, widths = multilingual_vectors(method, languages, (shape.word_width, shape.cluster_width))
        self.vectors = vectors[0].shallow_copy()
        self._fit_tagger(corpus, lang, device)
        trees = ParsedText.join(list(map(read_treebank, parents)))
        relations = sorted({*trees.relations, UNSPECIFIED_RELATION} - {ROOT_RELATION, "_"})
        self.info = ParserInfo(shape, list(widths), relations, names, method, corpus.letters)
        where = self._start_training(device)
        tags = list(threaded_map(lambda parent: self._training_tags(parent, lang, device), parents))
        inputs = ParserInputs(parents, vectors[1:], tags, where)
        pieces = piece_starts(trees.corpus.starts)
        heads, labels = torch.tensor(np.stack(arcs_in_pieces(trees, pieces, relations)), device=where)

        def loss(batch: Tensor, random: Generator) -> Tensor:
            roles = self.network(inputs.features(batch), random)
            return self.network.loss(roles, heads[batch], labels[batch])

        train_network(self.network, loss, pieces, self.schedule, self.seed, snapshot=snapshot)
        self.trained_on = f"{len(trees):,} trees of {first_few(names, 30)}"
        return self.to(self._device_marker.device)

    def fit_like(self, other: Self, text: TextSource, lang: str | None = None, device: str = "auto") -> Self:
        """Like `fit`, but copy the network of `other` and fit only the part-of-speech tagger.

        `other` must be fitted on the same text, with the same `training_tag_source` and network settings.
        """
        self.take_weights(other)
        self._fit_tagger(read_corpus(text), lang, device)
        self.trained_on = other.trained_on
        return self.to(self._device_marker.device)

    def _training_tags(self, parent: Corpus, lang: str | None, device: str) -> TokenTags:
        """The tags that the network sees in a parent's sentences.

        With `tags=transfer`, most sentences get that tagger's predictions, from networks that have not seen
        `lang`. The parser thus learns what its errors look like, and how far to trust its confidence.
        """
        if self.tags == "none":
            return punctuation_tags(parent)
        if self.tags != "transfer":
            return TokenTags.certain(parent.gold())
        predicted = fitted_tagger(parent, lang, None, device).tag(parent)
        draws = np.random.default_rng(self.seed).random(len(parent))
        is_predicted = (draws < PREDICTED_TAGS_SHARE).repeat(np.diff(parent.starts))
        tags = np.where(is_predicted, predicted.tags, parent.gold())
        return TokenTags(tags, np.where(is_predicted, predicted.confidences, 1))

    def parse(self, text: TextSource, keep_tags: bool = True, device: str = "auto") -> ParsedText:
        """Tag a text, and give each of its sentences a dependency tree.

        Args:
            text: What `read_corpus` takes.
            keep_tags: Whether any part-of-speech tags that the text has are used instead of the tagger's.
            device: Where to compute: "cpu", "cuda" or "auto". The model itself stays where it is.

        Returns:
            The text with a tag, a head and a relation for each token. Each sentence has one root.
        """
        self.check_trained()
        corpus = read_corpus(text, letters=self.letters)
        tags = self._tags_of(corpus, keep_tags)
        where = self._device_for(device, len(corpus.tokens))
        network = self._network_on(where)
        input_tags = punctuation_tags(corpus) if self.tags == "none" else tags
        inputs = ParserInputs([corpus], [self.vectors], [input_tags], where)

        def best_arcs(batch: Tensor) -> Tensor:
            roles = network(inputs.features(batch))
            heads = DECODERS[self.decoder](network.arc_scores(roles).log_softmax(2))
            return torch.stack([heads, network.label_scores(roles, heads).argmax(2)])

        pieces = piece_starts(corpus.starts)
        heads, labels = np.empty((2, len(corpus.tokens)), np.int32)
        for batch, arcs in predict_batches(best_arcs, pieces, where):
            heads[batch], labels[batch] = arcs
        relations = np.array(self.info.relations, object)[labels]
        return ParsedText(corpus, tags.tags, *join_pieces(heads, relations, pieces, corpus.starts))

    def forward(self, text: TextSource) -> ParsedText:
        """The same as `parse`."""
        return self.parse(text)

    def score(self, text: ParsedText | TextSource, device: str = "auto") -> dict[str, float]:
        """Parse a treebank, and compare with its trees. Its tags are used only with `tags="gold"`.

        Args:
            text: What `read_treebank` takes.
            device: As for `parse`.

        Returns:
            "uas", the share of words with the right head, and "las", with the right relation as well.
        """
        gold = read_treebank(text)
        self.check_can_score(gold)
        return self.parse(gold.corpus, self.tags == "gold", device).score(gold)

    def check_can_score(self, gold: ParsedText) -> None:
        """Raise the `UserError` that `score` would raise if the treebank lacks tags that it needs."""
        if self.tags == "gold":
            gold.corpus.gold()
