"""`transfer`: tags by what parts of speech look like in the parents, whatever the language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array

from torchcog.core.checkpoint import part_of
from torchcog.core.device import choose_device
from torchcog.core.errors import UserError, check_choice, check_integer, check_number
from torchcog.core.outputs import check_output
from torchcog.core.progress import log, some_of
from torchcog.dp import HMM
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.datasets import Text, as_corpus
from torchcog.tagging.grounders.parents import files_of_corpus, shipped_counts
from torchcog.tagging.grounders.rules import possible_tags
from torchcog.tagging.languages import family_of, iso_code
from torchcog.tagging.models.clusters import State
from torchcog.tagging.models.tagger import Tagger, decode
from torchcog.tagging.tagged import TaggedText
from torchcog.tagging.tags import TAGS
from torchcog.tagging.transfer import parents
from torchcog.tagging.transfer.features import PARTS
from torchcog.tagging.transfer.hints import read_hints, worth_asking, write_questions
from torchcog.tagging.transfer.lexicon import N_CLUSTERS, Lexicon
from torchcog.tagging.transfer.network import Member, from_tensors, guess_tags, to_tensors
from torchcog.tagging.transfer.training import fit_members
from torchcog.tagging.word_clusters import WordClusters

MIN_CHANCE = 1e-3  # a word's less likely tags are not kept
CPU_WORDS_PER_SECOND = 500_000  # per thread and member, for choosing a device


@dataclass(eq=False, repr=False, kw_only=True)
class Transfer(Tagger):
    """Keeps the chance of each tag for each word of its text, in `word_tags`."""

    name = "transfer"
    scoring_settings = ("context",)

    clusterer: str = "exchange"
    clusters: int = N_CLUSTERS
    hints: Any = None  # a path, or a dictionary from words to tags
    weights: Any = None  # a run whose networks to take
    unseen: str = "language"
    context: float = 0.5
    members: int = 4
    steps: int = parents.STEPS
    without: Sequence[str] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in ("hints", "weights"):
            if isinstance(getattr(self, key), PathLike):
                setattr(self, key, str(getattr(self, key)))
        if not isinstance(self.hints, str | Mapping | None):
            raise UserError(f"hints={self.hints}: give a file with a word and its tag on each line")
        check_choice("unseen", self.unseen, ("language", "family"))
        check_number("context", self.context, 0, 1)
        check_integer("members", self.members, 1, 100)
        check_integer("steps", self.steps, 1)
        self.without = list(map(str, np.atleast_1d(np.array(self.without, object))))
        for part in self.without:
            check_choice("without", part, PARTS)
        if self.weights is not None and self._refits():
            raise UserError("weights: they are already fitted; leave out parents, unseen and without")
        self.own_members: list[Member] = []  # if it has fitted any

    def _refits(self) -> bool:
        return self.parents_given() != ["default"] or self.unseen == "family" or bool(self.without)

    def check_can_learn(self, corpus: Corpus, lang: str | None) -> None:
        if not self.trained_on:
            read_hints(self.hints or {})
            self._parents_to_fit(corpus, lang) if self._refits() else self._stored_members(lang)

    def learn(self, corpus: Corpus, lang: str | None, device: str) -> None:
        hints, members = read_hints(self.hints or {}), self._members(corpus, lang)
        lexicon = Lexicon.of(corpus, self.clusterer, self.clusters, self.rare, self.seed, as_typed=hints)
        self.word_clusters, bigrams = lexicon.word_clusters, lexicon.bigrams
        cpu_seconds = len(lexicon) * len(members) / CPU_WORDS_PER_SECOND / torch.get_num_threads()
        chances = guess_tags(
            lexicon, members, self._allowed(hints), self.without, choose_device(device, cpu_seconds)
        )
        chances[chances < MIN_CHANCE] = 0
        with_boundary = np.pad(chances / chances.sum(1, keepdims=True), (0, 1)).astype(float)
        with_boundary[-1, -1] = 1
        between = np.einsum("wa,wb->ab", with_boundary, bigrams.table @ with_boundary)
        self.word_tags = WordClusters(
            bigrams.words, bigrams.counts, csr_array(with_boundary[:-1, :-1], dtype=np.float32), between
        )
        self.parent_langs = {name: name for member in members for name in member.parents}

    def _members(self, corpus: Corpus, lang: str | None) -> list[Member]:
        if not self._refits():
            members = self._stored_members(lang)
            weights = "shipped weights" if self.weights is None else f"weights from {self.weights}"
            log.info(f"model {self.name}, {weights}{f' that have not seen {lang}' if lang else ''}")
            return members
        names = self._parents_to_fit(corpus, lang)
        log.info(f"model {self.name}, learning from the tags of {some_of(names, 30)}")
        fit = _public_members if all(name in shipped_counts() for name in names) else _new_members
        members = fit(tuple(names), self.members, self.steps, tuple(self.without), self.seed)
        self.own_members = [] if self.without else members  # those that lack a part serve no other run
        return members

    def _stored_members(self, lang: str | None) -> list[Member]:
        members = parents.load_members(parents.SHIPPED if self.weights is None else self.weights)
        kept = [
            member for member in members if not lang or iso_code(lang) not in map(iso_code, member.parents)
        ]
        if not kept:
            raise UserError(
                f"{self.weights}: has learned from the tags of {lang}; leave out lang= to use it anyway"
            )
        return kept

    def _parents_to_fit(self, corpus: Corpus, lang: str | None) -> list[str]:
        """Those that would show none of the text's own tags, nor with `unseen=family` its relatives'."""
        if self.unseen == "family" and not (lang and family_of(lang)):
            raise UserError(
                f"unseen=family: the family of lang={lang or ''} is not known; list the parents instead"
            )

        def is_own(name: str) -> bool:
            other = parents.language_of_parent(name)
            is_kin = lang and (
                iso_code(other) == iso_code(lang)
                or (self.unseen == "family" and family_of(other) == family_of(lang))
            )
            return bool(is_kin or files_of_corpus(parents.read_parent(name)) & files_of_corpus(corpus))

        names = [name for name in parents.parent_names(self.parents_given()) if not is_own(name)]
        if not names:
            raise UserError(
                f"parents={self.parents}: is the text's own language, whose tags are not used; name another"
            )
        for name in names:
            parents.read_parent(name).gold()
        return names

    def _allowed(self, hints: dict[str, set[int]]) -> np.ndarray:
        """[word, tag] A hint for "will" also holds for "Will" at a sentence's start, but not the reverse."""
        words, found = self.word_clusters.words, self.word_clusters.places_of(list(hints))
        places = [
            x if words[x].islower() == word.islower() else -1 for word, x in zip(hints, found, strict=True)
        ]
        allowed = np.zeros((len(self.word_clusters.words) + 1, len(TAGS)), bool)
        for place, tags in zip(places, hints.values(), strict=True):
            allowed[place, list(tags)] = True
        if absent := [word for word, place in zip(hints, places, strict=True) if place < 0]:
            log.warning(f"{len(absent)} word(s) with a hint are not in the text: {some_of(absent)}")
        if self.hints is not None:
            log.info(f"hints for {len(hints) - len(absent)} word(s)")
        return np.where(
            allowed[:-1].any(1, keepdims=True), allowed[:-1], possible_tags(self.word_clusters.words)
        )

    def tag(self, text: Text) -> TaggedText:
        """Each word's own chances, weighed by how tags follow each other, to the power of `context`."""
        corpus = as_corpus(text)
        clusters, between = self.assign(corpus), self.word_tags.between + 1
        ratios = torch.from_numpy(
            (between * between.sum() / np.outer(between.sum(1), between.sum(0))) ** self.context
        ).float()
        emissions = self.word_tags.membership_of(corpus.words).toarray()
        if len(unknown := np.flatnonzero(np.array(self.word_tags.places_of(corpus.words)) < 0)):
            emissions[unknown] = (emissions[unknown] + MIN_CHANCE) * possible_tags(
                [corpus.words[x] for x in unknown]
            )
        model = HMM(ratios[-1, :-1], ratios[:-1, :-1], ratios[:-1, -1], torch.from_numpy(emissions))
        return TaggedText(corpus, *decode(model, corpus, corpus.tokens), clusters)

    def questions(self, n_words: int = 200) -> list[str]:
        """The words most worth asking a speaker about."""
        self.check_trained()
        return [self.word_tags.words[word] for word in worth_asking(self.word_tags)[:n_words]]

    def write_questions(self, path: str | Path, text: Text, n_words: int = 200) -> None:
        """As a file of hints to fill in, with examples from `text`."""
        corpus, path = as_corpus(text), Path(path).expanduser()
        check_output(path, [self.hints] if isinstance(self.hints, str) else [])
        write_questions(self.word_tags, self.word_tags.places_of(self.questions(n_words)), corpus, path)

    def state(self) -> State:
        tensors, facts = super().state()
        tensors |= {
            f"tags.{name}": x
            for name, x in self.word_tags.to_tensors().items()
            if name not in ("words", "word_counts")
        }
        facts |= {
            "tags": TAGS,
            "parents": list(self.parent_langs),
            "members": [x.parents for x in self.own_members],
        }
        return tensors | (to_tensors(self.own_members) if self.own_members else {}), facts

    def restore(self, tensors: dict[str, torch.Tensor], facts: dict[str, Any]) -> None:
        super().restore(tensors, facts)
        self.word_tags = WordClusters.from_tensors(tensors | part_of(tensors, "tags"))
        self.parent_langs, self.own_members = (
            {name: name for name in facts["parents"]},
            from_tensors(tensors, facts["members"]),
        )


def _new_members(
    names: tuple[str, ...], n_members: int, steps: int, without: tuple[str, ...], seed: int
) -> list[Member]:
    lessons = parents.lessons_for(names, seed, "variants" not in without)
    members = fit_members(lessons, [list(names)] * n_members, steps, without, seed)
    return [member._replace(parents=list(map(parents.language_of_parent, names))) for member in members]


_public_members = lru_cache(16)(_new_members)  # the languages of a family share theirs
