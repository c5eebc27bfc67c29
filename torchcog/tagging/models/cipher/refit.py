"""Renews the shipped parents and WALS vectors: python -m torchcog.tagging.models.cipher.refit"""

from torchcog.core.checkpoint import save_checkpoint
from torchcog.core.text import read_lines
from torchcog.data.registry import locate, sources
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.models.cipher.parent_counts import count_tag_bigrams
from torchcog.tagging.models.cipher.typology import SHIPPED_VECTORS, fit_wals_vectors
from torchcog.tagging.models.parents import SHIPPED_COUNTS, free_sources, shipped_corpus, source_credits

MIN_TOKENS = 10_000  # of a language, for it to be shipped as a parent


def refit_cipher_data() -> None:
    """Count the tag bigrams of the free treebanks, fit the WALS vectors, and overwrite both shipped files."""
    langs = [lang for lang in free_sources() if len(shipped_corpus(lang).tokens) >= MIN_TOKENS]
    counts = {lang: count_tag_bigrams(shipped_corpus(lang)) for lang in langs}
    save_checkpoint(SHIPPED_COUNTS, counts, {"tags": TAGS, "sources": source_credits(langs)})

    languages, vectors = fit_wals_vectors(read_lines(locate("wals")[0]))
    credit = f"{sources()['wals'].credit}; {sources()['wals'].licence}"
    save_checkpoint(SHIPPED_VECTORS, {"vectors": vectors.half()}, {"languages": languages, "source": credit})


if __name__ == "__main__":
    refit_cipher_data()
