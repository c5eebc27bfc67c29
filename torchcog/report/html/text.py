"""The report on tagged text."""

import numpy as np

from torchcog.report.html.page import page
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAGS, UNTAGGED

WORDS_PER_TAG, SAMPLE_SENTENCES, MAX_SAMPLE_LENGTH = 200, 2000, 300


def text_report(corpus: Corpus, tags: np.ndarray) -> str:
    """Each tag's commonest words, and sentences from all over the text."""
    n_sampled = min(len(corpus), SAMPLE_SENTENCES)
    sample = []
    for sentence in (np.arange(n_sampled) * len(corpus) // n_sampled).tolist():
        whole = corpus.tokens_of(sentence)
        tokens = slice(whole.start, min(whole.stop, whole.start + MAX_SAMPLE_LENGTH))
        words = [corpus.words[word] for word in corpus.tokens[tokens].tolist()]
        sample.append({"number": sentence + 1, "words": words, "tags": tags[tokens].tolist()})
    data = {
        "tags": [_commonest(corpus, tags, tag) for tag in range(len(TAGS))],
        "nTokens": int(np.count_nonzero(tags != UNTAGGED)),
        "sample": sample,
    }
    summary = f"{len(tags):,} tokens in {len(corpus):,} sentences."
    return page(f"Parts of speech in {corpus.source}", summary, "text.js", data)


def _commonest(corpus: Corpus, tags: np.ndarray, tag: int) -> dict[str, object]:
    counts = np.bincount(corpus.tokens[tags == tag], minlength=len(corpus.words))
    top = np.argsort(-counts, kind="stable")[:WORDS_PER_TAG]
    words = [(corpus.words[word], int(counts[word])) for word in top if counts[word]]
    return {
        "name": TAGS[tag],
        "nTokens": int(counts.sum()),
        "nWords": int(np.count_nonzero(counts)),
        "words": words,
    }
