"""The writers of trees, and of the matrices from which other programs infer them."""

from pathlib import Path

from torchcog.cognates.analysis.trees.building import build_tree
from torchcog.cognates.analysis.trees.characters import Characters
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.io.exports.nexus import nexus_lines, taxon_labels
from torchcog.cognates.io.exports.phylip import phylip_lines
from torchcog.cognates.io.formats import Writing
from torchcog.core.outputs import text_output


def write_nexus(sets: CognateSets, path: Path, writing: Writing) -> None:
    with text_output(path, overwrite=writing.overwrite) as file:
        file.writelines(nexus_lines(Characters.of(sets), writing.flavour))


def write_phylip(sets: CognateSets, path: Path, writing: Writing) -> None:
    with text_output(path, overwrite=writing.overwrite) as file:
        file.writelines(phylip_lines(*sets.distances(), writing.flavour))


def write_newick(sets: CognateSets, path: Path, writing: Writing) -> None:
    """Write the tree of the doculects, under their names or else under the labels that NEXUS gives them."""
    doculects, distances = sets.distances()
    tree = build_tree(doculects, distances, writing.tree)
    label_of = dict(zip(doculects, taxon_labels(doculects), strict=True))
    labels = None if writing.flavour == "names" else [label_of[name] for name in tree.names]
    with text_output(path, overwrite=writing.overwrite) as file:
        file.write(tree.newick(labels) + "\n")
