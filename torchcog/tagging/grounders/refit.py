"""Renews the shipped parents and WALS vectors: python -m torchcog.tagging.grounders.refit"""

import re
from collections import defaultdict

from torchcog.core.checkpoint import save_checkpoint
from torchcog.core.text import read_lines
from torchcog.data.registry import Source, locate, members_of, sources
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.datasets import read_corpus
from torchcog.tagging.grounders import parents, typology
from torchcog.tagging.tags import TAGS

FREE_LICENCE = re.compile(r"CC0|CC BY(-SA)? \d")
MIN_TOKENS = 10_000


def free_sources() -> dict[str, list[Source]]:
    """By language, the files whose licences let weights be shipped."""
    files: dict[str, list[Source]] = defaultdict(list)
    for source in members_of("ud"):
        if FREE_LICENCE.match(source.licence):
            files[source.name.split("/")[1]].append(source)
    return files


def refit() -> None:
    files = free_sources()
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
