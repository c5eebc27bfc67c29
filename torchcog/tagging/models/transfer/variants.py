"""Texts that are cut from a parent's, and changed into languages of other types."""

from collections.abc import Iterator, Sequence

import numpy as np

from torchcog.core.numbering import number
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAG_NUMBERS

# Each variant's tokens, its chance of having no capitals, and whether it is mirrored and agglutinated.
Variant = tuple[int, float, bool, bool]
VARIANTS = (
    *[(60_000, 0.0, False, False), (30_000, 1.0, False, False), (15_000, 0.0, False, False)],
    *[(5_000, 0.3, False, False), (1_200, 0.3, False, False), (30_000, 0.5, True, False)],
    *[(40_000, 0.4, False, True), (20_000, 0.4, False, True), (30_000, 0.4, True, True)],
)
SHORT_VARIANTS = tuple(
    (int(n_tokens), 0.3, index % 5 == 1, index % 3 == 2)
    for index, n_tokens in enumerate(np.geomspace(20, 2_000, 30).round())
)
FUNCTION_TAGS = {"DET": 0.8} | dict.fromkeys(
    ("ADP", "AUX", "PRON", "PART", "CCONJ", "SCONJ"), 0.5
)  # chance of going
HOST_TAGS = [TAG_NUMBERS[tag] for tag in ("NOUN", "PROPN", "VERB", "ADJ", "PRON")]
KEPT, PREFIX, SUFFIX, DROPPED = range(4)
CAPITAL_NOUNS, NO_PUNCTUATION = 0.06, 0.06  # shares of the variants


def variants_of(
    corpus: Corpus, random: np.random.Generator, changed: bool = True, variants: Sequence[Variant] = VARIANTS
) -> Iterator[Corpus]:
    for n_tokens, caseless, is_mirrored, is_agglutinated in variants:
        text = _excerpt(corpus, n_tokens, random)
        if not changed:
            yield text
            continue
        words, tags = np.array(text.words, object)[text.tokens], text.tags
        sentences = np.arange(len(text)).repeat(np.diff(text.starts))
        if is_mirrored:
            words, tags, sentences = words[::-1], tags[::-1], sentences[-1] - sentences[::-1]
        if random.random() < caseless:
            words = np.array([word.lower() for word in words], object)
        elif random.random() < 2 * CAPITAL_NOUNS:
            words = np.where(
                tags == TAG_NUMBERS["NOUN"], np.array([x.capitalize() for x in words], object), words
            )
        kept = _agglutinate(words, tags, sentences, random) if is_agglutinated else np.ones(len(words), bool)
        if random.random() < NO_PUNCTUATION:
            kept &= tags != TAG_NUMBERS["PUNCT"]
        if kept.any():
            vocabulary, tokens = number(words[kept].tolist())
            starts = np.unique(np.append(0, np.bincount(sentences[kept]).cumsum()))
            yield Corpus(vocabulary, tokens.astype(np.int32), starts, tags[kept])


def _excerpt(corpus: Corpus, n_tokens: int, random: np.random.Generator) -> Corpus:
    first = corpus.starts.searchsorted(random.integers(max(1, len(corpus.tokens) - n_tokens)), "right") - 1
    return corpus.part(
        int(first), min(len(corpus), corpus.starts.searchsorted(corpus.starts[first] + n_tokens))
    )


def _agglutinate(
    words: np.ndarray, tags: np.ndarray, sentences: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Drop common function words, or make them affixes of `words`. Returns which tokens stay."""
    fates = np.full(len(words), KEPT)
    for tag, chance in FUNCTION_TAGS.items():
        tokens = np.flatnonzero(tags == TAG_NUMBERS[tag])
        if len(tokens) and random.random() < chance:
            own = number([word.lower() for word in words[tokens]])[1]
            goes = (np.bincount(own) > len(words) / 3000) & (
                random.random(own.max() + 1) < random.uniform(0.5, 1)
            )
            fates[tokens[goes[own]]] = random.choice([PREFIX, SUFFIX, DROPPED, DROPPED])
    is_host = np.append((fates == KEPT) & np.isin(tags, HOST_TAGS), False)  # for the ends, on both sides
    for token in np.flatnonzero((fates == PREFIX) | (fates == SUFFIX)).tolist():
        hosts = [
            host for host in (token + 1, token - 1) if is_host[host] and sentences[host] == sentences[token]
        ]
        if hosts:
            affix, word = words[token].lower()[:3], words[hosts[0]]
            prefixed = (affix + word).capitalize() if word[0].isupper() else affix + word
            words[hosts[0]] = prefixed if fates[token] == PREFIX else word + affix
    return fates == KEPT
