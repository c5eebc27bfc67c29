"""A text as numbered words, at five bytes a token."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
from torchcog.tagging.io.sentence import Sentence, check_words

# Whatever takes more than a few bytes a token is done on this many tokens at a time.
TOKENS_PER_BLOCK = 1 << 19


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A text that is split into sentences and words. `read_corpus` makes one.

    Iterating over it gives each sentence as a list of words, and `len` the number of sentences. A token is
    one occurrence of a word.

    Attributes:
        words: The distinct words, as typed.
        tokens: `[token]` The index in `words` of each token's word.
        starts: `[sentence + 1]` The index of each sentence's first token, and then the number of tokens.
        tags: `[token]` The tags that came with the text, as indices in `TAGS`, or -1 where there is none.
        documents: The files that it was read from, which are read again when it is written with labels.
        tag_error: A message about the first tag that is not UD's. It is raised only once the tags are used.
        letters: The characters that are letters in its language, if any were named.
    """

    words: list[str]
    tokens: np.ndarray
    starts: np.ndarray
    tags: np.ndarray
    documents: tuple[Document, ...] = ()
    tag_error: str = ""
    letters: str | None = None

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> Self:
        """An untagged corpus of these sentences, each a list of one or more words."""
        numbered = enumerate(sentences, 1)
        return cls.collect((Sentence(i, check_words(words, f"sentence {i}")) for i, words in numbered), "")

    @classmethod
    def from_document(cls, document: Document) -> Self:
        """The corpus of one file."""
        corpus = cls.collect(document.sentences(), f"{document.path}, line")
        return replace(corpus, documents=(document,), letters=document.reading.letters)

    @classmethod
    def collect(cls, sentences: Iterable[Sentence], location: str) -> Self:
        """Number the words and tags that a reader yields.

        A sentence with a tag that is not UD's is left untagged. In the message about it, `location` stands
        before the line number, as in "story.txt, line".
        """
        word_numbers: dict[str, int] = defaultdict(count().__next__)
        tokens = array("i")
        starts = array("q", [0])
        tags = array("b")
        tag_error = ""
        for sentence in sentences:
            if not sentence.words:
                continue
            tokens.extend(map(word_numbers.__getitem__, sentence.words))
            starts.append(len(tokens))
            tag_numbers = list(map(TAG_NUMBERS.get, sentence.tags))
            if tag_numbers and None not in tag_numbers:
                tags.extend(tag_numbers)  # type: ignore[arg-type]
                continue
            tags.frombytes(np.int8(UNTAGGED).tobytes() * len(sentence.words))
            if tag_numbers and not tag_error:
                word = tag_numbers.index(None)
                line = sentence.line_number + (sentence.rows[word] if sentence.rows else 0)
                tag_error = f"{location} {line}: '{sentence.tags[word]}' is not a UD tag; use those, or _"
        arrays = np.asarray(tokens), np.asarray(starts), np.asarray(tags)
        return cls(list(word_numbers), *arrays, tag_error=tag_error)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One corpus with the sentences of all `parts` in order, and with all their `letters`."""
        if len(parts) == 1:
            return parts[0]
        words, numbers = number(list(chain.from_iterable(part.words for part in parts)))
        renumberings = np.split(numbers.astype(np.int32), np.cumsum([len(part.words) for part in parts])[:-1])
        documents = tuple(chain.from_iterable(part.documents for part in parts))
        letters = [part.letters for part in parts if part.letters is not None]
        return cls(
            words,
            tokens=np.concatenate([new[part.tokens] for new, part in zip(renumberings, parts, strict=True)]),
            starts=np.concatenate([[0], *(np.diff(part.starts) for part in parts)]).cumsum(),
            tags=np.concatenate([part.tags for part in parts]),
            # Writing goes through the documents, and would miss the words of a part that has none.
            documents=documents if all(part.documents for part in parts) else (),
            tag_error=next((part.tag_error for part in parts if part.tag_error), ""),
            letters="".join(dict.fromkeys("".join(letters))) if letters else None,
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[list[str]]:
        for start, stop in pairwise(self.starts.tolist()):
            yield self.words_at(slice(start, stop))

    def __repr__(self) -> str:
        formats = "".join(dict.fromkeys(f", format={document.format}" for document in self.documents))
        sizes = f"{len(self.tokens):,} tokens of {len(self.words):,} words in {len(self):,} sentences"
        return f"{self.source}: {sizes}{formats}"

    def tokens_of(self, sentence: int) -> slice:
        """The slice of `tokens` that a sentence takes up. A negative index counts from the end."""
        index = range(len(self))[sentence]
        return slice(*self.starts[index : index + 2].tolist())

    def words_at(self, tokens: slice) -> list[str]:
        """The word of each token in a slice."""
        return [self.words[word] for word in self.tokens[tokens].tolist()]

    def part(self, first: int, stop: int) -> Self:
        """A corpus of the sentences from `first` up to but not including `stop`, with only their words."""
        tokens = slice(self.starts[first], self.starts[stop])
        used_words, numbers = np.unique(self.tokens[tokens], return_inverse=True)
        words = [self.words[word] for word in used_words.tolist()]
        starts = self.starts[first : stop + 1] - tokens.start
        return type(self)(words, numbers.astype(np.int32), starts, self.tags[tokens], letters=self.letters)

    @property
    def source(self) -> str:
        """What messages call it: the name of its first file, or "the text"."""
        others = f" and {len(self.documents) - 1} more" if len(self.documents) > 1 else ""
        return self.documents[0].path.name + others if self.documents else "the text"

    @property
    def files(self) -> list[Path]:
        """The absolute paths of the files that it was read from."""
        return [document.absolute_path for document in self.documents]

    @property
    def has_tags(self) -> bool:
        """Whether any tags came with the text, even if they are not all UD's."""
        return bool(self.tag_error or (self.tags != UNTAGGED).any())

    def gold(self) -> np.ndarray:
        """The `tags`, to score or train with. Raises a `UserError` if there are none, or one is not UD's."""
        if self.tag_error:
            raise UserError(self.tag_error)
        if not self.has_tags:
            raise UserError(f"{self.source}: has no UD tags; give CoNLL-U or `word TAG` lines")
        return self.tags

    def word_counts(self) -> np.ndarray:
        """`[word]` The number of tokens of each of `words`."""
        blocks = np.array_split(self.tokens, 1 + len(self.tokens) // TOKENS_PER_BLOCK)
        return sum((np.bincount(block, minlength=len(self.words)) for block in blocks), np.array(0))

    def blocks(self, symbols: np.ndarray) -> Iterator[Sequences]:
        """Yield whole sentences, about `TOKENS_PER_BLOCK` tokens at a time, as input for `torchcog.dp`.

        Args:
            symbols: `[token]` The number that stands for each token, such as its cluster.
        """
        first_sentences = np.searchsorted(self.starts, np.arange(0, len(self.tokens), TOKENS_PER_BLOCK))
        for first, stop in pairwise(sorted({*first_sentences.tolist(), len(self)})):
            starts = self.starts[first : stop + 1]
            block = torch.from_numpy(symbols[starts[0] : starts[-1]])
            yield Sequences(block, torch.from_numpy(starts - starts[0]))
