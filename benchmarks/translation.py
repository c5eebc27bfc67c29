"""How well `muse` translates words into English, beside a rotation that is given half the dictionary."""

import torch

from torchcog.downstream.embeddings.muse import MonolingualVectors, monolingual_vectors
from torchcog.downstream.embeddings.parallel import public_parallel, read_parallel
from torchcog.downstream.embeddings.rotation import csls, find_rotation, procrustes
from torchcog.downstream.embeddings.word_alignment import link_counts
from torchcog.downstream.parsing.model import SHAPES
from torchcog.downstream.parsing.parents import DEFAULT_PARENTS
from torchcog.tagging.io.datasets import public_corpus

MIN_LINKS, N_CANDIDATES = 3, 5000


def dictionary(lang: str, other: MonolingualVectors, english: MonolingualVectors) -> torch.Tensor:
    """[pair, side] Differently spelled words that word alignment links several times in PUD."""
    english_text, other_text = read_parallel(*public_parallel(lang))
    links = link_counts(other_text, english_text).toarray()
    pairs = (
        (word, english_text.words[row.argmax()])
        for word, row in zip(other_text.words, links, strict=True)
        if row.max() >= MIN_LINKS and word.isalpha()
    )
    sources, targets = ({word: i for i, word in enumerate(x.words[:N_CANDIDATES])} for x in (other, english))
    return torch.tensor(
        [(sources[a], targets[b]) for a, b in pairs if a != b and a in sources and b in targets]
    )


def precision(source: torch.Tensor, target: torch.Tensor, pairs: torch.Tensor) -> float:
    nearest = csls(source[:N_CANDIDATES], target[:N_CANDIDATES]).argmax(1)
    return 100 * float((nearest[pairs[:, 0]] == pairs[:, 1]).float().mean())


def run() -> None:
    print("\nPrecision at 1, in percent: words scored, muse, with the other half of the dictionary")
    english, *others = (
        monolingual_vectors(public_corpus(f"ud/{x}"), *SHAPES["small"][:2]) for x in DEFAULT_PARENTS
    )
    for lang, other in zip(DEFAULT_PARENTS[1:], others, strict=True):
        pairs, source, target = dictionary(lang, other, english), other.word_vectors, english.word_vectors
        given, scored = pairs[::2], pairs[1::2]
        rotations = find_rotation(source, target), procrustes(source[given[:, 0]], target[given[:, 1]])
        print(
            f"  {lang} {len(scored):4}", *(f"{precision(source @ x, target, scored):5.1f}" for x in rotations)
        )
