"""The name tagger and the parser as whole commands, and the tree decoders beside networkx."""

import tempfile

import networkx as nx
import torch

from benchmarks.tag_commands import TEXTS
from benchmarks.timing import compare, run_python, seconds
from torchcog.dp import best_projective_trees, best_trees

COMMANDS = (
    "train model=name_tagger data=masakhaner1 lang=rw out={runs}/names",
    "names sample -o out.tsv checkpoint={runs}/names",
    "names {texts}/rw -o out.tsv checkpoint={runs}/names",
    "train model=parser data=ud lang=sv out={runs}/parser",
    "parse sample -o out.conllu checkpoint={runs}/parser",
    "parse {texts}/en -o out.conllu checkpoint={runs}/parser",
    "parse ud/sv -o out.conllu checkpoint={runs}/parser decoder=projective",
)


def decoders() -> None:
    scores = torch.randn(100, 25, 26)

    def networkx() -> float:
        weights = torch.nn.functional.pad(scores[:5] + 100, (0, 0, 1, 0)).mT.numpy()
        graphs = [nx.from_numpy_array(x, create_using=nx.DiGraph) for x in weights]
        return len(graphs) / seconds(lambda: list(map(nx.maximum_spanning_arborescence, graphs)), 1)

    rate = len(scores) / seconds(lambda: best_trees(scores))
    compare("Spanning trees of 25 words, one core", "trees/s", rate, {"networkx": networkx})
    compare("Projective trees", "trees/s", len(scores) / seconds(lambda: best_projective_trees(scores)))


def run() -> None:
    print("\nWhole commands")
    with tempfile.TemporaryDirectory() as runs:
        for command in COMMANDS:
            used = run_python("-m", "torchcog", *(x.format(runs=runs, texts=TEXTS) for x in command.split()))
            print(f"  {used.seconds:6.1f} s {used.gigabytes:5.1f} GB  torchcog {command}", flush=True)
    torch.set_num_threads(1)
    decoders()
