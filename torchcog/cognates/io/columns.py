"""Columns found by meaning, and the header row that holds them."""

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

# Titles in order of preference, without case, spaces or punctuation.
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
    "single_form": ["singleform"],
    "cognates": ["cogid", "cognateclass", "cognatesetid", "cognateset", "cognacy", *MORPHEME_TITLES],
    "loan": ["loan", "borrowed", "loanword", "borrowing"],
    "family": ["family", "languagefamily", "familyname"],
}
# No result has these titles.
OWN_SET_TITLES = [title for title in TITLES["cognates"] if title not in ("cogid", "cogids")]
RESULTS = SETS, ALIGNMENT, CONFIDENCE = "COGID", "ALIGNMENT", "CONFIDENCE"
AUTO = "AUTO"
IN_SOURCE = "_IN_SOURCE"  # after the title of a column that had to give way
NEEDED = {"DOCULECT": {"doculect"}, "CONCEPT": {"concept"}, "IPA, FORM or TOKENS": {"form", "tokens"}}


class Rows(NamedTuple):
    """A table, and where it comes from."""

    source: str
    numbers: Sequence[int]  # of each row in the file
    table: Table
    comments: Sequence[str] = ()  # the lines of settings that LingPy and EDICTOR keep


class Header(NamedTuple):
    grid: Grid
    row: int  # from 1, so also the index of the next line
    titles: list[str]

    @property
    def place(self) -> str:
        return f"{self.grid.source}, row {self.row}"

    @property
    def is_comment(self) -> bool:
        return self.titles[0].startswith(("#", "@"))

    def find(self, *keys: str) -> int | None:
        return Table(self.titles, []).find(*keys)

    def is_wide_asjp(self) -> bool:
        return self.find("names") is not None and self.find("wlsfam") is not None


def find_columns(
    titles: Sequence[str], reading: Reading, declared: Mapping[str, str] | None = None
) -> dict[str, int]:
    """The column of each meaning that the titles have.

    A title that the user has named comes first, and has no other meaning. Next come those whose meaning the
    format has `declared`, as CLDF does with its properties.
    """
    names, named = list(map(name_key, titles)), reading.named
    found = {key: names.index(name_key(title)) for key, title in named.items() if name_key(title) in names}
    taken = set(map(name_key, [*named.values(), *reading.ignore]))
    free = Table(["" if name in taken else name for name in names], [])
    overruled = {"tokens"} if "form" in named else set()
    for meaning in TITLES.keys() - named.keys() - overruled:
        preferred = [declared[meaning]] if declared and meaning in declared else []
        if (index := free.find(*preferred, *TITLES[meaning])) is not None:
            found[meaning] = index
    if (
        "cognates" in found
        and "cognates" not in named
        and is_result_column(Table(list(titles), []), found["cognates"])
    ):
        own = free.find(*OWN_SET_TITLES)  # a result is not scored against itself
        found["cognates"] = found["cognates"] if own is None else own
    # Beside a column of doculects, English is the language of the glosses.
    if (
        missing(found) == ["CONCEPT"]
        and "concept" not in named
        and (index := free.find("english")) is not None
    ):
        found["concept"] = index
    return found


def all_columns(meaning: str, titles: Sequence[str], found: dict[str, int], reading: Reading) -> list[int]:
    """The column that `find_columns` has `found` for a meaning, and then the others with such a title."""
    if meaning not in found:
        return []
    ignored = set(map(name_key, reading.ignore))
    spare = [
        index
        for index, title in enumerate(titles)
        if index not in found.values() and name_key(title) not in ignored
    ]
    return [
        found[meaning],
        *(index for key in TITLES[meaning] for index in spare if title_key(titles[index]) == key),
    ]


def holds_result(titles: Sequence[str], column: int) -> bool:
    """Whether the three columns that `cluster` writes start here."""
    keys = [title_key(title).upper().removeprefix(AUTO) for title in titles[column : column + len(RESULTS)]]
    return keys == list(RESULTS)


def is_result_column(table: Table, column: int) -> bool:
    """Whether `cluster` wrote the sets in this column, even if the columns were moved or deleted since."""
    return (
        has_proposals(table, column)
        or holds_result(table.titles, column)
        or column == table.find(AUTO + SETS)
    )


def result_titles(table: Table) -> list[str]:
    """COGID, ALIGNMENT and CONFIDENCE; each after AUTO if the user has one. A rerun renews those."""
    earlier = table.find(AUTO + SETS)
    if earlier is not None and holds_result(table.titles, earlier):
        return table.titles[earlier : earlier + len(RESULTS)]
    return [title if table.find(title, AUTO + title) is None else AUTO + title for title in RESULTS]


def alignment_column(table: Table, sets_column: int) -> int | None:
    """Where the table aligns the sets in that column."""
    if holds_result(table.titles, sets_column):
        return sets_column + 1
    if is_result_column(table, sets_column):
        index = table.find(AUTO + ALIGNMENT, ALIGNMENT)
    else:
        index = table.find(ALIGNMENT + IN_SOURCE, ALIGNMENT)
    return None if index is None or holds_result(table.titles, index - 1) else index


def confidence_column(table: Table, sets_column: int) -> int | None:
    """Where the table has torchcog's confidences for the sets in that column."""
    if holds_result(table.titles, sets_column):
        return sets_column + 2
    index = table.find(AUTO + CONFIDENCE, CONFIDENCE) if is_result_column(table, sets_column) else None
    return None if index is None or holds_result(table.titles, index - 2) else index


def missing(found: dict[str, int]) -> list[str]:
    """The columns that a table with a row per word needs, and lacks."""
    return [name for name, meanings in NEEDED.items() if not meanings & found.keys()]


def check_named(titles: Sequence[str], reading: Reading, place: str) -> None:
    for key, title in [*reading.named.items(), *(("ignore", title) for title in reading.ignore)]:
        if name_key(title) not in map(name_key, titles):
            raise UserError(f"{place}: {key}={title} is no column; choose among {listed(titles, 30)}")


def listed(titles: Sequence[str], limit: int = 10) -> str:
    return some_of((repr(title[:30]) for title in titles if title.strip()), limit)


def find_header(grids: Sequence[Grid], reading: Reading) -> Header:
    """The first row that is a word list's header or, failing that, the nearest thing to one."""

    def shortfall(header: Header) -> tuple[int, bool]:
        n_missing = 0 if header.is_wide_asjp() else len(missing(find_columns(header.titles, reading)))
        return n_missing, header.is_comment  # which may list the titles too

    candidates = [Header(grid, *row) for grid in grids for row in grid.head()]
    candidates.sort(key=lambda header: (header.row, -len(header.titles)))
    return min(candidates, key=shortfall, default=Header(grids[0], 1, [""]))


def read_columns(header: Header) -> Rows:
    """The cells below the header. Short rows are filled with blanks."""
    grid, width = header.grid, len(header.titles)
    numbers, rows = [], []
    comments = [cells for row, cells in grid.head() if row < header.row and cells[0].startswith(("#@", "@"))]
    for number, cells in grid.rows(header.row, width):
        if cells[0].startswith(("#", "@")) and not _holds_a_word(cells, header):
            comments += [cells] * cells[0].startswith(("#@", "@"))
        elif cells != header.titles:
            if any(map(str.strip, cells[width:])):
                raise UserError(
                    f"{grid.source}, row {number}: {len(cells)} cells under {width} titles; "
                    "quote the cell that holds the separator, or give every column a title"
                )
            numbers.append(number)
            rows.append(cells if len(cells) == width else (cells + [""] * width)[:width])
    if not rows:
        raise UserError(
            f"{grid.source}: no words below the header in row {header.row}; give a file that holds words"
        )
    columns = zip(header.titles, zip(*rows, strict=True), strict=True)
    table = Table.of((title, cells) for title, cells in columns if title.strip() or any(cells))
    if grid.delimiter != "\t":
        table = unguard_formulas(table)
    name_spreadsheet_errors(grid.source, numbers, table)
    return Rows(
        grid.source, numbers, table, [grid.delimiter.join(c).rstrip(grid.delimiter) for c in comments]
    )


def _holds_a_word(cells: list[str], header: Header) -> bool:
    """Ids and glosses may start with # or @ too; a comment leaves the other columns empty."""
    in_prose = header.grid.delimiter != "\t" and len(cells) != len(header.titles)
    return any(map(str.strip, cells[1:])) and not in_prose
