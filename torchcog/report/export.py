"""A result in the format that a file's name asks for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from torchcog.cognates.analysis.trees import building as trees
from torchcog.cognates.analysis.trees.characters import Characters
from torchcog.cognates.clustering.cognate_graph import cognate_graph
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.io import nexus, phylip
from torchcog.core.errors import UserError, check_choice
from torchcog.core.outputs import binary_output, check_output, text_output
from torchcog.report.html.cognates import cognate_report
from torchcog.report.html.text import text_report
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText

# Each format's suffixes, and its flavours with the default first.
FORMATS = {
    "nexus": ((".nex", ".nexus", ".nxs"), nexus.FLAVOURS),
    "newick": ((".nwk", ".newick", ".tre", ".tree"), ("names", *nexus.FLAVOURS)),
    "phylip": ((".phy", ".phylip", ".dst", ".dist"), phylip.FLAVOURS),
    "report": ((".html", ".htm"), ("html",)),
    "graph": ((".graphml",), ("graphml",)),
    "table": ((".tsv", ".qlc", ".tab", ".txt"), ("edictor", "typed")),
    "spreadsheet": ((".xlsx", ".csv"), ("typed",)),
    "cldf": (("",), ("cldf",)),
}
OF_SETS_ALONE = ("nexus", "newick", "phylip")


def format_of(target: str | Path, flavour: str | None) -> tuple[str, str]:
    """The format and its flavour."""
    path = Path(target).expanduser()
    suffix = "" if str(target).endswith(("/", "\\")) or path.is_dir() else path.suffix.lower()
    for format, (suffixes, flavours) in FORMATS.items():
        if suffix in suffixes:
            check_choice("flavour", flavours[0] if flavour is None else flavour, flavours)
            return format, flavour or flavours[0]
    known = ", ".join(suffixes[0] for suffixes, _ in FORMATS.values())
    raise UserError(f"{target}: no format has this suffix; choose one of {known}or a folder/ for CLDF")


def export(
    result: CognateSets | TaggedText | Corpus,
    target: str | Path,
    flavour: str | None = None,
    *,
    tree: str = "nj",
    expert: str | None = None,
    sources: str | Path | None = None,
    overwrite: bool = False,
    **graph_options: Any,
) -> None:
    """Write .nex, .nwk, .phy, .html, .graphml, .tsv, .xlsx or a folder of CLDF; of tagged text, only .html.

    `overwrite` allows replacing a file that torchcog did not write, or that was edited since.
    `graph_options` are those of `cognate_graph`.
    """
    (format, flavour), path = format_of(target, flavour), Path(target).expanduser()
    check_choice("tree", tree, trees.METHODS)
    if not isinstance(result, CognateSets):
        _export_text(result, path, format, overwrite)
    elif format == "cldf":
        result.write(f"{path}/", sources=sources, overwrite=overwrite)
    elif format in ("table", "spreadsheet"):
        result.write(path, flavour, overwrite=overwrite)
    else:
        check_output(path, result.wordlist.origin.files, overwrite)
        if format == "graph":
            _write_graph(cognate_graph(result, **graph_options), path, overwrite)
        else:
            _write_lines(_lines(result, format, flavour, tree, expert), path, overwrite)


def _lines(sets: CognateSets, format: str, flavour: str, method: str, expert: str | None) -> Iterable[str]:
    if format == "nexus":
        return nexus.nexus_lines(Characters.of(sets), flavour)
    if format == "phylip":
        return phylip.phylip_lines(*sets.distances(), flavour)
    if format == "report":
        return [cognate_report(sets, method, expert)]
    doculects, distances = sets.distances()
    tree, label_of = (
        trees.build_tree(doculects, distances, method),
        dict(zip(doculects, nexus.taxon_labels(doculects), strict=True)),
    )
    return [tree.newick(None if flavour == "names" else [label_of[name] for name in tree.names]), "\n"]


def _export_text(text: TaggedText | Corpus, path: Path, format: str, overwrite: bool) -> None:
    corpus, tags = (text.corpus, text.tags) if isinstance(text, TaggedText) else (text, text.gold())
    if format != "report":
        raise UserError(f"{corpus.source}: is tagged text, which has only a report; name an .html file")
    check_output(path, corpus.files, overwrite)
    _write_lines([text_report(corpus, tags)], path, overwrite)


def _write_lines(lines: Iterable[str], path: Path, overwrite: bool) -> None:
    with text_output(path, overwrite=overwrite) as file:
        file.writelines(lines)


def _write_graph(graph: Any, path: Path, overwrite: bool) -> None:
    import networkx  # slow to import

    with binary_output(path, overwrite=overwrite) as file:
        networkx.write_graphml(graph, file)
