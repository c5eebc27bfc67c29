"""Writing a result in the format that a file's name asks for, and the writers of reports and graphs."""

from pathlib import Path
from typing import Any, TextIO

from torchcog.cognates.analysis.trees.building import TREE_METHODS
from torchcog.cognates.clustering.cognate_graph import cognate_graph
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.io.formats import Writing, output_format
from torchcog.core.errors import UserError, check_choice
from torchcog.core.outputs import text_output
from torchcog.report.html.cognates import cognate_report
from torchcog.report.html.text import text_report
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText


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
    """Write cognate sets in the format that the suffix of `target` names, or a report on tagged text.

    Args:
        result: Cognate sets, tagged text, or a corpus that has its own tags.
        target: A file that ends in .nex, .nwk, .phy, .html, .graphml, .tsv, .csv or .xlsx, or a folder for
            CLDF. Text can only go to .html.
        flavour: The variant of the format, such as "beast" for .nex. Each format has a default.
        tree: How the tree of .nwk and .html is built: "nj" or "upgma".
        expert: For .html, the title of the column of sets to compare with; by default the list's own.
        sources: For CLDF, a BibTeX file with the entries that the list cites.
        overwrite: Whether to replace a file that torchcog did not write, or that was edited since.
        **graph_options: For .graphml, the keywords of `cognate_graph`.
    """
    format = output_format(target)
    writing = Writing(format.checked_flavour(flavour), overwrite, sources, tree, expert, graph_options)
    check_choice("tree", tree, TREE_METHODS)
    if isinstance(result, CognateSets):
        format.write(result, target, writing)
        return
    corpus, tags = (result.corpus, result.tags) if isinstance(result, TaggedText) else (result, result.gold())
    if format.name != "report":
        raise UserError(f"{corpus.source}: is tagged text, which has only a report; name an .html file")
    with text_output(Path(target).expanduser(), corpus.files, overwrite) as file:
        file.write(text_report(corpus, tags))


def write_report(sets: CognateSets, file: TextIO, writing: Writing) -> None:
    file.write(cognate_report(sets, writing.tree, writing.expert))


def write_graph(sets: CognateSets, file: TextIO, writing: Writing) -> None:
    """Write the words and the links between them as GraphML."""
    import networkx  # slow to import

    networkx.write_graphml(cognate_graph(sets, **writing.graph_options), file.buffer)
