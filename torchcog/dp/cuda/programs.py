"""What the kernels with a lane per pair share. A lane is one GPU thread, and a program is `LANES` of them."""

import torch
import triton
import triton.language as tl

from torchcog.dp.cuda.call_limits import workspace_bytes

LANES = tl.constexpr(128)
MAX_PROGRAMS = 1024
# One thread per lane, and no fused multiply-adds, which would round differently from the CPU.
LAUNCH = {"num_warps": LANES.value // 32, "enable_fp_fusion": False}


def programs_that_fit(n_wanted: int, bytes_per_lane: int) -> int:
    """Return how many programs to launch, up to `n_wanted`, so that their workspace fits the budget."""
    return min(n_wanted, MAX_PROGRAMS, max(1, workspace_bytes() // (bytes_per_lane * LANES.value)))


def launch(kernel: triton.JITFunction, n_programs: int, sounds: torch.Tensor, *arguments: object) -> None:
    """Run a kernel on the GPU that holds its first argument, `sounds`."""
    with torch.cuda.device_of(sounds):
        kernel[(n_programs,)](sounds, *arguments, **LAUNCH)


@triton.jit
def load_pairs(words: tl.tuple, pairs: tl.tensor, index: tl.tensor, inside: tl.tensor) -> tl.tuple:
    """Return each lane's pointer to its first word, that word's length, and the same for its second word.

    `words` holds the pointers to all sounds and lengths, and the padded width. A lane takes the row `index`
    of `pairs` [pair, 2], or two empty words if it is not `inside`.
    """
    sounds, lengths, width = words
    first = tl.load(pairs + index * 2, inside, other=0).to(tl.int64)
    second = tl.load(pairs + index * 2 + 1, inside, other=0).to(tl.int64)
    a_length, b_length = tl.load(lengths + first, inside, 0), tl.load(lengths + second, inside, 0)
    return sounds + first * width, a_length, sounds + second * width, b_length
