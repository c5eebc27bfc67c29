"""Renews the shipped parents and WALS vectors: python -m torchcog.tagging.models.cipher.refit"""

from torchcog.core.checkpoint import save_checkpoint
from torchcog.core.text import read_lines
from torchcog.data.registry import locate, sources
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.io.datasets import read_corpus
from torchcog.tagging.models import parents
from torchcog.tagging.models.cipher import typology

MIN_TOKENS = 10_000


def refit() -> None:
    files = parents.free_sources()
    corpora = {lang: Corpus.join([read_corpus(x.name) for x in own]) for lang, own in files.items()}
    counts = {
        lang: parents.count_tag_bigrams(x) for lang, x in corpora.items() if len(x.tokens) >= MIN_TOKENS
    }
    credits = {x.name: f"{x.credit}; {x.licence}" for lang in counts for x in files[lang]}
    save_checkpoint(parents.SHIPPED, counts, {"tags": TAGS, "sources": credits})

    languages, vectors = typology.fit_vectors(read_lines(locate("wals")[0]))
    credit = f"{sources()['wals'].credit}; {sources()['wals'].licence}"
    save_checkpoint(typology.SHIPPED, {"vectors": vectors.half()}, {"languages": languages, "source": credit})


if __name__ == "__main__":
    refit()
