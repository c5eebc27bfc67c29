"""Reading, clustering and decipherment, on one core beside the peers, and the paper's protocol on a GPU."""

import lzma
import os
from functools import partial
from pathlib import Path

import numpy as np
import torch

import torchcog
from benchmarks.timing import compare, seconds
from torchcog.data.registry import locate
from torchcog.dp import HMM, Sequences, hmm
from torchcog.tagging.clusterers import CLUSTERERS
from torchcog.tagging.data.bigrams import bigram_hmm
from torchcog.tagging.metrics import mutual_information
from torchcog.tagging.models.cipher.decipherment import EmSettings, decipher, sample_sentences
from torchcog.tagging.models.cipher.parent_counts import DEFAULT
from torchcog.tagging.models.parents import shipped_counts

RAW_ENGLISH = Path(os.environ.get("TORCHCOG_DATA", "")) / "text" / "en"


def run() -> None:
    english = torchcog.read_corpus("ud/en")
    clusters = torchcog.Clusters(rare=3).fit(english).assign(english)
    _time_protocol(sample_sentences(clusters, english.starts, 200_000, 0))
    torch.set_num_threads(1)
    _time_reading()
    for name in CLUSTERERS:
        _time_clusterer(name, english)
    large = torchcog.Corpus.join([english, torchcog.read_corpus(RAW_ENGLISH)])
    for name in ("brown", "exchange"):
        _time_clusterer(name, large)
    _time_hmm(Sequences(torch.from_numpy(clusters), torch.from_numpy(english.starts)))


def _time_protocol(text: Sequences) -> None:
    """Time the paper's decipherment of sentences of clusters on a GPU, with and without pruning."""
    if not torch.cuda.is_available():
        print("\nThe paper's protocol: not timed, since there is no GPU")
        return
    parents = {lang: shipped_counts()[lang] for lang in DEFAULT}
    for prune in (False, True):
        settings = EmSettings(restarts=70, iterations=500, tolerance=1e-6, prune=prune, seed=0)
        taken = seconds(partial(decipher, text, 500, parents, 1.0, settings, "cuda"), 1)
        print(f"\nGPU: 10 parents, 70 restarts, {len(text.symbols):,} tokens, prune={prune}: {taken:.1f} s")


def _time_reading() -> None:
    [path] = locate("ud/en/en_ewt-ud-train")
    n_tokens = len(torchcog.read_corpus(path).tokens)

    def with_conllu() -> float:
        import conllu

        return n_tokens / seconds(lambda: conllu.parse(lzma.decompress(path.read_bytes()).decode()), 1)

    ours = n_tokens / seconds(lambda: torchcog.read_corpus(path), 3)
    compare("Reading compressed CoNLL-U", "tokens/s", ours, {"conllu": with_conllu})
    n_raw = len(torchcog.read_corpus(RAW_ENGLISH).tokens)
    compare(
        "Reading and tokenising text",
        "tokens/s",
        n_raw / seconds(lambda: torchcog.read_corpus(RAW_ENGLISH), 1),
    )


def _time_clusterer(name: str, corpus: torchcog.Corpus) -> None:
    model = torchcog.Clusters(clusterer=name)
    try:
        taken = seconds(lambda: model.fit(corpus), 1)
    except torchcog.UserError as error:
        print(f"\n{error}")
        return
    bits = mutual_information(model.word_clusters.cluster_bigrams)
    print(
        f"\n{name}, 500 clusters of {len(corpus.tokens):,} tokens: {taken:.2f} s, MI {bits:.3f} bits",
        flush=True,
    )


def _time_hmm(text: Sequences) -> None:
    """Time EM and Viterbi on sentences of clusters, beside hmmlearn."""
    counts = shipped_counts()["fr"]
    n_tokens = len(text.symbols)
    iterations = 5
    table = torch.rand(500, 17, dtype=torch.float64)
    model = bigram_hmm(counts, 1.0, table / table.sum(0))
    arguments = text.symbols.numpy()[:, None], text.lengths.numpy()

    def ours(restarts: int) -> float:
        settings = EmSettings(restarts, iterations, 0, False, 0)
        taken = seconds(lambda: decipher(text, 500, {"fr": counts}, 1.0, settings, "cpu"), 3)
        return restarts * iterations * n_tokens / taken

    def em_peer() -> float:
        return iterations * n_tokens / seconds(lambda: _hmmlearn(model, iterations).fit(*arguments), 1)

    def viterbi_peer() -> float:
        return n_tokens / seconds(lambda: _hmmlearn(model, 1).decode(*arguments), 1)

    compare("EM, one run alone", "tokens/s", ours(1), {"hmmlearn, scaling": em_peer})
    compare("EM, 70 runs", "tokens/s", ours(70))
    compare(
        "Viterbi",
        "tokens/s",
        n_tokens / seconds(lambda: hmm.viterbi(model, text)),
        {"hmmlearn": viterbi_peer},
    )


def _hmmlearn(model: HMM, iterations: int) -> object:
    """The same HMM in hmmlearn, which has no end state. Like the cipher, it learns only the emissions."""
    from hmmlearn.hmm import CategoricalHMM

    peer = CategoricalHMM(
        17, n_iter=iterations, tol=-np.inf, params="e", init_params="", implementation="scaling"
    )
    weights = (x.double() for x in (model.start, model.transitions, model.emissions.T))
    peer.startprob_, peer.transmat_, peer.emissionprob_ = (
        (x / x.sum(-1, keepdim=True)).numpy() for x in weights
    )
    return peer
