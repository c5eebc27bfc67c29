"""The data for the report on tagged text, which text.js draws."""

import numpy as np

from torchcog.report.html.page import report_page
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAGS, UNTAGGED

WORDS_PER_TAG = 200
SAMPLE_SENTENCES = 2000
MAX_SENTENCE_TOKENS = 300


def text_report(corpus: Corpus, tags: np.ndarray) -> str:
    """An HTML page with each tag's commonest words, and sentences from all over the text.

    `tags` is `[token]`, with indices in `TAGS`.
    """
    n_sampled = min(len(corpus), SAMPLE_SENTENCES)
    sample = []
    for sentence in (np.arange(n_sampled) * len(corpus) // n_sampled).tolist():
        whole = corpus.tokens_of(sentence)
        tokens = slice(whole.start, min(whole.stop, whole.start + MAX_SENTENCE_TOKENS))
        sample.append(
            {"number": sentence + 1, "words": corpus.words_at(tokens), "tags": tags[tokens].tolist()}
        )
    data = {
        "tags": [_tag_summary(corpus, tags, tag) for tag in range(len(TAGS))],
        "nTokens": int(np.count_nonzero(tags != UNTAGGED)),
        "sample": sample,
    }
    summary = f"{len(tags):,} tokens in {len(corpus):,} sentences."
    return report_page(f"Parts of speech in {corpus.source}", summary, "text.js", data)


def _tag_summary(corpus: Corpus, tags: np.ndarray, tag: int) -> dict[str, object]:
    """A tag's name, its numbers of tokens and distinct words, and its commonest words with their counts."""
    counts = np.bincount(corpus.tokens[tags == tag], minlength=len(corpus.words))
    commonest = np.argsort(-counts, kind="stable")[:WORDS_PER_TAG]
    words = [(corpus.words[word], int(counts[word])) for word in commonest if counts[word]]
    n_words = int(np.count_nonzero(counts))
    return {"name": TAGS[tag], "nTokens": int(counts.sum()), "nWords": n_words, "words": words}
