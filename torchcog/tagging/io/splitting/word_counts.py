"""How often each word occurs in a text's first lines, which helps to judge abbreviations and hyphens."""

from collections import Counter
from functools import cached_property

import regex

WORD = regex.compile(r"\w+(?:[-‐‑'’]\w+)*")
CAPITALISED_WITHIN_SENTENCE = regex.compile(r"\p{Lu}(?<=[\w,]\s.)\w*")


class SampleCounts:
    """Counts in `text`. Each is made when it is first needed, since most short texts need none."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def chunks(self) -> Counter[str]:
        """The count of each stretch between two spaces, with its punctuation."""
        return Counter(self.text.split())

    @cached_property
    def words(self) -> Counter[str]:
        """The count of each word, without the punctuation around it."""
        words = Counter[str]()
        for chunk, count in self.chunks.items():
            for word in [chunk] if chunk.isalpha() else WORD.findall(chunk):
                words[word] += count
        return words

    @cached_property
    def names(self) -> Counter[str]:
        """How often each word has a capital although it does not begin its sentence."""
        return Counter(CAPITALISED_WITHIN_SENTENCE.findall(self.text))
