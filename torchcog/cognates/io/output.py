"""Writing the input's table with its cognate sets, as text, a workbook or CLDF. Cells stay as typed."""

from pathlib import Path
from typing import TextIO

from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cldf.writing import check_folder, write_cldf
from torchcog.cognates.io.exports.edictor import edictor_lines
from torchcog.cognates.io.files.delimited import join_rows
from torchcog.cognates.io.files.formulas import guard_formulas
from torchcog.cognates.io.files.workbook_writing import workbook_bytes
from torchcog.cognates.io.formats import CLDF, TSV, Format, Writing, format_with_suffix
from torchcog.cognates.io.reading import without_garbage_collection
from torchcog.cognates.io.sets.result_table import with_results
from torchcog.core.errors import UserError, check_choice, check_flag
from torchcog.core.files import real_path
from torchcog.core.outputs import binary_output, check_output, text_output


def write_sets(sets: CognateSets, target: str | Path | TextIO, writing: Writing) -> None:
    """Write `sets` to an open file or to a path, in a format that can be read again."""
    format = check_target(target, sets.wordlist, writing.flavour, writing.overwrite)
    if isinstance(target, str | Path):
        format.write(sets, Path(target).expanduser(), writing)
    else:
        _write_tab_separated(sets, target, writing.flavour)


def check_target(target: str | Path | TextIO, wordlist: WordList, flavour: str, overwrite: bool) -> Format:
    """The format in which `write_sets` would write the sets of `wordlist` to `target`.

    Raises a `UserError` if it could not, so a command calls this before it does any work.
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


def write_tsv(sets: CognateSets, path: Path, writing: Writing) -> None:
    with text_output(path, overwrite=writing.overwrite) as file:
        _write_tab_separated(sets, file, writing.flavour)


@without_garbage_collection()
def write_csv(sets: CognateSets, path: Path, writing: Writing) -> None:
    """Write the table with a byte order mark, without which Excel reads IPA as an old encoding."""
    with text_output(path, overwrite=writing.overwrite, encoding="utf-8-sig") as file:
        write_delimited(guard_formulas(with_results(sets)), file, ",")


@without_garbage_collection()
def write_xlsx(sets: CognateSets, path: Path, writing: Writing) -> None:
    with binary_output(path, overwrite=writing.overwrite) as file:
        file.write(workbook_bytes(with_results(sets), path.name))


@without_garbage_collection()
def write_dataset(sets: CognateSets, folder: Path, writing: Writing) -> None:
    """Write a CLDF dataset. By default its bibliography is the first that the input had."""
    wordlist = sets.wordlist
    check_folder(folder, wordlist.origin.files, writing.overwrite)
    if wordlist.origin.is_subset:  # a copy of the input's dataset would hold the other words too
        wordlist = wordlist.with_origin(cldf=None)
    bibliography = next((file for file in wordlist.origin.files if file.suffix == ".bib"), None)
    if writing.sources:
        bibliography = Path(writing.sources).expanduser()
    write_cldf(wordlist, sets, folder, bibliography, writing.overwrite)


def write_delimited(table: Table, file: TextIO, delimiter: str = "\t") -> None:
    """Write the titles of `table` and then its rows, a line each."""
    file.writelines(join_rows([[title] for title in table.titles], delimiter))
    file.writelines(join_rows(table.columns, delimiter))


@without_garbage_collection()
def _write_tab_separated(sets: CognateSets, file: TextIO, flavour: str) -> None:
    """Write the strict table of EDICTOR and LingPy, or else the table as typed."""
    if flavour == "edictor":
        file.writelines(edictor_lines(sets))
    else:
        write_delimited(with_results(sets), file)
