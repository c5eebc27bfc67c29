"""How often a sample of a text has each word, as evidence for abbreviations and broken words."""

from collections import Counter
from functools import cached_property

import regex

WORD = regex.compile(r"\w+(?:[-‐‑'’]\w+)*")
CAPITALISED_WITHIN_SENTENCE = regex.compile(r"\p{Lu}(?<=[\w,]\s.)\w*")


class Vocabulary:
    """Each count is made when it is first needed, since most short texts need none."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def chunks(self) -> Counter[str]:
        """The stretches between spaces, with their punctuation."""
        return Counter(self.text.split())

    @cached_property
    def words(self) -> Counter[str]:
        words = Counter[str]()
        for chunk, count in self.chunks.items():
            for word in [chunk] if chunk.isalpha() else WORD.findall(chunk):
                words[word] += count
        return words

    @cached_property
    def names(self) -> Counter[str]:
        """The words that have a capital within a sentence."""
        return Counter(CAPITALISED_WITHIN_SENTENCE.findall(self.text))
