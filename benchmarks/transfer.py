"""The accuracy of `transfer`: by the size of the text, with hints, and without each of its parts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import torch

from torchcog import TAGS, Corpus, Transfer
from torchcog.core.threads import threaded_map
from torchcog.data.registry import members_of
from torchcog.tagging.data.tags import UNTAGGED
from torchcog.tagging.io.datasets import read_parts
from torchcog.tagging.models.rules import possible_tags
from torchcog.tagging.models.transfer import parents
from torchcog.tagging.models.transfer.features import PARTS
from torchcog.tagging.models.transfer.lexicon import Lexicon
from torchcog.tagging.models.transfer.network import guess_tags
from torchcog.tagging.models.transfer.training import fit_members, tag_counts

SIZES, N_HINTS, N_FOLDS = (5_000, 10_000, 20_000, 40_000, 80_000), (0, 50, 200), 3
SHORT_SIZES = (75, 300, 1000)
N_EXCERPTS = 5


class Language:
    """Its text with the `eval` file first."""

    def __init__(self, code: str) -> None:
        files = zip(members_of(f"ud/{code}"), read_parts(f"ud/{code}"), strict=True)
        self.code, parts = code, [part for _, part in sorted(files, key=lambda file: file[0].role != "eval")]
        self.text, self.scored = Corpus.join(parts), parts[0]

    def first(self, n_tokens: int) -> Corpus:
        return self.text.part(0, min(len(self.text), self.text.starts.searchsorted(n_tokens)))

    def accuracy(self, tagger: Transfer, scored: Corpus | None = None) -> float:
        return 100 * tagger.score(scored or self.scored)["accuracy"]


def by_size(language: Language) -> list[float]:
    taggers = (Transfer().fit(language.first(size), language.code) for size in SIZES)
    return [language.accuracy(tagger, language.first(SIZES[0])) for tagger in taggers]


def excerpts(text: Corpus, n_tokens: int) -> Iterator[Corpus]:
    """Runs of whole sentences with at least this many tokens."""
    first = 0
    while (stop := int(text.starts.searchsorted(text.starts[first] + n_tokens))) <= len(text):
        yield text.part(first, stop)
        first = stop


def by_short_size(language: Language) -> list[float]:
    """Each excerpt is tagged alone. NaN for a size that the language's text does not reach."""
    means = []
    for size in SHORT_SIZES:
        texts = islice(excerpts(language.scored, size), N_EXCERPTS)
        scores = [language.accuracy(Transfer().fit(text, language.code), text) for text in texts]
        means.append(np.mean(scores or [np.nan]))
    return means


def by_hints(language: Language) -> list[float]:
    """A speaker is imitated by each word's commonest gold tag."""
    tagger, text = Transfer().fit(language.text, language.code), language.text
    places = np.array(tagger.word_tags.places_of(text.words))[text.tokens]
    counts = np.zeros((len(tagger.word_tags.words), len(TAGS)))
    np.add.at(counts, (places[text.tags >= 0], text.tags[text.tags >= 0]), 1)
    answer_of = dict(zip(tagger.word_tags.words, counts.argmax(1), strict=True))
    hints = ({word: TAGS[answer_of[word]] for word in tagger.questions(n)} for n in N_HINTS[1:])
    helped = [Transfer(hints=own).fit(text, language.code) for own in hints]
    return [language.accuracy(x) for x in (tagger, *helped, tagger.changed(context=0))]


def by_parts(languages: list[Language]) -> None:
    """Three networks, each without a third of the parents, give each word its likeliest tag."""
    names = parents.parent_names(["default"])
    lexicons = list(threaded_map(lambda language: Lexicon.of(language.text), languages))
    for without in [(), *((part,) for part in PARTS)]:
        lessons = parents.lessons_for(names, 0, "variants" not in without)
        members = fit_members(lessons, parents.folds(names, N_FOLDS), parents.STEPS, without, 0)
        scores = []
        for language, lexicon in zip(languages, lexicons, strict=True):
            own = [member for member in members if language.code not in member.parents]
            chances = guess_tags(
                lexicon, own, possible_tags(lexicon.bigrams.words), without, torch.device("cpu")
            )
            is_scored = np.arange(len(language.text.tags)) < len(language.scored.tags)
            gold = tag_counts(
                lexicon, replace(language.text, tags=np.where(is_scored, language.text.tags, UNTAGGED))
            )
            scores.append(100 * gold[np.arange(len(gold)), chances.argmax(1)].sum() / gold.sum())
        print(f"  without {' '.join(without) or 'nothing':12}{np.mean(scores):5.1f}", flush=True)


def run() -> None:
    languages = list(map(Language, dict.fromkeys(source.name.split("/")[1] for source in members_of("ud"))))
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
    by_parts(languages)
