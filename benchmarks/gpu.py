"""The DP functions and training on the GPU, beside all cores of the same machine."""

from collections.abc import Callable

import torch
from torch.profiler import ProfilerActivity, profile

import torchcog
from benchmarks.inputs import asjp_nodes, out_of_family_pairs
from benchmarks.timing import compare, seconds
from torchcog import dp
from torchcog.cognates.data.sounds.sca import in_context


def run() -> None:
    if not torch.cuda.is_available():
        print("\nGPU: not timed, since there is none")
        return
    scoring = torchcog.OnlinePMI.load().scoring
    for title, nodes in (
        ("each concept", asjp_nodes()),
        ("each family and concept", asjp_nodes(None, "wals")),
    ):
        _compare_devices(
            f"affine-gap scores of all {nodes.n_pairs():,} pairs of forms within {title} of ASJP 20",
            nodes.n_pairs(),
            lambda words, groups: dp.all_pair_scores(words, scoring, groups),
            nodes.words,
            nodes.groups,
        )
    pairs = out_of_family_pairs()
    a, b = (pairs.words[side] for side in pairs.indices.T)
    for function in (dp.alignment_scores, dp.align, dp.aligned_counts):
        title = f"{function.__name__} on a list of {len(a):,} pairs"
        _compare_devices(title, len(a), lambda a, b, function=function: function(a, b, scoring), a, b)

    hmm, table = torchcog.OnlinePHMM.load().hmm, torchcog.SCA().symbol_scores()
    for title, work, words in (
        ("the pair HMM's batch E-step", lambda x: dp.pair_hmm.expected_counts(x, hmm), pairs.words),
        ("the pair HMM's Viterbi scores", lambda x: dp.pair_hmm.viterbi_scores(x, hmm), pairs.words),
        ("SCA's scores", lambda x: dp.overlap_scores(x, table), in_context(pairs.words)),
    ):
        _compare_devices(
            f"{title} on that list",
            len(pairs),
            lambda *x, work=work: work(dp.Pairs(*x)),
            words,
            pairs.indices,
        )

    for kind in (torchcog.OnlinePMI, torchcog.OnlinePHMM):
        _compare_training(kind, pairs)


def _compare_training(kind: type, pairs: torchcog.WordPairs) -> None:
    models = [kind(m=2**s, alpha=(10 + step) / 20) for s in range(5, 16) for step in range(11)]

    def train(device: str) -> None:
        kind.fit_together(models, pairs, device)

    def weights() -> list[torch.Tensor]:
        return [torch.cat([x.flatten() for x in model.buffers()]) for model in models]

    on_gpu, in_kernels = seconds(lambda: train("cuda"), 3), _kernel_seconds(lambda: train("cuda"))
    gpu_weights, on_cpu = weights(), seconds(lambda: train("cpu"), 1)
    n_same = sum(map(torch.equal, weights(), gpu_weights))
    print(f"\nGPU: the paper's {len(models)} settings of {kind.name}, 5 passes over {len(pairs):,} pairs")
    print(f"  {on_gpu:.2f} s, {in_kernels:.2f} s of it in kernels")
    print(f"  {on_cpu:.2f} s on all cores: {on_cpu / on_gpu:.1f}x")
    print(f"  {n_same} of the {len(models)} models have the same bits on both devices")


def _compare_devices(
    title: str, n_pairs: int, work: Callable[..., object], *inputs: dp.Words | torch.Tensor
) -> None:
    on_gpu = [x.to("cuda") for x in inputs]
    on_cpu = {"torchcog on all cores": lambda: n_pairs / seconds(lambda: work(*inputs), 3)}
    compare(f"GPU: {title}", "pairs/s", n_pairs / seconds(lambda: work(*on_gpu), 9), on_cpu)
    in_kernels = n_pairs / _kernel_seconds(lambda: work(*on_gpu))
    print(f"  {'in GPU kernels alone':28}{in_kernels / 1e9:8.2f} G pairs/s")


def _kernel_seconds(work: Callable[[], object]) -> float:
    with profile(activities=[ProfilerActivity.CUDA], acc_events=True) as profiler:
        work()
        torch.cuda.synchronize()
    return sum(event.self_device_time_total for event in profiler.key_averages()) / 1e6
