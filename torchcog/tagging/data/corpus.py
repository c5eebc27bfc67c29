"""Text as numbered words, at five bytes a token."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise
from pathlib import Path
from typing import Self

import numpy as np
import torch

from torchcog.core.errors import UserError
from torchcog.core.numbering import number
from torchcog.dp import Sequences
from torchcog.tagging.data.tags import TAG_NUMBERS, UNTAGGED
from torchcog.tagging.io.document import Document
from torchcog.tagging.io.sentence import Sentence

# Whatever takes more than a few bytes a token is done on this many tokens at a time.
TOKENS_PER_BLOCK = 1 << 19


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    words: list[str]  # the distinct ones, as typed
    tokens: np.ndarray  # [token] each one's place in `words`
    starts: np.ndarray  # [sentence + 1]
    tags: np.ndarray  # [token] those that came with the text, as places in TAGS, or UNTAGGED
    documents: tuple[Document, ...] = ()
    tag_fault: str = ""  # about a tag that is not UD's; it matters only once the tags are used
    letters: str | None = None  # characters that are letters in its language, if any were named

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> Self:
        """From lists of words."""
        return cls._collect((_checked_sentence(*item) for item in enumerate(sentences, 1)), None)

    @classmethod
    def from_document(cls, document: Document) -> Self:
        return cls._collect(document.sentences(), document)

    @classmethod
    def _collect(cls, sentences: Iterable[Sentence], document: Document | None) -> Self:
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens, starts, tags, fault = array("i"), array("q", [0]), array("b"), ""
        for sentence in sentences:
            if not sentence.words:
                continue
            tokens.extend(map(numbers.__getitem__, sentence.words))
            starts.append(len(tokens))
            known = list(map(TAG_NUMBERS.get, sentence.tags))
            if None in known and document and not fault:
                index = known.index(None)
                line = sentence.line_number + (sentence.rows[index] if sentence.rows else 0)
                place = f"{document.path}, line {line}"
                fault = f"{place}: '{sentence.tags[index]}' is not a UD tag; use those, or _"
            if known and None not in known:
                tags.extend(known)  # type: ignore[arg-type]
            else:
                tags.frombytes(np.int8(UNTAGGED).tobytes() * len(sentence.words))
        documents = (document,) if document else ()
        letters = document.letters if document else None
        arrays = np.asarray(tokens), np.asarray(starts), np.asarray(tags)
        return cls(list(numbers), *arrays, documents, fault, letters)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        words, numbers = number(list(chain.from_iterable(part.words for part in parts)))
        renumberings = np.split(numbers.astype(np.int32), np.cumsum([len(part.words) for part in parts])[:-1])
        documents = tuple(chain.from_iterable(part.documents for part in parts))
        letters = [part.letters for part in parts if part.letters is not None]
        return cls(
            words,
            np.concatenate([new[part.tokens] for new, part in zip(renumberings, parts, strict=True)]),
            np.concatenate([[0], *(np.diff(part.starts) for part in parts)]).cumsum(),
            np.concatenate([part.tags for part in parts]),
            documents if all(part.documents for part in parts) else (),  # or writing would miss some words
            next((part.tag_fault for part in parts if part.tag_fault), ""),
            "".join(dict.fromkeys("".join(letters))) if letters else None,
        )

    def __len__(self) -> int:
        """The number of sentences."""
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[list[str]]:
        for start, stop in pairwise(self.starts.tolist()):
            yield [self.words[token] for token in self.tokens[start:stop].tolist()]

    def __repr__(self) -> str:
        formats = "".join(dict.fromkeys(f", format={document.format}" for document in self.documents))
        sizes = f"{len(self.tokens):,} tokens of {len(self.words):,} words in {len(self):,} sentences"
        return f"{self.source}: {sizes}{formats}"

    def tokens_of(self, sentence: int) -> slice:
        index = range(len(self))[sentence]
        return slice(*self.starts[index : index + 2].tolist())

    def part(self, first: int, stop: int) -> Self:
        """These sentences, with only their own words."""
        tokens = slice(self.starts[first], self.starts[stop])
        used, numbers = np.unique(self.tokens[tokens], return_inverse=True)
        words, starts = (
            [self.words[word] for word in used.tolist()],
            self.starts[first : stop + 1] - tokens.start,
        )
        return type(self)(words, numbers.astype(np.int32), starts, self.tags[tokens], letters=self.letters)

    @property
    def source(self) -> str:
        others = f" and {len(self.documents) - 1} more" if self.documents[1:] else ""
        return self.documents[0].path.name + others if self.documents else "the text"

    @property
    def files(self) -> list[Path]:
        """Those that it was read from."""
        return [document.place for document in self.documents]

    @property
    def has_tags(self) -> bool:
        return bool(self.tag_fault or (self.tags != UNTAGGED).any())

    def gold(self) -> np.ndarray:
        """The tags that came with the text, for scoring or for a parent language."""
        if self.tag_fault or not self.has_tags:
            raise UserError(
                self.tag_fault or f"{self.source}: has no UD tags; give CoNLL-U or `word TAG` lines"
            )
        return self.tags

    def check_not_empty(self) -> None:
        if not len(self):
            raise UserError(f"{self.source}: holds no words; give a text")

    def word_counts(self) -> np.ndarray:
        blocks = np.array_split(self.tokens, 1 + len(self.tokens) // TOKENS_PER_BLOCK)
        return sum((np.bincount(block, minlength=len(self.words)) for block in blocks), np.array(0))

    def blocks(self, symbols: np.ndarray) -> Iterator[Sequences]:
        """The sentences, some at a time, with these symbols [token] in place of their words."""
        cuts = np.searchsorted(self.starts, np.arange(0, len(self.tokens), TOKENS_PER_BLOCK))
        for first, stop in pairwise(sorted({*cuts.tolist(), len(self)})):
            starts = self.starts[first : stop + 1]
            yield Sequences(
                torch.from_numpy(symbols[starts[0] : starts[-1]]), torch.from_numpy(starts - starts[0])
            )


def _checked_sentence(number: int, words: Sequence[str]) -> Sentence:
    if isinstance(words, str) or not len(words):
        raise UserError(f"sentence {number}: give a list of one or more words")
    if not all(isinstance(word, str) and word and not {"\t", "\n", "\r"} & set(word) for word in words):
        raise UserError(
            f"sentence {number}: give words as strings, not empty and without tabs or line breaks"
        )
    return Sentence(number, words)
