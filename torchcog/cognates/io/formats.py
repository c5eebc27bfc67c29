"""The table of file formats. To add a format, write its reader or writer and give it a row.

A row names its functions as `module:function`, so that they are imported only when they are used.
"""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from torchcog.cognates.io.options import Reading
from torchcog.core.errors import UserError, check_choice
from torchcog.core.outputs import text_output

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
        writer: A function of the sets, an open text file and the `Writing`, or None if the format is only
            read. That of CLDF gets the path of its folder.
        reader: A function like `read`, or None if the format is only written.
        needs_sounds: False if it is written from the sets alone, so that the forms need not be readable.
    """

    name: str
    suffixes: tuple[str, ...]
    flavours: tuple[str, ...] = ()
    writer: str | None = None
    reader: str | None = None
    needs_sounds: bool = True

    def read(self, path: Path, reading: Reading, source: str) -> "WordList | WordPairs":
        """Read the file at `path`, which messages call `source`."""
        return resolve_name(str(self.reader))(path, reading, source)

    def write(self, sets: "CognateSets", target: str | Path | TextIO, writing: Writing) -> None:
        """Write `sets` to an open file, or to a path unless that would replace the input or a user's work."""
        writer = resolve_name(str(self.writer))
        if not isinstance(target, str | Path):
            writer(sets, target, writing)
        elif self is CLDF:
            writer(sets, Path(target).expanduser(), writing)
        else:
            with text_output(
                Path(target).expanduser(), sets.wordlist.origin.files, writing.overwrite
            ) as file:
                writer(sets, file, writing)

    def checked_flavour(self, flavour: str | None) -> str:
        """The given flavour if the format has it, or the default for None."""
        flavour = self.flavours[0] if flavour is None else flavour
        check_choice("flavour", flavour, self.flavours)
        return flavour


_READERS = "torchcog.cognates.io.reading:"
_TABLES = "torchcog.cognates.io.output:"
_CLDF = "torchcog.cognates.io.cldf.writing:"
_TREES = "torchcog.cognates.io.exports.phylogeny:"
_REPORTS = "torchcog.report.export:"

TSV = Format(
    "table",
    (".tsv", ".qlc", ".tab", ".txt"),
    ("edictor", "typed"),
    _TABLES + "write_tsv",
    _READERS + "read_text",
)
CLDF = Format("cldf", ("",), ("cldf",), _CLDF + "write_cldf", _READERS + "read_dataset")
FORMATS = (
    Format(
        "nexus", (".nex", ".nexus", ".nxs"), ("mrbayes", "beast"), _TREES + "write_nexus", needs_sounds=False
    ),
    Format(
        "newick",
        (".nwk", ".newick", ".tre", ".tree"),
        ("names", "mrbayes", "beast"),
        _TREES + "write_newick",
        needs_sounds=False,
    ),
    Format(
        "phylip",
        (".phy", ".phylip", ".dst", ".dist"),
        ("relaxed", "strict"),
        _TREES + "write_phylip",
        needs_sounds=False,
    ),
    Format("report", (".html", ".htm"), ("html",), _REPORTS + "write_report"),
    Format("graph", (".graphml",), ("graphml",), _REPORTS + "write_graph"),
    TSV,
    Format("csv", (".csv",), ("typed",), _TABLES + "write_csv", _READERS + "read_text"),
    Format("workbook", (".xlsx",), ("typed",), _TABLES + "write_xlsx", _READERS + "read_workbook"),
    Format("other workbook", (".xlsm", ".xlsb", ".xls", ".ods"), reader=_READERS + "read_workbook"),
    CLDF,
    Format("cldf metadata", (".json",), reader=_READERS + "read_dataset"),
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
