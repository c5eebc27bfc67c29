"""What the parser sees of a token."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from torchcog.downstream.embeddings.vectors import Vectors
from torchcog.downstream.model import Tags, one_hot_tags
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import PUNCTUATION, shape_of
from torchcog.tagging.data.tags import TAG_NUMBERS, UNTAGGED


def token_inputs(
    texts: Sequence[Corpus], vectors: Sequence[Vectors], tags: Sequence[Tags], device: torch.device
) -> Callable[[Tensor], Tensor]:
    """From places among the tokens of all texts to their vectors, and their tags as far as those are sure."""
    offsets = np.cumsum([0, *(len(text.words) for text in texts)])  # each language has its own words
    tokens = [text.tokens + offset for text, offset in zip(texts, offsets.tolist(), strict=False)]
    table = torch.cat([own.of(text.words) for own, text in zip(vectors, texts, strict=True)]).to(device)
    words, found, trust = (
        torch.from_numpy(np.concatenate(x)).to(device) for x in (tokens, *zip(*tags, strict=True))
    )
    return lambda x: torch.cat([table[words[x]], one_hot_tags(found[x]) * trust[x, None].float()], 2)


def punctuation_tags(corpus: Corpus) -> Tags:
    shapes = (shape_of(word, corpus.letters) for word in corpus.words)
    tags = [TAG_NUMBERS["PUNCT"] if shape == PUNCTUATION else UNTAGGED for shape in shapes]
    return Tags.sure(np.array(tags, np.int8)[corpus.tokens])
