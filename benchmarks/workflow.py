"""What follows clustering: alignments and trees beside LingPy's, and whole export commands."""

import tempfile
from collections import defaultdict
from pathlib import Path

import torch

import torchcog
from benchmarks.timing import compare, run_python, seconds
from torchcog.cognates.analysis.alignments import align_sets
from torchcog.cognates.analysis.trees.building import build_tree

INPUTS = ("sample", "cleaned/abvd", "asjp20")
OUTPUTS = ("a.nex", "a.nwk", "a.phy", "a.html", "a.graphml", "a.tsv", "a.xlsx", "cldf/")


def run() -> None:
    n_threads = torch.get_num_threads()
    torch.set_num_threads(1)
    sets = torchcog.cluster("cleaned/abvd", "online_pmi")
    wordlist, (doculects, distances) = sets.wordlist, sets.distances()
    members = defaultdict(list)
    for id_, segments in zip(sets.ids, wordlist.segments, strict=True):
        members[id_].append(list(segments))

    def lingpy_alignments() -> float:
        from lingpy import Multiple

        several = [words for id_, words in members.items() if id_ and len(words) > 1]
        return len(wordlist) / seconds(lambda: [Multiple(words).prog_align() for words in several], 1)

    def lingpy_tree() -> float:
        from lingpy import neighbor

        return 1 / seconds(lambda: neighbor(distances.tolist(), list(map(str, range(len(doculects))))), 1)

    rate = len(wordlist) / seconds(lambda: align_sets(wordlist, sets.ids))
    compare("Aligning the sets of cleaned/abvd, one core", "words/s", rate, {"LingPy": lingpy_alignments})
    rate = 1 / seconds(lambda: build_tree(doculects, distances))
    compare("Neighbour joining of its 100 doculects", "trees/s", rate, {"LingPy": lingpy_tree})
    torch.set_num_threads(n_threads)

    print("\nWhole commands, second run")
    with tempfile.TemporaryDirectory() as folder:
        for name in INPUTS:
            result = Path(folder) / "result.tsv"
            torchcog.cluster(name, "online_pmi").write(result)
            for output in (x for x in OUTPUTS if (name, x) != ("asjp20", "a.graphml")):  # over the limit
                _, used = (
                    run_python("-m", "torchcog", "export", str(result), "-o", output, "model=online_pmi")
                    for _ in range(2)
                )
                print(
                    f"  {used.seconds:6.1f} s {used.gigabytes:5.1f} GB  export {name} -o {output}", flush=True
                )
