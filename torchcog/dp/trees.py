"""The best dependency trees in which exactly one word depends on the root. Heads count as in CoNLL-U."""

import math
import warnings

import numpy as np
import torch
from torch import Tensor

from torchcog.dp.checks import check_tensor
from torchcog.dp.cpu.arborescence import find_heads

MAX_TREE_SCORE = 4e4  # torch-struct takes -1e5 for -inf, so no two trees may differ by as much


def best_trees(scores: Tensor) -> Tensor:
    """Find each sentence's best tree, in which arcs may cross, by Chu-Liu-Edmonds on the CPU.

    Args:
        scores: Finite scores of arcs [sentence, word, head], for sentences of one length. Head 0 is the root
            and head i the i-th word, so the last axis is longer by one. Use -1e9 to rule an arc out.

    Returns:
        Each word's head in the same numbering, as int64 [sentence, word]. Exactly one word has the head 0.
    """
    scores = _checked_arcs(scores)
    heads = np.empty(scores.shape[:2], np.int64)
    find_heads(scores.cpu().double().contiguous().numpy(), heads)
    return torch.from_numpy(heads).to(scores.device)


def best_projective_trees(scores: Tensor) -> Tensor:
    """Find each sentence's best tree without crossing arcs, by Eisner's algorithm in torch-struct.

    Args:
        scores: Finite scores of arcs [sentence, word, head], for sentences of one length. Head 0 is the root
            and head i the i-th word, so the last axis is longer by one. Use -1e9 to rule an arc out.

    Returns:
        Each word's head in the same numbering, as int64 [sentence, word]. Exactly one word has the head 0.
    """
    from torch_struct import DependencyCRF  # slow to import

    scores = _checked_arcs(scores)
    n_sentences, n_words, _ = scores.shape
    if not n_sentences:
        return torch.empty(0, n_words, dtype=torch.int64, device=scores.device)
    with torch.inference_mode(False), torch.enable_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it predates torch's checks of distributions
        arcs = scores[..., 1:].mT.clone()  # [sentence, head, dependent], the root on the diagonal
        arcs.diagonal(dim1=1, dim2=2).copy_(scores[..., 0])
        heads = DependencyCRF(arcs.requires_grad_(), multiroot=False).argmax.argmax(1)
    return torch.where(heads == torch.arange(n_words, device=heads.device), 0, heads + 1)


def _checked_arcs(scores: Tensor) -> Tensor:
    """Return the scores as floats, scaled down if a tree's total could exceed `MAX_TREE_SCORE`."""
    check_tensor("scores", scores)
    if scores.dim() != 3 or scores.shape[2] != scores.shape[1] + 1 or not scores.shape[1]:
        raise ValueError("scores must have the shape [sentence, words, words + 1], with at least one word")
    scores = scores.detach() if scores.dtype == torch.float32 else scores.detach().double()
    largest = float(scores.abs().max()) if len(scores) else 0.0
    if not math.isfinite(largest):
        raise ValueError("scores must be finite; use -1e9 for an arc that is ruled out")
    excess = largest / MAX_TREE_SCORE * scores.shape[1]
    if excess <= 1:
        return scores
    return scores.double() * 2.0 ** -math.ceil(math.log2(excess))  # a power of two costs no rounding
