"""SCA and LexStat beside LingPy's on the 16 families of `cleaned`: F, and the CPU time of whole commands."""

from importlib.util import find_spec

import numpy as np

import torchcog
from benchmarks.lingpy_sets import lingpy_f_and_seconds
from benchmarks.timing import run_python
from torchcog.cognates.io.datasets import read_data


def run() -> None:
    if not find_spec("lingpy"):
        print("\nSCA and LexStat: not compared, since LingPy is not installed")
        return
    for method in ("sca", "lexstat"):
        print(f"\n{method:14}  F: torchcog  LingPy  CPU seconds: torchcog   LingPy")
        torchcog.cluster("sample", method)  # compiles
        rows = []
        for name, wordlist in read_data("cleaned").items():
            ours = run_python(
                "-m", "torchcog", "cluster", f"cleaned/{name}", "-o", "out.tsv", f"model={method}"
            )
            their_f, their_seconds = lingpy_f_and_seconds(method, wordlist)
            rows.append(
                (torchcog.cluster(wordlist, method).score().f, their_f, ours.cpu_seconds, their_seconds)
            )
            _show(name, *rows[-1])
        _show("mean", *np.mean(rows, 0))


def _show(name: str, our_f: float, their_f: float, ours: float, theirs: float) -> None:
    print(f"  {name:19}{our_f:.4f}  {their_f:.4f}{ours:23.1f}{theirs:9.1f}{theirs / ours:7.1f}x", flush=True)
