"""The accuracy of `transfer`: by the size of the text, with hints, and without each of its parts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import torch

from torchcog import TAGS, Corpus, Transfer
from torchcog.core.threads import threaded_map
from torchcog.data.registry import registry_files
from torchcog.tagging.data.tags import UNTAGGED
from torchcog.tagging.io.datasets import read_parts
from torchcog.tagging.models.parents import expand_parents
from torchcog.tagging.models.rules import possible_tags
from torchcog.tagging.models.transfer.parents import parent_folds, texts_of_parents
from torchcog.tagging.models.transfer.text_statistics import TextStatistics
from torchcog.tagging.models.transfer.training import ABLATIONS, ORDINARY_TEXTS, count_word_tags, fit_members

SIZES = (5_000, 10_000, 20_000, 40_000, 80_000)
N_HINTS = (0, 50, 200)
N_FOLDS = 3
SHORT_SIZES = (75, 300, 1000)
N_EXCERPTS = 5


class Language:
    """A language of `ud`: all its `text`, which starts with the `eval` file, the part that is `scored`."""

    def __init__(self, code: str) -> None:
        files = zip(registry_files(f"ud/{code}"), read_parts(f"ud/{code}"), strict=True)
        parts = [part for _, part in sorted(files, key=lambda file: file[0].role != "eval")]
        self.code = code
        self.text = Corpus.join(parts)
        self.scored = parts[0]

    def first(self, n_tokens: int) -> Corpus:
        return self.text.part(0, min(len(self.text), self.text.starts.searchsorted(n_tokens)))

    def accuracy(self, tagger: Transfer, scored: Corpus | None = None) -> float:
        return 100 * tagger.score(scored or self.scored)["accuracy"]


def by_size(language: Language) -> list[float]:
    """The accuracy on the start of the text, after learning from each of the `SIZES`."""
    taggers = (Transfer().fit(language.first(size), language.code) for size in SIZES)
    return [language.accuracy(tagger, language.first(SIZES[0])) for tagger in taggers]


def excerpts(text: Corpus, n_tokens: int) -> Iterator[Corpus]:
    """Runs of whole sentences with at least this many tokens."""
    first = 0
    while (stop := int(text.starts.searchsorted(text.starts[first] + n_tokens))) <= len(text):
        yield text.part(first, stop)
        first = stop


def by_short_size(language: Language) -> list[float]:
    """The mean accuracy on excerpts of each short size, each tagged alone; NaN if the text has none."""
    means = []
    for size in SHORT_SIZES:
        texts = islice(excerpts(language.scored, size), N_EXCERPTS)
        scores = [language.accuracy(Transfer().fit(text, language.code), text) for text in texts]
        means.append(np.mean(scores or [np.nan]))
    return means


def by_hints(language: Language) -> list[float]:
    """The accuracy with each of `N_HINTS`, and then with none and context=0.

    A speaker is imitated by each word's commonest gold tag.
    """
    text = language.text
    tagger = Transfer().fit(text, language.code)
    word_tags = tagger.word_tags
    words = np.array(word_tags.indices_of(text.words))[text.tokens]
    is_tagged = text.tags != UNTAGGED
    counts = np.zeros((len(word_tags.words), len(TAGS)))
    np.add.at(counts, (words[is_tagged], text.tags[is_tagged]), 1)
    answers = dict(zip(word_tags.words, counts.argmax(1), strict=True))
    taggers = [tagger]
    for n_hints in N_HINTS[1:]:
        hints = {word: TAGS[answers[word]] for word in tagger.questions(n_hints)}
        taggers.append(Transfer(hints=hints).fit(text, language.code))
    return list(map(language.accuracy, [*taggers, tagger.changed(context=0)]))


def print_ablations(languages: list[Language]) -> None:
    """Print the accuracy without each part of the model.

    Three networks, each without a third of the parents, give each word its likeliest tag.
    """
    names = expand_parents(["default"])
    measured = list(threaded_map(lambda language: TextStatistics.of(language.text), languages))
    for without in [(), *((part,) for part in ABLATIONS)]:
        recipe = ORDINARY_TEXTS.ablated(without)
        members = fit_members(texts_of_parents(names, recipe), parent_folds(names, N_FOLDS), recipe)
        scores = []
        for language, statistics in zip(languages, measured, strict=True):
            allowed = possible_tags(statistics.bigrams.words)
            unseen = members.without_language(language.code)
            guesses = unseen.guess_tags(statistics, allowed, without, torch.device("cpu")).argmax(1)
            text = language.text
            is_scored = np.arange(len(text.tags)) < len(language.scored.tags)
            gold = count_word_tags(statistics, replace(text, tags=np.where(is_scored, text.tags, UNTAGGED)))
            scores.append(100 * gold[np.arange(len(gold)), guesses].sum() / gold.sum())
        print(f"  without {' '.join(without) or 'nothing':12}{np.mean(scores):5.1f}", flush=True)


def run() -> None:
    languages = list(
        map(Language, dict.fromkeys(source.name.split("/")[1] for source in registry_files("ud")))
    )
    large = [language for language in languages if len(language.text.tokens) >= SIZES[-1]]
    print(
        f"\nAccuracy on the first {SIZES[0]:,} tokens of", *(x.code for x in large), "with", *SIZES, "tokens"
    )
    print(" ", *np.mean(list(threaded_map(by_size, large)), 0).round(1), flush=True)
    print("Mean of all languages on excerpts of", *SHORT_SIZES, "tokens")
    print(" ", *np.nanmean(list(threaded_map(by_short_size, languages)), 0).round(1), flush=True)
    print("Mean of all languages with", *N_HINTS, "hints, and with none and context=0")
    print(" ", *np.mean(list(threaded_map(by_hints, languages)), 0).round(1), flush=True)
    print("Mean of all languages")
    print_ablations(languages)
