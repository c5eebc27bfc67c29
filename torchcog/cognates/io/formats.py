"""The table of file formats. To add a format, write its reader or writer and give it a row.

A row names its functions as `module:function`, so that they are imported only when they are used.
"""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from torchcog.cognates.io.options import Reading
from torchcog.core.errors import UserError, check_choice
from torchcog.core.outputs import check_output

if TYPE_CHECKING:
    from torchcog.cognates.data.cognate_sets import CognateSets
    from torchcog.cognates.data.pairs import WordPairs
    from torchcog.cognates.data.wordlist import WordList


class Writing(NamedTuple):
    """The options that every writer is given. `torchcog.export` explains them."""

    flavour: str
    overwrite: bool
    sources: str | Path | None = None
    tree: str = "nj"
    expert: str | None = None
    graph_options: Mapping[str, Any] = {}


class Format(NamedTuple):
    """A file format.

    Attributes:
        name: What the code calls it.
        suffixes: The endings of its files in lower case, the usual one first. "" stands for a folder.
        flavours: The variants that can be written, with the default of `export` first.
        reader: A function like `read`, or None if the format is only written.
        writer: A function like `write`, or None if the format is only read.
        needs_sounds: False if it is written from the sets alone, so that the forms need not be readable.
    """

    name: str
    suffixes: tuple[str, ...]
    flavours: tuple[str, ...]
    reader: str | None
    writer: str | None
    needs_sounds: bool = True

    def read(self, path: Path, reading: Reading, source: str) -> "WordList | WordPairs":
        """Read the file at `path`, which messages call `source`."""
        return resolve_name(str(self.reader))(path, reading, source)

    def write(self, sets: "CognateSets", path: Path, writing: Writing) -> None:
        """Write `sets` to `path`, unless that would replace the input or a user's work."""
        if self is not CLDF:  # whose writer checks each of its files
            check_output(path, sets.wordlist.origin.files, writing.overwrite)
        resolve_name(str(self.writer))(sets, path, writing)

    def checked_flavour(self, flavour: str | None) -> str:
        """The given flavour if the format has it, or the default for None."""
        flavour = self.flavours[0] if flavour is None else flavour
        check_choice("flavour", flavour, self.flavours)
        return flavour


_READING = "torchcog.cognates.io.reading:"
_OUTPUT = "torchcog.cognates.io.output:"
_TREES = "torchcog.cognates.io.exports.tree_output:"
_EXPORT = "torchcog.report.export:"

TSV = Format(
    "table",
    (".tsv", ".qlc", ".tab", ".txt"),
    ("edictor", "typed"),
    _READING + "read_text",
    _OUTPUT + "write_tsv",
)
CLDF = Format("cldf", ("",), ("cldf",), _READING + "read_dataset", _OUTPUT + "write_dataset")
FORMATS = (
    Format("nexus", (".nex", ".nexus", ".nxs"), ("mrbayes", "beast"), None, _TREES + "write_nexus", False),
    Format(
        "newick",
        (".nwk", ".newick", ".tre", ".tree"),
        ("names", "mrbayes", "beast"),
        None,
        _TREES + "write_newick",
        False,
    ),
    Format(
        "phylip",
        (".phy", ".phylip", ".dst", ".dist"),
        ("relaxed", "strict"),
        None,
        _TREES + "write_phylip",
        False,
    ),
    Format("report", (".html", ".htm"), ("html",), None, _EXPORT + "write_report"),
    Format("graph", (".graphml",), ("graphml",), None, _EXPORT + "write_graph"),
    TSV,
    Format("csv", (".csv",), ("typed",), _READING + "read_text", _OUTPUT + "write_csv"),
    Format("workbook", (".xlsx",), ("typed",), _READING + "read_workbook", _OUTPUT + "write_xlsx"),
    Format("other workbook", (".xlsm", ".xlsb", ".xls", ".ods"), (), _READING + "read_workbook", None),
    CLDF,
    Format("cldf metadata", (".json",), (), _READING + "read_dataset", None),
)


def format_with_suffix(path: Path) -> Format | None:
    """The format that the suffix of `path` names, if it has a suffix that does."""
    return next((row for row in FORMATS if path.suffix and path.suffix.lower() in row.suffixes), None)


def input_format(path: Path) -> Format:
    """The format to read `path` in. A file with any other suffix is text, whose content tells the rest."""
    format = CLDF if path.is_dir() else format_with_suffix(path)
    return format if format and format.reader else TSV


def output_format(target: str | Path) -> Format:
    """The format that `export` writes to `target`. A folder, or a name without a suffix, gets CLDF."""
    path = Path(target).expanduser()
    is_folder = str(target).endswith(("/", "\\")) or path.is_dir() or not path.suffix
    format = CLDF if is_folder else format_with_suffix(path)
    if format is None or format.writer is None:
        known = ", ".join(row.suffixes[0] for row in FORMATS if row.writer and row is not CLDF)
        raise UserError(f"{target}: no format has this suffix; choose one of {known}, or a folder/ for CLDF")
    return format
