"""EM for the cipher table P(cluster | tag) under a fixed tag model (Cardenas et al. 2019, section 3.3)."""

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
from torchcog.dp.triangles import enumerate_repeats, running_total
from torchcog.tagging.data.bigrams import bigram_hmm
from torchcog.tagging.data.tags import TAGS

# Added to every expected count: it leaves no text impossible, and keeps clear of slow subnormal floats.
PSEUDOCOUNT = 1e-7
# After each of these iterations, only the likelier half of a parent's restarts goes on.
HALVINGS = (30, 60, 90, 120, 160, 220)
MAX_PIECE = 500  # tokens; a longer sentence is cut for EM, where it would hold up all others
RUNS_PER_THREAD = 16
CPU_TOKENS_PER_SECOND = 30e6  # per thread and run, for choosing a device


class Search(NamedTuple):
    restarts: int
    iterations: int
    tolerance: float
    prune: bool
    seed: int


class Deciphered(NamedTuple):
    """The best restart of each parent."""

    tables: Tensor  # [parent, cluster, tag]
    perplexities: Tensor  # [parent] per token


def sample_sentences(symbols: np.ndarray, starts: np.ndarray, max_tokens: int, seed: int) -> Sequences:
    """Random sentences with about `max_tokens` tokens, or all."""
    sentence, piece = enumerate_repeats(torch.from_numpy(-(-np.diff(starts) // MAX_PIECE)))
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
    search: Search,
    device: str,
) -> Deciphered:
    """All parents and restarts are one batch, which a run leaves once it has converged or is dropped."""
    n_tokens, shape = len(text.symbols), (len(parents), search.restarts)
    cpu_seconds = len(parents) * _work(search) * n_tokens / CPU_TOKENS_PER_SECOND / torch.get_num_threads()
    where = choose_device(device, cpu_seconds)
    counts = torch.stack(list(parents.values())).repeat_interleave(search.restarts, 0)
    tables = torch.cat([_random_tables(name, n_clusters, search) for name in parents])
    runs, text = HMM(*(x.to(where) for x in bigram_hmm(counts, smoothing, tables))), text.to(where)

    fits = torch.full([len(tables)], -math.inf, dtype=torch.float64, device=where)  # log-likelihood a token
    active, n_kept = torch.arange(len(fits), device=where), search.restarts
    with progress_bar("deciphering", len(parents) * _work(search), "iterations") as bar:
        for iteration in range(1, search.iterations + 1):
            log_likelihoods = threaded_map(partial(_em_step, runs, text), _batches(active))
            new_fits = torch.cat(list(log_likelihoods)) / n_tokens
            goes_on = new_fits - fits[active] >= search.tolerance
            fits[active] = new_fits
            bar.update(len(parents) * n_kept)
            if search.prune and iteration in HALVINGS:
                n_kept = -(-n_kept // 2)
                ranks = fits.view(shape).argsort(descending=True, stable=True).argsort()
                goes_on &= ranks.flatten()[active] < n_kept
            if not len(active := active[goes_on]):
                break
    best_fits, best = fits.view(shape).max(1)
    tables = runs.emissions.unflatten(0, shape)[torch.arange(len(parents), device=where), best]
    return Deciphered(tables.cpu(), (-best_fits).exp().cpu())


def _em_step(runs: HMM, text: Sequences, chosen: Tensor) -> Tensor:
    """Update the chosen runs' tables. Returns their log-likelihoods before that."""
    expected = hmm.expected_counts(HMM(*(weights.index_select(0, chosen) for weights in runs)), text)
    runs.emissions.index_copy_(0, chosen, _normalised(expected.counts.add_(PSEUDOCOUNT)))
    return expected.log_likelihood


def _batches(active: Tensor) -> Sequence[Tensor]:
    """A GPU takes all runs at once, and each CPU thread as many as its cache holds."""
    n_threads = torch.get_num_threads()
    n_batches = 1 if active.is_cuda else n_threads * math.ceil(len(active) / (n_threads * RUNS_PER_THREAD))
    return active.tensor_split(min(n_batches, len(active)))


def _work(search: Search) -> int:
    """The iterations of one parent's restarts, if none converges."""
    halvings = HALVINGS if search.prune else ()
    stops = [0, *(min(stop, search.iterations) for stop in halvings), search.iterations]
    return sum(-(-search.restarts // 2**index) * n for index, n in enumerate(np.diff(stops).tolist()))


def _random_tables(parent: str, n_clusters: int, search: Search) -> Tensor:
    """A parent's restarts are the same whichever other parents there are."""
    random = np.random.default_rng([search.seed, zlib.crc32(parent.encode())])
    return _normalised(torch.from_numpy(1 - random.random((search.restarts, n_clusters, len(TAGS)))))


def _normalised(counts: Tensor) -> Tensor:
    return counts.div_(counts.sum(-2, keepdim=True)).float()
