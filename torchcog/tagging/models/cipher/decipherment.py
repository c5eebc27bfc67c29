"""EM for the cipher table P(cluster | tag) under a fixed tag model (Cardenas et al. 2019, section 3.3).

A *run* is one random start of one parent. All runs are one batch of HMMs.
"""

import math
import zlib
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from torchcog.core.device import choose_device
from torchcog.core.progress import progress_bar
from torchcog.core.threads import threaded_map
from torchcog.dp import HMM, Sequences, hmm
from torchcog.dp.ragged import enumerate_repeats, running_total
from torchcog.tagging.data.bigrams import bigram_hmm
from torchcog.tagging.data.tags import TAGS

# Added to every expected count: it leaves no text impossible, and keeps clear of slow subnormal floats.
PSEUDOCOUNT = 1e-7
# After each of these iterations, only the likelier half of a parent's restarts goes on.
HALVINGS = (30, 60, 90, 120, 160, 220)
MAX_PIECE = 500  # tokens; a longer sentence is cut for EM, where it would hold up all others
RUNS_PER_THREAD = 16
CPU_TOKENS_PER_SECOND = 30e6  # per thread and run, for choosing a device


class EmSettings(NamedTuple):
    """How EM searches for the table of each parent."""

    restarts: int  # random starts
    iterations: int  # the most from each start
    tolerance: float  # a run stops when its log-likelihood per token gains less than this
    prune: bool  # whether runs are dropped at the `HALVINGS`
    seed: int


class Deciphered(NamedTuple):
    """The result of the best restart of each parent."""

    tables: Tensor  # [parent, cluster, tag] P(cluster | tag)
    perplexities: Tensor  # [parent] per token


def sample_sentences(symbols: np.ndarray, starts: np.ndarray, max_tokens: int, seed: int) -> Sequences:
    """Random sentences with about `max_tokens` tokens in all, or the whole text if it is shorter.

    `symbols` [token] is the text, and `starts` [sentence + 1] holds the first token of each sentence. One of
    more than `MAX_PIECE` tokens counts as several.
    """
    sentence, piece = enumerate_repeats(torch.from_numpy(np.ceil(np.diff(starts) / MAX_PIECE).astype(int)))
    starts = np.append(starts[sentence.numpy()] + MAX_PIECE * piece.numpy(), starts[-1])
    order = np.random.default_rng(seed).permutation(len(starts) - 1)
    chosen = np.sort(order[: 1 + np.searchsorted(np.diff(starts)[order].cumsum(), max_tokens)])
    lengths = torch.from_numpy(np.diff(starts)[chosen])
    sentence, position = enumerate_repeats(lengths)
    tokens = starts[chosen][sentence.numpy()] + position.numpy()
    return Sequences(torch.from_numpy(symbols[tokens]), running_total(lengths))


def decipher(
    text: Sequences,
    n_clusters: int,
    parents: Mapping[str, Tensor],
    smoothing: float,
    settings: EmSettings,
    device: str,
) -> Deciphered:
    """Learn a cipher table for each parent. A run leaves the batch once it has converged or is dropped.

    Args:
        text: Sentences of clusters.
        n_clusters: How many clusters there are.
        parents: The bigram counts [tag + 1, next tag + 1] of each parent, by its name.
        smoothing: What is added to each of those counts.
        settings: How to search.
        device: "auto", "cpu" or "cuda". The results are on the CPU.
    """
    n_tokens = len(text.symbols)
    n_steps = len(parents) * _most_steps(settings)
    where = choose_device(device, n_steps * n_tokens / CPU_TOKENS_PER_SECOND / torch.get_num_threads())
    counts = torch.stack(list(parents.values())).repeat_interleave(settings.restarts, 0)
    tables = torch.cat([_random_tables(name, n_clusters, settings) for name in parents])
    runs = HMM(*(weights.to(where) for weights in bigram_hmm(counts, smoothing, tables)))
    text = text.to(where)

    by_parent = (len(parents), settings.restarts)
    scores = torch.full([len(tables)], -math.inf, dtype=torch.float64, device=where)  # log-likelihood a token
    active = torch.arange(len(scores), device=where)
    n_kept = settings.restarts
    with progress_bar("deciphering", n_steps, "iterations") as bar:
        for iteration in range(1, settings.iterations + 1):
            log_likelihoods = threaded_map(partial(_em_step, runs, text), _batches(active))
            new_scores = torch.cat(list(log_likelihoods)) / n_tokens
            goes_on = new_scores - scores[active] >= settings.tolerance
            scores[active] = new_scores
            bar.update(len(parents) * n_kept)
            if settings.prune and iteration in HALVINGS:
                n_kept = math.ceil(n_kept / 2)
                ranks = scores.view(by_parent).argsort(descending=True, stable=True).argsort()
                goes_on &= ranks.flatten()[active] < n_kept
            active = active[goes_on]
            if not len(active):
                break
    best_scores, best = scores.view(by_parent).max(1)
    tables = runs.emissions.unflatten(0, by_parent)[torch.arange(len(parents), device=where), best]
    return Deciphered(tables.cpu(), (-best_scores).exp().cpu())


def _em_step(runs: HMM, text: Sequences, chosen: Tensor) -> Tensor:
    """Update the tables of the `chosen` runs in place. Returns their log-likelihoods before the update."""
    expected = hmm.expected_counts(HMM(*(weights.index_select(0, chosen) for weights in runs)), text)
    runs.emissions.index_copy_(0, chosen, _as_tables(expected.counts.add_(PSEUDOCOUNT)))
    return expected.log_likelihood


def _batches(active: Tensor) -> Sequence[Tensor]:
    """Split the active runs. A GPU takes all at once, and each CPU thread as many as its cache holds."""
    n_threads = torch.get_num_threads()
    n_batches = 1 if active.is_cuda else n_threads * math.ceil(len(active) / (n_threads * RUNS_PER_THREAD))
    return active.tensor_split(min(n_batches, len(active)))


def _most_steps(settings: EmSettings) -> int:
    """The steps of EM that all of one parent's restarts take together, if none converges."""
    halvings = HALVINGS if settings.prune else ()
    stops = np.minimum([0, *halvings, settings.iterations], settings.iterations)
    stages = enumerate(np.diff(stops).tolist())
    return sum(math.ceil(settings.restarts / 2**stage) * n_iterations for stage, n_iterations in stages)


def _random_tables(parent: str, n_clusters: int, settings: EmSettings) -> Tensor:
    """The first tables [restart, cluster, tag] of a parent, which do not depend on the other parents."""
    random = np.random.default_rng([settings.seed, zlib.crc32(parent.encode())])
    return _as_tables(torch.from_numpy(1 - random.random((settings.restarts, n_clusters, len(TAGS)))))


def _as_tables(counts: Tensor) -> Tensor:
    """P(cluster | tag) from `counts` [run, cluster, tag], which it overwrites."""
    return counts.div_(counts.sum(-2, keepdim=True)).float()
