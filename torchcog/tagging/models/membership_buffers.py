"""Word clusters as buffers of a module, under the names that model files give them.

member_places    [2, entry] the word and the cluster of each entry of P(cluster | word), in order of words
member_weights   [entry] its probability
cluster_bigrams  [cluster + 1, next cluster + 1] bigram counts, with the sentence boundary last
"""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import nn

from torchcog.tagging.data.word_clusters import WordClusters


def register_membership(module: nn.Module, clusters: WordClusters) -> nn.Module:
    """Put all of `clusters` but the vocabulary into buffers of `module`, and return that."""
    entries = clusters.membership.tocoo()
    module.register_buffer("member_places", torch.from_numpy(np.array(entries.coords, np.int32)))
    module.register_buffer("member_weights", torch.tensor(entries.data))
    module.register_buffer("cluster_bigrams", torch.tensor(clusters.between))
    return module


def read_membership(module: nn.Module, words: list[str], counts: np.ndarray) -> WordClusters:
    """The inverse of `register_membership`, whatever device and dtype the module has been given since."""
    rows, columns = module.get_buffer("member_places").cpu().numpy()
    weights = module.get_buffer("member_weights").cpu().float().numpy()
    bigrams = module.get_buffer("cluster_bigrams").cpu()
    if bigrams.is_floating_point():
        bigrams = bigrams.nan_to_num().double()  # in half precision, large counts have become infinite
    starts = rows.searchsorted(np.arange(len(words) + 1, dtype=rows.dtype)).astype(columns.dtype)
    membership = csr_array((weights, columns, starts), (len(words), len(bigrams) - 1))
    return WordClusters(words, counts, membership, bigrams.numpy())
