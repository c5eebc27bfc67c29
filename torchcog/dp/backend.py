"""The choice of the inner loops for a call. The packages `cpu` and `cuda` offer the same functions."""

from importlib import import_module
from types import ModuleType

import torch
from torch import Tensor

from torchcog.core.device import triton_can_start
from torchcog.dp.words import Words

# The GPU loops keep a traceback per lane, which grows with the square of the width.
MAX_GPU_WIDTH = 128
# They keep an HMM's states in registers.
MAX_GPU_STATES = 24


def loops_for(*words: Words) -> tuple[ModuleType, torch.device]:
    """Return the package of loops that can align these words, and the device on which it takes tensors."""
    return _loops(words[0].device, max(batch.width for batch in words) <= MAX_GPU_WIDTH)


def hmm_loops_for(emissions: Tensor) -> tuple[ModuleType, torch.device]:
    """Return the package of loops and the device for an HMM with these emissions [..., symbol, state]."""
    return _loops(emissions.device, emissions.shape[-1] <= MAX_GPU_STATES)


def _loops(device: torch.device, fits_gpu: bool) -> tuple[ModuleType, torch.device]:
    if device.type == "cuda" and fits_gpu and triton_can_start():
        return import_module("torchcog.dp.cuda"), device
    return import_module("torchcog.dp.cpu"), torch.device("cpu")
