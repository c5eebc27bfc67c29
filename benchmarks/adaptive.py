"""`adaptive` beside LingPy's LexStat-Infomap, on the lists that played no part in its design."""

import json
import tempfile
from pathlib import Path

import numpy as np

import torchcog
from benchmarks.lingpy_sets import lingpy_f_and_seconds
from benchmarks.timing import run_python
from torchcog.cognates.datasets import read_data
from torchcog.cognates.morphemes import morphemes_of


def f_without_family(data: str, *settings: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as out:
        run_python(
            "-m", "torchcog", "train", "experiment=leave_family_out", f"eval={data}", f"out={out}", *settings
        )
        return {
            name: x["f"] for name, x in json.loads(Path(out, "metrics.json").read_bytes())["datasets"].items()
        }


def lingpy_partial_f(wordlist: torchcog.WordList) -> float:
    """LingPy's partial LexStat with InfoMap at 0.55, scored like ours: by morphemes, concept by concept."""
    from lingpy.compare.partial import Partial

    words = zip(wordlist.doculects, wordlist.concepts, wordlist.segments, strict=True)
    rows = {
        id_: [doculect, concept, "".join(x), list(x)] for id_, (doculect, concept, x) in enumerate(words, 1)
    }
    partial = Partial({0: ["doculect", "concept", "ipa", "tokens"]} | rows, split_on_tones=False)
    partial.get_partial_scorer()
    partial.partial_cluster(method="lexstat", threshold=0.55, cluster_method="infomap", ref="found")
    ids = np.array([id_ for row in rows for id_ in partial[row, "found"]])
    return torchcog.CognateSets(morphemes_of(wordlist)[0], ids + 1, np.ones(len(ids))).score().f


def run() -> None:
    print(f"\n{'F, each family left out':34}adaptive  lexstat   LingPy")
    rows = []
    for data in ("extra", "cldf"):
        ours = f_without_family(data)
        for name, wordlist in read_data(data).items():
            lexstat = torchcog.cluster(wordlist, "lexstat", partial=False).score().f
            rows.append((ours[name], lexstat, lingpy_f_and_seconds("lexstat", wordlist)[0]))
            print(f"  {name:31}", *(f"{f:8.4f}" for f in rows[-1]), flush=True)
    print(f"  {'mean':31}", *(f"{f:8.4f}" for f in np.mean(rows, 0)))

    [ours] = f_without_family("cldf/liusinitic", "partial=true").values()
    theirs = lingpy_partial_f(torchcog.read_wordlist("cldf/liusinitic"))
    print(f"\nPartial cognates of liusinitic: adaptive {ours:.4f}, LingPy {theirs:.4f}")

    _, used = (run_python("-m", "torchcog", "cluster", "cleaned/abvd", "-o", "out.tsv") for _ in range(2))
    seconds = lingpy_f_and_seconds("lexstat", torchcog.read_wordlist("cleaned/abvd"))[1]
    print(
        f"CPU seconds on cleaned/abvd: {used.cpu_seconds:.1f}, LingPy {seconds:.0f}, {seconds / used.cpu_seconds:.0f}x"
    )
