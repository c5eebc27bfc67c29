"""What the parser sees of a token: the vectors of its word and its cluster, and its part of speech."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from torchcog.downstream.embeddings.vectors import WordVectors
from torchcog.downstream.pos_tags import TokenTags, one_hot_tags
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import PUNCTUATION, shape_of
from torchcog.tagging.data.tags import TAG_NUMBERS, UNTAGGED


class ParserInputs:
    """The tokens of several texts, one text after another. Each text has its own vectors and tags."""

    def __init__(
        self,
        texts: Sequence[Corpus],
        vectors: Sequence[WordVectors],
        tags: Sequence[TokenTags],
        device: torch.device,
    ) -> None:
        tables = [table.look_up(text.words) for table, text in zip(vectors, texts, strict=True)]
        first_rows = np.cumsum([0, *map(len, tables[:-1])]).tolist()
        rows = [text.tokens + first_row for text, first_row in zip(texts, first_rows, strict=True)]
        self.table = torch.cat(tables).to(device)  # [word of any text, feature]
        self.rows = torch.from_numpy(np.concatenate(rows)).to(device)  # [token]
        self.tags = torch.from_numpy(np.concatenate([part.tags for part in tags])).to(device)
        self.confidences = torch.from_numpy(np.concatenate([part.confidences for part in tags])).to(device)

    def features(self, batch: Tensor) -> Tensor:
        """A batch's features [sentence, position, feature]: vectors, then the tag times its confidence."""
        weighted_tags = one_hot_tags(self.tags[batch]) * self.confidences[batch, None].float()
        return torch.cat([self.table[self.rows[batch]], weighted_tags], 2)


def punctuation_tags(corpus: Corpus) -> TokenTags:
    """The tags for `tags=none`: PUNCT for what is punctuation by its characters, and no tag for the rest."""
    shapes = (shape_of(word, corpus.letters) for word in corpus.words)
    word_tags = [TAG_NUMBERS["PUNCT"] if shape == PUNCTUATION else UNTAGGED for shape in shapes]
    return TokenTags.certain(np.array(word_tags, np.int8)[corpus.tokens])
