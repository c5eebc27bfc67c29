"""Our InfoMap beside the infomap package: time on one core, and the description length reached."""

import numpy as np

import torchcog
from benchmarks.inputs import asjp_nodes, wordlist
from benchmarks.timing import compare, seconds
from tests.infomap_package import code_length, run_package, word_links
from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.infomap import infomap
from torchcog.cognates.data.nodes import Nodes


def run() -> None:
    for name in ("table2/mayan", "table2/abvd"):
        _compare(f"the concepts of {name}", Nodes(wordlist(name), wordlist(name).groups()))
    _compare("'stone' in all of ASJP 20", asjp_nodes("stone"))


def _compare(title: str, nodes: Nodes) -> None:
    blocks = [Graphs.of(block, nodes.copies) for block in torchcog.OnlinePMI.load().close_pairs(nodes, 0.5)]
    graphs = [graph for block in blocks for graph in block.split(0)]
    links = [word_links(graph) for graph in graphs]
    n_words, theirs = nodes.copies.sum(), []

    def package() -> None:
        results = map(run_package, links, (graph.copies.sum() for graph in graphs))
        theirs[:] = ([module for _, module in sorted(result.modules().items())] for result in results)

    ours = n_words / seconds(lambda: [infomap(block, 0) for block in blocks], 3)
    compare(
        f"One core: InfoMap on {title}",
        "words/s",
        ours,
        {"infomap package, one trial": lambda: n_words / seconds(package, 1)},
    )
    our_modules = [np.repeat(infomap(graph, 0), graph.copies) for graph in graphs]
    for name, modules in (("torchcog", our_modules), ("infomap package", theirs)):
        if modules:
            bits = np.mean(list(map(code_length, links, modules)))
            print(f"  {name}: mean description length {bits:.4f} bits")
