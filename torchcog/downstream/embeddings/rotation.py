"""The rotation that takes one language's vectors onto another's, without a dictionary (Lample et al. 2018).

`source` and `target` are vectors [word, feature] of length 1, the commonest word first. A rotation is a
matrix [feature, feature], applied as `source @ rotation`.
"""

import torch
from torch import Generator, Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, leaky_relu, normalize

from torchcog.core.threads import one_thread

N_COMMON = 2000  # the vectors of rarer words are too poorly estimated to be matched
N_NEIGHBOURS = 10  # in CSLS
N_REFINEMENTS = 8
# The adversarial training.
STEPS = 800
BATCH_SIZE = 96  # words of each language
N_HIDDEN = 96
LABEL_SMOOTHING = 0.1
CRITIC_RATE = 3e-3
ROTATION_RATE = 5e-3


def find_rotation(source: Tensor, target: Tensor) -> Tensor:
    """The rotation that best takes the source onto the target.

    Two candidates start from the identity and from matched principal axes. Each is trained adversarially and
    refined, and the one that brings the words closer to their nearest neighbours wins.
    """
    source, target = source[:N_COMMON], target[:N_COMMON]
    with one_thread():
        matched_axes = _principal_axes(source) @ _principal_axes(target).T
        initial = torch.stack([torch.eye(source.shape[1]), matched_axes])
        trained = adversarial_rotations(source, target, initial, seed=0)
        refined = [_refined(source, target, rotation) for rotation in trained]
        return max(refined, key=lambda rotation: float(csls(source @ rotation, target).amax(1).mean()))


def adversarial_rotations(source: Tensor, target: Tensor, initial: Tensor, seed: int) -> Tensor:
    """Train several rotations [candidate, feature, feature] at once, from their `initial` values.

    Each has a critic, a perceptron that learns to tell rotated source vectors from target vectors, and learns
    to fool it.
    """
    random = Generator().manual_seed(seed)
    rotations = initial.clone().requires_grad_()
    n_candidates, width, _ = initial.shape
    shapes = (width, N_HIDDEN), (1, N_HIDDEN), (N_HIDDEN, N_HIDDEN), (N_HIDDEN, 1)
    critic = [(torch.randn(n_candidates, *shape, generator=random) / 8).requires_grad_() for shape in shapes]
    first_layer, bias, second_layer, output_layer = critic
    groups: list[dict] = [{"params": critic}, {"params": [rotations], "maximize": True}]
    optimiser = torch.optim.Adam(groups, CRITIC_RATE, betas=(0.5, 0.99), fused=True)
    is_target = torch.tensor([LABEL_SMOOTHING, 1 - LABEL_SMOOTHING]).repeat_interleave(BATCH_SIZE)
    for step in range(STEPS):
        sources = source[torch.randint(len(source), (BATCH_SIZE,), generator=random)]
        targets = target[torch.randint(len(target), (BATCH_SIZE,), generator=random)]
        with torch.enable_grad():
            inputs = torch.cat([sources @ rotations, targets.expand(n_candidates, -1, -1)], 1) * width**0.5
            hidden = leaky_relu(leaky_relu(inputs @ first_layer + bias, 0.2) @ second_layer, 0.2)
            logits = (hidden @ output_layer)[..., 0]
            binary_cross_entropy_with_logits(logits, is_target.expand_as(logits)).backward()
        optimiser.param_groups[1]["lr"] = ROTATION_RATE * (1 - step / STEPS)
        optimiser.step()
        optimiser.zero_grad()
        with torch.no_grad():  # back toward an orthogonal matrix
            rotations.copy_(1.5 * rotations - 0.5 * rotations @ rotations.mT @ rotations)
    return rotations.detach()


def _refined(source: Tensor, target: Tensor, rotation: Tensor) -> Tensor:
    """Improve a rotation by fitting it, several times over, to the words that are each other's nearest."""
    for _ in range(N_REFINEMENTS):
        scores = csls(source @ rotation, target)
        nearest = scores.argmax(1)
        is_mutual = scores.argmax(0)[nearest] == torch.arange(len(source))
        rotation = procrustes(source[is_mutual], target[nearest[is_mutual]])
    return rotation


def procrustes(source: Tensor, target: Tensor) -> Tensor:
    """The rotation that takes each row of the source closest to the same row of the target."""
    left, _, right = torch.linalg.svd(source.T @ target)
    return left @ right


def csls(source: Tensor, target: Tensor) -> Tensor:
    """Cross-domain similarity local scaling [source word, target word].

    It is twice the cosine, less each word's mean cosine with its nearest neighbours in the other language.
    This penalises hubs, the vectors that are near to many.
    """
    cosines = normalize(source) @ normalize(target).T
    source_hubness = cosines.topk(min(N_NEIGHBOURS, len(target)), 1).values.mean(1, keepdim=True)
    target_hubness = cosines.topk(min(N_NEIGHBOURS, len(source)), 0).values.mean(0, keepdim=True)
    return 2 * cosines - source_hubness - target_hubness


def _principal_axes(vectors: Tensor) -> Tensor:
    """The axes [feature, axis]. Each points toward the longer tail, so that two languages agree in sign."""
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors
    return axes * torch.where(((vectors @ axes) ** 3).sum(0) < 0, -1, 1)
