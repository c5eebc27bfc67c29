"""The rotation that takes one cloud of vectors onto another, without a dictionary (Lample et al. 2018).

Rows are vectors of length 1, the commonest first. A `start` is one of several tries, which run as a batch.
"""

import torch
from torch import Generator, Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, leaky_relu, normalize

from torchcog.core.threads import one_thread

N_COMMON = 2000  # the rest are too poorly estimated to be matched
N_NEIGHBOURS, N_REFINEMENTS = 10, 8
STEPS, BATCH_SIZE, N_HIDDEN, SMOOTHING = 800, 96, 96, 0.1
CRITIC_RATE, MAP_RATE = 3e-3, 5e-3


def find_rotation(source: Tensor, target: Tensor, seed: int = 0) -> Tensor:
    """The adversarial game starts from no rotation and from matched principal axes; the better end wins."""
    source, target = source[:N_COMMON], target[:N_COMMON]
    with one_thread():
        starts = torch.stack(
            [torch.eye(source.shape[1]), _principal_axes(source) @ _principal_axes(target).T]
        )
        found = [refined(source, target, x) for x in adversarial(source, target, starts, seed)]
        return max(found, key=lambda rotation: float(csls(source @ rotation, target).amax(1).mean()))


def adversarial(source: Tensor, target: Tensor, starts: Tensor, seed: int) -> Tensor:
    """[start, feature, feature] Each map learns to fool a critic, which learns to tell the clouds apart."""
    random, maps = Generator().manual_seed(seed), starts.clone().requires_grad_()
    shapes = (source.shape[1], N_HIDDEN), (1, N_HIDDEN), (N_HIDDEN, N_HIDDEN), (N_HIDDEN, 1)
    critic = [(torch.randn(len(maps), *x, generator=random) / 8).requires_grad_() for x in shapes]
    groups = [{"params": critic, "lr": CRITIC_RATE}, {"params": [maps], "lr": MAP_RATE, "maximize": True}]
    optimiser = torch.optim.Adam(groups, betas=(0.5, 0.99), fused=True)
    is_target = torch.tensor([SMOOTHING, 1 - SMOOTHING]).repeat_interleave(BATCH_SIZE).expand(len(maps), -1)
    for step in range(STEPS):
        own, other = (x[torch.randint(len(x), (BATCH_SIZE,), generator=random)] for x in (source, target))
        with torch.enable_grad():
            both = torch.cat([own @ maps, other.expand(len(maps), -1, -1)], 1) * source.shape[1] ** 0.5
            hidden = leaky_relu(leaky_relu(both @ critic[0] + critic[1], 0.2) @ critic[2], 0.2)
            binary_cross_entropy_with_logits((hidden @ critic[3])[..., 0], is_target).backward()
        optimiser.param_groups[1]["lr"] = MAP_RATE * (1 - step / STEPS)
        optimiser.step()
        optimiser.zero_grad()
        with torch.no_grad():
            maps.copy_(1.5 * maps - 0.5 * maps @ maps.mT @ maps)  # back toward a rotation
    return maps.detach()


def refined(source: Tensor, target: Tensor, rotation: Tensor) -> Tensor:
    """Procrustes on the words that are each other's nearest, again and again."""
    for _ in range(N_REFINEMENTS):
        scores = csls(source @ rotation, target)
        nearest = scores.argmax(1)
        is_mutual = scores.argmax(0)[nearest] == torch.arange(len(source))
        rotation = procrustes(source[is_mutual], target[nearest[is_mutual]])
    return rotation


def procrustes(source: Tensor, target: Tensor) -> Tensor:
    left, _, right = torch.linalg.svd(source.T @ target)
    return left @ right


def csls(source: Tensor, target: Tensor) -> Tensor:
    """[source, target] Cosines, less a penalty for vectors that are near to many."""
    cosines = normalize(source) @ normalize(target).T
    rows, columns = (
        cosines.topk(min(N_NEIGHBOURS, cosines.shape[axis]), axis)[0].mean(axis, keepdim=True)
        for axis in (1, 0)
    )
    return 2 * cosines - rows - columns


def _principal_axes(vectors: Tensor) -> Tensor:
    """[feature, axis] Each points to the side of the longer tail."""
    axes = torch.linalg.eigh(vectors.T @ vectors)[1]
    return axes * torch.where(((vectors @ axes) ** 3).sum(0) < 0, -1, 1)
