"""Finding a table's header row, and its columns by what they mean.

A *meaning* is a key of `TITLES`, such as "doculect". A column is given by its index from 0.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from torchcog.cognates.data.names import name_key, title_key
from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.code_column import MORPHEME_TITLES
from torchcog.cognates.io.corrections import has_proposals
from torchcog.cognates.io.formulas import unguard_formulas
from torchcog.cognates.io.grid import Grid
from torchcog.cognates.io.notices import name_spreadsheet_errors
from torchcog.cognates.io.options import Reading
from torchcog.core.errors import UserError
from torchcog.core.progress import some_of

# Columns by meaning

# The titles of each meaning in order of preference, without case, spaces or punctuation.
TITLES = {
    "id": ["id"],
    "doculect": [
        *("doculect", "language", "languagename", "languageid", "lang", "taxon", "taxa", "variety"),
        *("dialect", "languages"),
    ],
    "concept": [
        *("concept", "gloss", "meaning", "parameterid", "parameter", "conceptid", "concepticongloss"),
        *("englishgloss", "concepts", "meanings"),
    ],
    "tokens": ["autotokens", "tokens", "segments"],
    "form": [
        *("ipa", "transcription", "asjp", "ipaform", "formipa", "phonetic", "phonemic"),
        *("form", "word", "value", "counterpart", "lexeme", "orthography"),
    ],
    "single_form": ["singleform"],  # one of the forms of a cell that has several
    "cognates": ["cogid", "cognateclass", "cognatesetid", "cognateset", "cognacy", *MORPHEME_TITLES],
    "loan": ["loan", "borrowed", "loanword", "borrowing"],
    "family": ["family", "languagefamily", "familyname"],
}
# The titles of cognate ids that torchcog never gives to a result.
EXPERT_SET_TITLES = [title for title in TITLES["cognates"] if title not in ("cogid", "cogids")]
# What a table with a row per word needs: the column's name in messages, and the meanings that will do.
REQUIRED = {"DOCULECT": {"doculect"}, "CONCEPT": {"concept"}, "IPA, FORM or TOKENS": {"form", "tokens"}}
IN_SOURCE = "_IN_SOURCE"  # appended to the title of a user's column when torchcog needs that title


def find_columns(
    titles: Sequence[str], reading: Reading, declared: Mapping[str, str] | None = None
) -> dict[str, int]:
    """Return the column of each meaning that the titles have.

    A title that the user has named in `reading` comes first, and has no other meaning. Next comes the title
    that the file's format has `declared` for the meaning, as CLDF does, and then those in `TITLES`.
    """
    keys = list(map(name_key, titles))
    named = {meaning: name_key(title) for meaning, title in reading.named.items()}
    column_of = {meaning: keys.index(key) for meaning, key in named.items() if key in keys}
    claimed = {*named.values(), *map(name_key, reading.ignore)}
    unclaimed = Table(["" if key in claimed else key for key in keys], [])
    open_meanings = TITLES.keys() - named.keys()
    if "form" in named:  # tokens would be read in place of the forms that the user asked for
        open_meanings.discard("tokens")
    for meaning in open_meanings:
        preferred = [declared[meaning]] if declared and meaning in declared else []
        column = unclaimed.find(*preferred, *TITLES[meaning])
        if column is not None:
            column_of[meaning] = column

    # Experts' sets beat an earlier result, which must not be scored against itself.
    if "cognates" in column_of.keys() & open_meanings:
        column = unclaimed.find(*EXPERT_SET_TITLES)
        if column is not None and is_result_column(Table(list(titles), []), column_of["cognates"]):
            column_of["cognates"] = column
    # Beside columns of doculects and forms, English is the language of the glosses.
    if missing(column_of) == ["CONCEPT"] and "concept" in open_meanings:
        column = unclaimed.find("english")
        if column is not None:
            column_of["concept"] = column
    return column_of


def all_columns(
    meaning: str, titles: Sequence[str], column_of: dict[str, int], reading: Reading
) -> list[int]:
    """Return every column of a meaning: the one in `column_of`, then any unused ones with such a title."""
    if meaning not in column_of:
        return []
    ignored = set(map(name_key, reading.ignore))
    matches = [i for key in TITLES[meaning] for i, title in enumerate(titles) if title_key(title) == key]
    others = [i for i in matches if i not in column_of.values() and name_key(titles[i]) not in ignored]
    return [column_of[meaning], *others]


def missing(column_of: dict[str, int]) -> list[str]:
    """Return the names of the `REQUIRED` columns that a result of `find_columns` lacks."""
    return [name for name, meanings in REQUIRED.items() if not meanings & column_of.keys()]


def check_named(titles: Sequence[str], reading: Reading, place: str) -> None:
    """Refuse a title that the user has named in `reading` and that the table at `place` does not have."""
    ignored = [("ignore", title) for title in reading.ignore]
    for setting, title in [*reading.named.items(), *ignored]:
        if name_key(title) not in map(name_key, titles):
            raise UserError(f"{place}: {setting}={title} is no column; choose among {listed(titles, 30)}")


def listed(titles: Sequence[str], limit: int = 10) -> str:
    """Return the first titles that are not blank, in quotes, for a message."""
    return some_of((repr(title[:30]) for title in titles if title.strip()), limit)


# The columns of a result

SETS = "COGID"
ALIGNMENT = "ALIGNMENT"
CONFIDENCE = "CONFIDENCE"
RESULT_TITLES = (SETS, ALIGNMENT, CONFIDENCE)  # `cluster` writes these side by side
AUTO = "AUTO"  # put before the title of a result when the user has a column of that title


def _result_starts_at(table: Table, column: int) -> bool:
    """Whether this column and the next two have the `RESULT_TITLES`, with or without AUTO."""
    titles = table.titles[column : column + len(RESULT_TITLES)]
    return tuple(title_key(title).upper().removeprefix(AUTO) for title in titles) == RESULT_TITLES


def is_result_column(table: Table, column: int) -> bool:
    """Whether `cluster` wrote the sets in this column, even if columns were moved or deleted since."""
    is_auto = column == table.find(AUTO + SETS)
    return is_auto or has_proposals(table, column) or _result_starts_at(table, column)


def result_titles(table: Table) -> list[str]:
    """Return the titles for a new result's sets, alignments and confidences.

    Each gets the prefix AUTO if the table has that title already. An earlier result under AUTOCOGID keeps its
    titles, and so is replaced.
    """
    earlier = table.find(AUTO + SETS)
    if earlier is not None and _result_starts_at(table, earlier):
        return table.titles[earlier : earlier + len(RESULT_TITLES)]
    return [title if table.find(title, AUTO + title) is None else AUTO + title for title in RESULT_TITLES]


def alignment_column(table: Table, sets_column: int) -> int | None:
    """Return the column that aligns the sets in `sets_column`, if there is one."""
    if _result_starts_at(table, sets_column):
        return sets_column + 1
    preferred = AUTO + ALIGNMENT if is_result_column(table, sets_column) else ALIGNMENT + IN_SOURCE
    column = table.find(preferred, ALIGNMENT)
    # The column may belong to another result.
    return None if column is None or _result_starts_at(table, column - 1) else column


def confidence_column(table: Table, sets_column: int) -> int | None:
    """Return the column with torchcog's confidences for the sets in `sets_column`, if there is one."""
    if _result_starts_at(table, sets_column):
        return sets_column + 2
    column = table.find(AUTO + CONFIDENCE, CONFIDENCE) if is_result_column(table, sets_column) else None
    # The column may belong to another result.
    return None if column is None or _result_starts_at(table, column - 2) else column


# The header, and the rows below it

COMMENT_MARKS = ("#", "@")
SETTING_MARKS = ("#@", "@")  # these start the comments in which LingPy and EDICTOR keep their settings


class Rows(NamedTuple):
    """A table, and where it comes from."""

    source: str  # the file's name in messages
    numbers: Sequence[int]  # each row's number in the file, from 1
    table: Table
    comments: Sequence[str] = ()  # the lines that start with one of the `SETTING_MARKS`


class Header(NamedTuple):
    """A row of a grid, taken as the titles of its columns."""

    grid: Grid
    row: int  # its number from 1, which is also the index of the next line
    titles: list[str]

    @property
    def place(self) -> str:
        """The file and the row, for a message."""
        return f"{self.grid.source}, row {self.row}"

    def find(self, *titles: str) -> int | None:
        """Return the column with the first of these titles that the header has, or None."""
        return Table(self.titles, []).find(*titles)

    def is_wide_asjp(self) -> bool:
        """Whether this is the header of the ASJP database's table with a row per doculect."""
        return self.find("names") is not None and self.find("wlsfam") is not None


def header_candidates(grids: Sequence[Grid]) -> list[Header]:
    """Return each of the top rows of each grid as a header."""
    return [Header(grid, row, cells) for grid in grids for row, cells in grid.head()]


def find_header(grids: Sequence[Grid], reading: Reading) -> Header:
    """Return the first row that has the titles of a word list, or else the one that lacks the fewest."""

    def rank(header: Header) -> tuple[int, bool, int, int]:
        n_missing = 0 if header.is_wide_asjp() else len(missing(find_columns(header.titles, reading)))
        is_comment = header.titles[0].startswith(COMMENT_MARKS)  # a comment may list the titles too
        return n_missing, is_comment, header.row, -len(header.titles)

    return min(header_candidates(grids), key=rank, default=Header(grids[0], 1, [""]))


def read_columns(header: Header) -> Rows:
    """Return the table below the header.

    Short rows are filled with blanks. Comments, repeats of the header, and columns with neither a title nor
    content are left out.
    """
    grid, header_row, titles = header
    width = len(titles)
    numbers = []
    rows = []
    comments = [cells for row, cells in grid.head() if row < header_row]
    for number, cells in grid.rows(header_row, width):
        if cells[0].startswith(COMMENT_MARKS) and not _holds_a_word(cells, header):
            comments.append(cells)
        elif cells != titles:
            if any(map(str.strip, cells[width:])):
                raise UserError(
                    f"{grid.source}, row {number}: {len(cells)} cells under {width} titles; "
                    "quote the cell that holds the separator, or give every column a title"
                )
            numbers.append(number)
            rows.append(cells if len(cells) == width else (cells + [""] * width)[:width])
    if not rows:
        raise UserError(
            f"{grid.source}: no words below the header in row {header_row}; give a file that holds words"
        )
    columns = zip(titles, zip(*rows, strict=True), strict=True)
    table = Table.of((title, cells) for title, cells in columns if title.strip() or any(cells))
    if grid.delimiter != "\t":
        table = unguard_formulas(table)
    name_spreadsheet_errors(grid.source, numbers, table)
    lines = (grid.delimiter.join(cells).rstrip(grid.delimiter) for cells in comments)
    return Rows(grid.source, numbers, table, [line for line in lines if line.startswith(SETTING_MARKS)])


def _holds_a_word(cells: list[str], header: Header) -> bool:
    """Whether a row that starts like a comment is a word whose id or gloss starts with # or @.

    A comment leaves the other columns empty, unless its prose was split at commas or semicolons.
    """
    is_split_prose = header.grid.delimiter != "\t" and len(cells) != len(header.titles)
    return any(map(str.strip, cells[1:])) and not is_split_prose
