"""Data augmentation: excerpts of a parent's text, changed to resemble languages of other types."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from torchcog.core.numbering import number
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAG_NUMBERS


class Variant(NamedTuple):
    """How to make one training text from a parent's."""

    n_tokens: int
    caseless: float = 0.0  # the probability that it loses all capitals
    is_mirrored: bool = False  # whether its words are in reverse order
    is_agglutinated: bool = False  # whether some function words are dropped or become affixes
    is_changed: bool = True  # if not, it is a plain excerpt whatever the fields above say


ORDINARY_VARIANTS = (
    Variant(60_000),
    Variant(30_000, caseless=1.0),
    Variant(15_000),
    Variant(5_000, caseless=0.3),
    Variant(1_200, caseless=0.3),
    Variant(30_000, caseless=0.5, is_mirrored=True),
    Variant(40_000, caseless=0.4, is_agglutinated=True),
    Variant(20_000, caseless=0.4, is_agglutinated=True),
    Variant(30_000, caseless=0.4, is_mirrored=True, is_agglutinated=True),
)
SHORT_VARIANTS = tuple(
    Variant(int(n_tokens), caseless=0.3, is_mirrored=index % 5 == 1, is_agglutinated=index % 3 == 2)
    for index, n_tokens in enumerate(np.geomspace(20, 2_000, 30).round())
)
CAPITAL_NOUNS = 0.12  # the probability that a variant with capitals gives one to every noun, as German does
NO_PUNCTUATION = 0.06  # the probability that a variant loses its punctuation
# The probability that an agglutinated variant drops or attaches words of each tag.
FUNCTION_TAGS = {"DET": 0.8, "ADP": 0.5, "AUX": 0.5, "PRON": 0.5, "PART": 0.5, "CCONJ": 0.5, "SCONJ": 0.5}
HOST_TAGS = [TAG_NUMBERS[tag] for tag in ("NOUN", "PROPN", "VERB", "ADJ", "PRON")]  # that take the affixes
KEPT, PREFIX, SUFFIX, DROPPED = range(4)


def variants_of(corpus: Corpus, variants: Sequence[Variant], random: Generator) -> Iterator[Corpus]:
    """A tagged text for each of the `variants`, unless it is left with no tokens."""
    for variant in variants:
        text = _excerpt(corpus, variant.n_tokens, random)
        if not variant.is_changed:
            yield text
            continue
        words = np.array(text.words, object)[text.tokens]
        tags = text.tags
        sentences = np.arange(len(text)).repeat(np.diff(text.starts))
        if variant.is_mirrored:
            words = words[::-1]
            tags = tags[::-1]
            sentences = sentences[-1] - sentences[::-1]
        if random.random() < variant.caseless:
            words = np.array([word.lower() for word in words], object)
        elif random.random() < CAPITAL_NOUNS:
            is_noun = tags == TAG_NUMBERS["NOUN"]
            words[is_noun] = [word.capitalize() for word in words[is_noun]]
        is_kept = np.ones(len(words), bool)
        if variant.is_agglutinated:
            is_kept = _agglutinate(words, tags, sentences, random)
        if random.random() < NO_PUNCTUATION:
            is_kept &= tags != TAG_NUMBERS["PUNCT"]
        if is_kept.any():
            vocabulary, tokens = number(words[is_kept].tolist())
            starts = np.unique(np.append(0, np.bincount(sentences[is_kept]).cumsum()))
            yield Corpus(vocabulary, tokens.astype(np.int32), starts, tags[is_kept])


def _excerpt(corpus: Corpus, n_tokens: int, random: Generator) -> Corpus:
    """A run of whole sentences with about `n_tokens` tokens, from a random place."""
    first = corpus.starts.searchsorted(random.integers(max(1, len(corpus.tokens) - n_tokens)), "right") - 1
    stop = corpus.starts.searchsorted(corpus.starts[first] + n_tokens)
    return corpus.part(int(first), min(len(corpus), stop))


def _agglutinate(words: ndarray, tags: ndarray, sentences: ndarray, random: Generator) -> ndarray:
    """Drop some common function words, or attach them to a word beside them, which changes `words`.

    The three arrays hold the spelling, the tag and the sentence of each token. Returns whether each stays.
    """
    fates = np.full(len(words), KEPT)
    for tag, probability in FUNCTION_TAGS.items():
        tokens = np.flatnonzero(tags == TAG_NUMBERS[tag])
        if len(tokens) and random.random() < probability:
            types = number([word.lower() for word in words[tokens]])[1]
            is_common = np.bincount(types) > len(words) / 3000
            is_chosen = is_common & (random.random(len(is_common)) < random.uniform(0.5, 1))
            fates[tokens[is_chosen[types]]] = random.choice([PREFIX, SUFFIX, DROPPED, DROPPED])
    is_host = np.append((fates == KEPT) & np.isin(tags, HOST_TAGS), False)  # the last serves past both ends
    for token in np.flatnonzero((fates == PREFIX) | (fates == SUFFIX)).tolist():
        hosts = [i for i in (token + 1, token - 1) if is_host[i] and sentences[i] == sentences[token]]
        if hosts:
            affix = words[token].lower()[:3]
            host = words[hosts[0]]
            prefixed = (affix + host).capitalize() if host[0].isupper() else affix + host
            words[hosts[0]] = prefixed if fates[token] == PREFIX else host + affix
    return fates == KEPT
