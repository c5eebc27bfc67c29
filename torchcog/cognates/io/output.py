"""Writing the input's table with its cognate sets, as text or a workbook. Cells stay as typed."""

from pathlib import Path
from typing import TextIO

from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cldf.writing import check_folder
from torchcog.cognates.io.exports.edictor import edictor_lines
from torchcog.cognates.io.files.delimited import join_rows
from torchcog.cognates.io.files.formulas import guard_formulas
from torchcog.cognates.io.files.workbook_writing import workbook_bytes
from torchcog.cognates.io.formats import CLDF, TSV, Format, Writing, format_with_suffix
from torchcog.cognates.io.reading import without_garbage_collection
from torchcog.cognates.io.sets.result_table import with_results
from torchcog.core.errors import UserError, check_choice, check_flag
from torchcog.core.files import real_path
from torchcog.core.outputs import check_output


def check_target(target: str | Path | TextIO, wordlist: WordList, flavour: str, overwrite: bool) -> Format:
    """The format in which `CognateSets.write` writes the sets of `wordlist` to `target`.

    Raises a `UserError` if it cannot, so a command calls this before it does any work.
    """
    check_choice("flavour", flavour, ("typed", "edictor"))
    check_flag("overwrite", overwrite)
    if not isinstance(target, str | Path):
        return TSV
    path = Path(target).expanduser()
    if is_cldf_folder(target, wordlist):
        check_folder(path, wordlist.origin.files, overwrite)
        return CLDF
    format = format_with_suffix(path) if path.suffix else TSV
    if format is None or format.reader is None or format.writer is None:
        raise UserError(
            f"{path}: the result is a table; name a .tsv, .csv or .xlsx file or a folder/ for CLDF, "
            "from which `torchcog export` makes the other formats"
        )
    if flavour not in format.flavours:
        raise UserError(f"{path}: EDICTOR reads tab-separated text; name a .tsv file")
    check_output(path, wordlist.origin.files, overwrite)
    return format


def is_cldf_folder(target: str | Path, wordlist: WordList) -> bool:
    """Whether `target` names a folder. So does a new name without a suffix, if the list came from CLDF."""
    path = Path(target).expanduser()
    follows_input = wordlist.origin.cldf is not None and not path.suffix and not path.exists()
    return str(target).endswith(("/", "\\")) or real_path(path).is_dir() or follows_input


@without_garbage_collection()
def write_tsv(sets: CognateSets, file: TextIO, writing: Writing) -> None:
    """Write the strict table of EDICTOR and LingPy, or else the table as typed."""
    if writing.flavour == "edictor":
        file.writelines(edictor_lines(sets))
    else:
        write_delimited(with_results(sets), file)


@without_garbage_collection()
def write_csv(sets: CognateSets, file: TextIO, writing: Writing) -> None:
    """Write the table after a byte order mark, without which Excel reads IPA as an old encoding."""
    file.write("\ufeff")
    write_delimited(guard_formulas(with_results(sets)), file, ",")


@without_garbage_collection()
def write_xlsx(sets: CognateSets, file: TextIO, writing: Writing) -> None:
    file.buffer.write(workbook_bytes(with_results(sets), sets.wordlist.source))


def write_delimited(table: Table, file: TextIO, delimiter: str = "\t") -> None:
    """Write the titles of `table` and then its rows, a line each."""
    file.writelines(join_rows([[title] for title in table.titles], delimiter))
    file.writelines(join_rows(table.columns, delimiter))
