"""The best dependency trees in which exactly one word depends on the root.

Both functions take scores [sentence, dependent, head] for sentences of one length, where head 0 is the root
and head i the i-th word. They return heads [sentence, dependent] in the same numbering, which is CoNLL-U's.
"""

import warnings

import numpy as np
import torch
from torch import Tensor

from torchcog.dp.cpu.arborescence import find_heads


def best_trees(scores: Tensor) -> Tensor:
    """Maximum spanning arborescences, whose arcs may cross. They have a CPU loop only."""
    heads = np.empty(_checked(scores).shape[:2], np.int64)
    find_heads(scores.detach().cpu().double().contiguous().numpy(), heads)
    return torch.from_numpy(heads).to(scores.device)


def best_projective_trees(scores: Tensor) -> Tensor:
    """Trees without crossing arcs, by Eisner's algorithm in torch-struct, for which -1e5 is -inf."""
    from torch_struct import DependencyCRF  # slow to import

    n_words = _checked(scores).shape[1]
    with torch.inference_mode(False), torch.enable_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it predates torch's checks of distributions
        arcs = scores.detach()[..., 1:].mT.clone()  # [sentence, head, dependent], the root on the diagonal
        arcs.diagonal(dim1=1, dim2=2).copy_(scores.detach()[..., 0])
        heads = DependencyCRF(arcs.requires_grad_(), multiroot=False).argmax.argmax(1)
    return torch.where(heads == torch.arange(n_words, device=heads.device), 0, heads + 1)


def _checked(scores: Tensor) -> Tensor:
    if scores.dim() != 3 or scores.shape[2] != scores.shape[1] + 1 or not scores.shape[1]:
        raise ValueError("scores must have the shape [sentence, words, words + 1], with at least one word")
    if not scores.isfinite().all():
        raise ValueError("scores must be finite")
    return scores
