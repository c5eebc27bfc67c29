"""`parser`: learns from the treebanks of other languages, and sees no tree of the text's own."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch
from torch import Generator, Tensor

from torchcog.core.device import check_device
from torchcog.core.errors import UserError
from torchcog.core.progress import log, some_of
from torchcog.core.settings import as_list, setting
from torchcog.core.threads import threaded_map
from torchcog.downstream.embeddings.parallel import public_parallel
from torchcog.downstream.embeddings.spaces import Language, chosen_method, common_space
from torchcog.downstream.model import Downstream, Tags, fitted_tagger, predictions
from torchcog.downstream.parsing.inputs import punctuation_tags, token_inputs
from torchcog.downstream.parsing.network import BiaffineNetwork, Shape
from torchcog.downstream.parsing.parents import read_parents
from torchcog.downstream.parsing.parsed_text import ROOT, ParsedText
from torchcog.downstream.parsing.pieces import joined, pieces_of, targets
from torchcog.downstream.parsing.treebank import read_treebank
from torchcog.downstream.training import Schedule, train
from torchcog.dp import best_projective_trees, best_trees
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.io.datasets import Text, as_corpus

SHAPES = {
    "small": Shape(50, 32, 64, 96, 2, 96, 24, dropout=0.1, block_dropout=0.2),
    "paper": Shape(100, 50, 200, 400, 3, 500, 100, dropout=0.33, block_dropout=0.33),
}
DECODERS = {"mst": best_trees, "projective": best_projective_trees}
GUESSED_SHARE = 0.75  # with tags=transfer: of the parents' sentences, those that have its tags and not gold
UNSPECIFIED = "dep"


class Parser(Downstream):
    name = "parser"
    schedules: ClassVar[Mapping[str, Schedule]] = {
        "small": Schedule(steps=2000, shards=2, tokens=300, learning_rate=6e-3),
        "paper": Schedule(steps=50_000, shards=4, tokens=1250, learning_rate=2e-3),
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

    def new_network(self) -> BiaffineNetwork:
        widths = [*self.facts["widths"], len(TAGS)]
        return BiaffineNetwork(Shape(*self.facts["shape"]), widths, len(self.facts["relations"]))

    def plan(self, text: Corpus, lang: str | None) -> tuple[list[Language], str]:
        """The text's language and its parents, and the kind of embeddings. Raises what `fit` would."""
        self.check_tagger()
        parents = read_parents(as_list(self.parents), text, lang)
        for parent in parents:
            read_treebank(parent.text)
            if self.tags != "none":
                parent.text.gold()
        languages = [Language(lang, text, tuple(as_list(self.parallel)) or public_parallel(lang)), *parents]
        return languages, chosen_method("guo" if self.parallel else str(self.embeddings), languages)

    def fit(
        self, text: Text, lang: str | None = None, device: str = "auto", snapshot: str | Path | None = None
    ) -> Self:
        """Of `text`, only the words are used: for their vectors, and for the tagger."""
        check_device(device)
        self.trained_on = ""
        corpus = as_corpus(text, self.letters if self.tagger else None)
        shape = SHAPES[self.size]
        languages, method = self.plan(corpus, lang)
        parents, names = [x.text for x in languages[1:]], [x.code or x.text.source for x in languages[1:]]
        log.info(f"model {self.name}, embeddings={method}, learning from the trees of {some_of(names, 30)}")
        (self.vectors, *vectors), widths = common_space(
            method, languages, (shape.word_width, shape.cluster_width)
        )
        self.fit_tagger(corpus, lang, device)
        trees = ParsedText.join(list(map(read_treebank, parents)))
        relations = sorted({*trees.relations, UNSPECIFIED} - {ROOT, "_"})
        self.facts = {"parents": names, "embeddings": method, "relations": relations}
        self.facts |= {"shape": shape, "widths": widths, "letters": corpus.letters}
        chosen = self.start_network(device)

        tags = list(threaded_map(lambda parent: self._parent_tags(parent, lang, device), parents))
        inputs = token_inputs(parents, vectors, tags, chosen)
        pieces = pieces_of(trees.corpus.starts)
        heads, labels = (torch.tensor(x, device=chosen) for x in targets(trees, pieces, relations))

        def loss(batch: Tensor, random: Generator) -> Tensor:
            return self.network.loss(self.network(inputs(batch), random), heads[batch], labels[batch])

        train(self.network, loss, pieces, self.schedule, self.seed, snapshot=snapshot)
        self.trained_on = f"{len(trees):,} trees of {some_of(names, 30)}"
        return self

    def fit_like(self, other: Self, text: Text, lang: str | None = None, device: str = "auto") -> Self:
        """Take the network of a parser that was fitted alike and has the same `parents_tags`."""
        self.take_weights(other)
        self.fit_tagger(as_corpus(text), lang, device)
        self.trained_on = other.trained_on
        return self

    @property
    def parents_tags(self) -> str:
        """As in the paper, the network for a cipher's tags learns from gold ones."""
        return "gold" if self.tags == "cipher_avg" else self.tags

    def _parent_tags(self, parent: Corpus, lang: str | None, device: str) -> Tags:
        """With `transfer`, the network learns what its errors look like, and how far to trust it."""
        if self.tags != "transfer":
            return punctuation_tags(parent) if self.tags == "none" else Tags.sure(parent.gold())
        guessed = fitted_tagger(parent, lang, None, device).tag(parent)  # by networks that have not seen lang
        draws = np.random.default_rng(self.seed).random(len(parent))
        is_guessed = (draws < GUESSED_SHARE).repeat(np.diff(parent.starts))
        return Tags(
            np.where(is_guessed, guessed.tags, parent.gold()), np.where(is_guessed, guessed.confidences, 1)
        )

    def parse(self, text: Text, keep_tags: bool = True, device: str = "auto") -> ParsedText:
        """The text is tagged first. With `keep_tags`, any tags that it has are used instead."""
        self.check_trained()
        corpus = as_corpus(text, self.letters)
        tags, chosen = self.tags_of(corpus, keep_tags), self.move(device, len(corpus.tokens))
        seen = punctuation_tags(corpus) if self.tags == "none" else tags
        inputs = token_inputs([corpus], [self.vectors], [seen], chosen)

        def predict(batch: Tensor) -> Tensor:
            roles = self.network(inputs(batch))
            heads = DECODERS[self.decoder](self.network.arc_scores(roles).log_softmax(2))
            return torch.stack([heads, self.network.label_scores(roles, heads).argmax(2)])

        pieces = pieces_of(corpus.starts)
        heads, labels = np.empty((2, len(corpus.tokens)), np.int32)
        for tokens, found in predictions(predict, pieces, chosen):
            heads[tokens], labels[tokens] = found
        relations = np.array(self.facts["relations"], object)[labels]
        return ParsedText(corpus, tags.tags, *joined(heads, relations, pieces, corpus.starts))

    def forward(self, text: Text) -> ParsedText:
        return self.parse(text)

    def score(self, text: Text, device: str = "auto") -> dict[str, float]:
        """Against the text's own trees. Its tags are used only with tags=gold."""
        gold = read_treebank(text)
        self.check_can_score(gold)
        return self.parse(gold.corpus, self.tags == "gold", device).score(gold)

    def check_can_score(self, gold: ParsedText) -> None:
        if self.tags == "gold":
            gold.corpus.gold()
