"""Which words to ask a speaker about, and the file in which to answer."""

import csv
import re
from pathlib import Path

import numpy as np

from torchcog.core.errors import UserError
from torchcog.core.outputs import Inputs, check_output, text_output
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.data.word_clusters import WordClusters
from torchcog.tagging.models.transfer.hints import GUESS, TAG, WORD

TITLES = (WORD, TAG, GUESS, "COUNT", "EXAMPLE")
WORDS_AROUND = 6
_SHAPE = re.compile(r"<[a-z-]+>")  # what `rare` puts in place of a word
_FORMULA = re.compile(r"(?:^|(?<=[,;]))(?=[-+=@])")  # a spreadsheet may also split a cell at , or ;


def worth_asking(tags: WordClusters) -> np.ndarray:
    """The words by how many of their tokens are likely to be wrong, without those that are settled."""
    doubts = 1 - tags.membership.max(1).toarray().ravel()
    is_word = np.array([any(map(str.isalpha, word)) and not _SHAPE.fullmatch(word) for word in tags.words])
    order = np.argsort(-tags.counts * doubts, kind="stable")
    return order[((doubts > 1e-3) & is_word)[order]]


def write_questions(tags: WordClusters, words: list[int], corpus: Corpus, path: Path, inputs: Inputs) -> None:
    """A file of hints with the tags left blank. Beside each word is our guess, and an example.

    It replaces only an unanswered file of its own, and none of `inputs`.
    """
    try:
        check_output(path, [*inputs, *corpus.files])
    except UserError as error:
        if path.is_file():
            raise file_in_use(path) from error
        raise
    entries = np.array(tags.places_of(corpus.words))[corpus.tokens[:1_000_000]]
    first_token = dict(zip(*(x.tolist() for x in np.unique(entries, return_index=True)), strict=True))
    # With a byte order mark, Excel takes it for UTF-8, and so does torchcog under any `encoding`.
    with text_output(path, encoding="utf-8-sig") as file:
        delimiter = "," if path.suffix.lower() == ".csv" else "\t"
        writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
        writer.writerow(TITLES)
        for word, guess in zip(words, tags.membership[words].toarray().argmax(1), strict=True):
            example = _example(corpus, first_token[word]) if word in first_token else ""
            # A space keeps a suffix such as -ka from being a formula, and is dropped when hints are read.
            spelling = " " * bool(_FORMULA.match(tags.words[word])) + tags.words[word]
            writer.writerow([spelling, "", TAGS[guess], tags.counts[word], _FORMULA.sub(" ", example)])


def file_in_use(path: Path) -> UserError:
    return UserError(f"{path}: is in use, and may hold a speaker's answers; name a new file")


def _example(corpus: Corpus, token: int) -> str:
    sentence = corpus.starts.searchsorted(token, "right")
    start, stop = corpus.starts[sentence - 1 : sentence + 1].clip(
        token - WORDS_AROUND, token + WORDS_AROUND + 1
    )
    return "… " + " ".join(corpus.words[word] for word in corpus.tokens[start:stop].tolist()) + " …"
