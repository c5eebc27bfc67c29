"""What a speaker says about some words, and which words to ask about."""

import csv
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from torchcog.core.errors import UserError
from torchcog.core.outputs import text_output
from torchcog.core.text import read_lines
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.tags import TAG_NUMBERS, TAGS, UNTAGGED
from torchcog.tagging.word_clusters import WordClusters

TITLES = ("WORD", "TAG", "GUESS", "COUNT", "EXAMPLE")
WORDS_AROUND = 6


def read_hints(hints: str | Path | Mapping[str, str]) -> dict[str, set[int]]:
    """The tags that each word may have. A word without any has not been answered."""
    rows = (
        [("hints", *item) for item in hints.items()]
        if isinstance(hints, Mapping)
        else _rows(Path(hints).expanduser())
    )
    found: dict[str, set[int]] = {}
    for place, word, cell in rows:
        for tag in re.findall(r"[^\s,;/|?]+", cell.upper()):
            if tag not in TAG_NUMBERS:
                raise UserError(f"{place}: '{tag}' is not a UD tag; give one of {', '.join(TAGS)}")
            if TAG_NUMBERS[tag] != UNTAGGED:
                found.setdefault(word.strip(), set()).add(TAG_NUMBERS[tag])
    return found


def _rows(path: Path) -> list[tuple[str, str, str]]:
    lines = read_lines(path)
    tagged = rf"[ \"]*(?:{'|'.join([*TAGS, TITLES[1]])})\b"
    # The delimiter is what stands before a tag, since a word may be a comma and an example may hold one.
    delimiter = max(
        "\t;, ",
        key=lambda x: (
            sum(bool(re.search(f".{x}{tagged}", line, re.IGNORECASE)) for line in lines) * (x != " " or 0.5)
        ),
    )
    rows: list[tuple[str, str, str]] = []
    for number, line in enumerate(lines, 1):
        try:
            [cells] = csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True)
        except csv.Error:  # the word is a quote
            cells = line.split(delimiter)
        word, tags = [*cells, "", ""][:2]
        if (word.strip().upper(), tags.strip().upper()) == TITLES[:2]:
            rows.clear()  # a title above the header
        else:
            rows.append((f"{path}, line {number}", word, tags))
    return rows


def worth_asking(tags: WordClusters) -> np.ndarray:
    """The words by how many of their tokens are likely to be wrong, without those that are settled."""
    doubts = 1 - tags.membership.max(1).toarray().ravel()
    is_open = (doubts > 1e-3) & np.array([any(map(str.isalpha, word)) for word in tags.words])
    order = np.argsort(-tags.counts * doubts, kind="stable")
    return order[is_open[order]]


def write_questions(tags: WordClusters, words: list[int], corpus: Corpus, path: Path) -> None:
    """A file of hints with the tags left blank. Beside each word is our guess, and an example."""
    entries = np.array(tags.places_of(corpus.words))[corpus.tokens[:1_000_000]]
    first_token = dict(zip(*(x.tolist() for x in np.unique(entries, return_index=True)), strict=True))

    def example(token: int) -> str:
        sentence = corpus.starts.searchsorted(token, "right")
        start, stop = corpus.starts[sentence - 1 : sentence + 1].clip(
            token - WORDS_AROUND, token + WORDS_AROUND + 1
        )
        return "… " + " ".join(corpus.words[word] for word in corpus.tokens[start:stop].tolist()) + " …"

    guesses = tags.membership.argmax(1)
    with text_output(path, corpus.files) as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(TITLES)
        for word in words:
            seen = example(first_token[word]) if word in first_token else ""
            writer.writerow([tags.words[word], "", TAGS[guesses[word]], tags.counts[word], seen])
