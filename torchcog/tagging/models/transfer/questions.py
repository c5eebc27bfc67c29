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
WORDS_AROUND = 6  # on each side of the word, in an example
_SHAPE = re.compile(r"<[a-z-]+>")  # what `rare` puts in place of a word
_FORMULA = re.compile(r"(?:^|(?<=[,;]))(?=[-+=@])")  # a spreadsheet may also split a cell at , or ;


def worth_asking(word_tags: WordClusters) -> np.ndarray:
    """The indices of the words whose tag is in doubt, those with the most doubtful tokens first."""
    doubts = 1 - word_tags.membership.max(1).toarray().ravel()
    is_word = [any(map(str.isalpha, word)) and not _SHAPE.fullmatch(word) for word in word_tags.words]
    order = np.argsort(-word_tags.counts * doubts, kind="stable")
    return order[((doubts > 1e-3) & is_word)[order]]


def write_question_file(
    word_tags: WordClusters, n_words: int, corpus: Corpus, path: Path, inputs: Inputs
) -> None:
    """Write a file of hints with the tags left blank, for the `n_words` words most worth asking about.

    Beside each word are its likeliest tag, its count, and an example from `corpus`. Only an unanswered file
    of questions is replaced, and none of the files in `inputs`.
    """
    try:
        check_output(path, [*inputs, *corpus.files])
    except UserError as error:
        if path.is_file():
            raise file_in_use(path) from error
        raise
    words = worth_asking(word_tags)[:n_words]
    tokens = np.array(word_tags.indices_of(corpus.words))[corpus.tokens[:1_000_000]]
    seen, first_tokens = np.unique(tokens, return_index=True)
    first_token = dict(zip(seen.tolist(), first_tokens.tolist(), strict=True))
    # With a byte order mark, Excel takes it for UTF-8, and so does torchcog under any `encoding`.
    with text_output(path, encoding="utf-8-sig") as file:
        delimiter = "," if path.suffix.lower() == ".csv" else "\t"
        writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
        writer.writerow(TITLES)
        for word, guess in zip(words, word_tags.membership[words].toarray().argmax(1), strict=True):
            example = _example(corpus, first_token[word]) if word in first_token else ""
            spelling = word_tags.words[word]
            if _FORMULA.match(spelling):  # a space keeps a suffix such as -ka as text, and is not read back
                spelling = " " + spelling
            writer.writerow([spelling, "", TAGS[guess], word_tags.counts[word], _FORMULA.sub(" ", example)])


def file_in_use(path: Path) -> UserError:
    """The error for a file of questions that must not be replaced."""
    return UserError(f"{path}: is in use, and may hold a speaker's answers; name a new file")


def _example(corpus: Corpus, token: int) -> str:
    """The token with the words around it in its sentence."""
    next_sentence = corpus.starts.searchsorted(token, "right")
    start = max(corpus.starts[next_sentence - 1], token - WORDS_AROUND)
    stop = min(corpus.starts[next_sentence], token + WORDS_AROUND + 1)
    return "… " + " ".join(corpus.words_at(slice(start, stop))) + " …"
