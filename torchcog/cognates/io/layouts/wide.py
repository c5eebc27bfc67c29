"""Reading wide sheets, which have a word in each cell: languages down and concepts across, or the reverse.

The *label column* names each row's language or concept. The *word columns* hold the forms, and their titles
name the concepts or languages. Any other column holds cognate ids, or *metadata* about its row.
"""

import re
from collections.abc import Sequence
from statistics import median

from torchcog.cognates.data.names import distinct_names, name_key, title_key
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.files.grid import Grid
from torchcog.cognates.io.layouts import interleaved_ids
from torchcog.cognates.io.layouts.interleaved_ids import IdCells, ids_of_forms
from torchcog.cognates.io.layouts.long import read_built_table
from torchcog.cognates.io.options import LANGUAGES_AS_COLUMNS, LANGUAGES_AS_ROWS, Reading
from torchcog.cognates.io.sets.result_titles import IN_SOURCE_SUFFIX
from torchcog.cognates.io.tables.cells import forms_in, is_missing
from torchcog.cognates.io.tables.header import Header, SourceTable, header_candidates, read_below_header
from torchcog.cognates.io.tables.titles import TITLES, check_named_columns, find_columns, quote_titles
from torchcog.core.errors import UserError
from torchcog.core.progress import log

# What the label column holds in each layout.
LABEL_MEANING = {LANGUAGES_AS_ROWS: "doculect", LANGUAGES_AS_COLUMNS: "concept"}
SET_TITLES = (*TITLES["cognates"], "set")
# Where the label column has no known title, these tell which way the concepts run.
BASIC_GLOSSES = frozenset(
    """i you we one two three person man woman fish bird dog louse tree leaf skin blood bone horn egg head ear
    eye nose mouth tooth tongue foot knee hand belly breast liver drink eat see hear sleep die come sun moon
    star water rain stone fire path mountain night full new name all big small long black white""".split()  # noqa: SIM905
)
MANY_COLUMNS = 20  # in a sheet this wide, a title such as Word is a concept
_METADATA_TITLE = re.compile(
    r"\b(gloss|notes?|comments?|remarks?|sources?|references?|concepticon|glottocode|glottolog|iso\w*|id)\b"
    r"|^(no|nr|num|number|item|(language )?family|subgroup|branch|region|country|macroarea|latitude|longitude"
    r"|pos|part of speech|semantic field|category)$"
)
_NUMBER = re.compile(r"\s*[-−+]?\d+([.,]\d+)?\s*")


def find_wide_header(grids: Sequence[Grid], reading: Reading) -> tuple[Header, str] | None:
    """Return the header and the layout of a wide sheet, or None if this does not look like one.

    `grids` are the ways to split one file into cells, of which the one with the longest rows is taken.
    """
    grid = max(grids, key=lambda grid: median([len(cells) for _, cells in grid.head()] or [0]))
    top_rows = header_candidates([grid])
    # A caption above the header fills fewer cells than the rows of the table do.
    min_filled = max(2, max((_n_filled(row.titles) for row in top_rows), default=0) / 2)
    full_rows = [row for row in top_rows if _n_filled(row.titles) >= min_filled and row.titles[0][:1] != "@"]
    if not full_rows:
        return None
    with_label_title = (row for row in full_rows[:10] if _layouts_by_title(row.titles, reading))
    with_blank_corner = (row for row in full_rows[:3] if not row.titles[0].strip())
    header = next(with_label_title, None) or next(with_blank_corner, full_rows[0])
    if reading.layout != "auto":
        return header, reading.layout

    layouts = _layouts_by_title(header.titles, reading)
    has_long_titles = len(layouts) > 1 or header.columns(reading).keys() & {"form", "tokens"}
    if len(header.titles) < 3 or (has_long_titles and len(header.titles) < MANY_COLUMNS):
        return None
    if layouts:
        return header, layouts[0]

    # No title tells the layout, so count the basic glosses down the first two columns and across the header.
    body = [row.titles for row in top_rows if row.row > header.row]
    n_down = max(_n_glosses([cells[column] for cells in body if column < len(cells)]) for column in (0, 1))
    # A gloss in the corner leaves no column for the doculects.
    n_across = 0 if _n_glosses(header.titles[:1]) else _n_glosses(header.titles)
    if max(n_down, n_across) < max(2, 3 * min(n_down, n_across)):
        return None
    return header, LANGUAGES_AS_COLUMNS if n_down > n_across else LANGUAGES_AS_ROWS


def read_wide_sheet(header: Header, layout: str, reading: Reading) -> WordList:
    """Return the words below the header, as a table with a row per word that repeats the row's metadata."""
    check_named_columns(header.titles, reading, header.place)
    rows = read_below_header(header)
    table = rows.table
    titles = table.titles
    label_column = _label_column(table, layout, reading)
    # A sheet may have a row for each cognate set, with its id in one column.
    set_column = find_columns(titles, reading)["cognates"] if reading.cognates else table.find(*SET_TITLES)
    no_words = {label_column, set_column, *_metadata_columns(table, layout, reading)}
    word_columns = [column for column in range(len(titles)) if column not in no_words]
    id_columns, id_cells = interleaved_ids.split_id_columns(table, word_columns)
    word_columns = [column for column in word_columns if column not in id_columns]
    if not id_cells:
        rows, id_cells = interleaved_ids.split_id_rows(rows, label_column, word_columns)
    labels_may_repeat = set_column is not None or reading.layout != "auto"
    _check_shape(header.place, rows.table, label_column, word_columns, labels_may_repeat)
    if layout == LANGUAGES_AS_COLUMNS:
        _check_language_columns(header.place, rows.table, word_columns)

    row_of_word, long_columns = _unpivot(rows, layout, label_column, word_columns, id_cells)
    metadata = sorted(set(range(len(titles))) - {label_column, *word_columns, *id_columns})
    long_table = Table.of(long_columns.items())
    for column in metadata:
        holds_ids = column == set_column and not id_cells
        long_table.titles.append("COGNATE_CLASS" if holds_ids else _metadata_title(titles[column], reading))
        long_table.columns.append([rows.table.columns[column][row] for row in row_of_word])

    summary = quote_titles(distinct_names(long_columns["DOCULECT"]), 5)
    if metadata:
        summary += f"; not words: {quote_titles([titles[column] for column in metadata])}"
    if id_cells:
        summary += "; the ids beside or below the words give their cognate sets"
    log.info(f"{rows.source}: read with {layout.replace('_', ' ')}: {summary}")
    # The user's column titles do not apply to the new table, and VALUE has no form that FORM lacks.
    long_reading = Reading(
        reading.transcription, profile=reading.profile, ignore=("VALUE",), needs_sounds=reading.needs_sounds
    )
    row_numbers = [rows.numbers[row] for row in row_of_word]
    return read_built_table(SourceTable(rows.source, row_numbers, long_table), long_reading)


def _unpivot(
    rows: SourceTable, layout: str, label_column: int, word_columns: list[int], id_cells: IdCells
) -> tuple[list[int], dict[str, list[str]]]:
    """Make a word of each form in the word columns.

    Returns each word's index among the rows, and the columns of the long table by title. A row without any
    form still gives one empty word, so that its metadata is not lost.
    """
    source, numbers, table, _ = rows
    words = []
    ids = []
    for row, number in enumerate(numbers):
        filled = [column for column in word_columns if not is_missing(table.columns[column][row])]
        for column in filled or word_columns[:1]:
            cell = table.columns[column][row]
            forms = forms_in(cell) or [""]
            label = table.columns[label_column][row].strip()
            words += [(row, label, table.titles[column].strip(), form, cell.strip()) for form in forms]
            if id_cells:
                ids += ids_of_forms(id_cells.get((row, column), ""), len(forms), f"{source}, row {number}")
    row_of_word, row_labels, column_labels, forms, whole_cells = map(list, zip(*words, strict=True))
    columns = {
        "ID": list(map(str, range(1, len(words) + 1))),
        "DOCULECT": row_labels if layout == LANGUAGES_AS_ROWS else column_labels,
        "CONCEPT": column_labels if layout == LANGUAGES_AS_ROWS else row_labels,
        "FORM": forms,
        "TOKENS": [""] * len(words),
        "LOAN": [""] * len(words),
    }
    if whole_cells != forms:
        columns["VALUE"] = whole_cells
    if id_cells:
        columns["COGNATE_CLASS"] = ids
    return row_of_word, columns


def _n_filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _n_glosses(cells: Sequence[str]) -> int:
    """Count the `BASIC_GLOSSES` among the cells, which may be written like `to see` or `hand (n.)`."""
    return len(BASIC_GLOSSES & {re.sub(r"^(to|the) |\s*\(.*", "", name_key(cell)) for cell in cells})


def _layouts_by_title(titles: Sequence[str], reading: Reading) -> list[str]:
    """Return the layouts whose label column is among the titles, in the order of those columns."""
    column_of = find_columns(titles, reading)
    layouts = [layout for layout, meaning in LABEL_MEANING.items() if meaning in column_of]
    return sorted(layouts, key=lambda layout: column_of[LABEL_MEANING[layout]])


def _label_column(table: Table, layout: str, reading: Reading) -> int:
    """Find the label column by its title, or else by its glosses, or else as the first column of text."""
    guess = next((column for column, cells in enumerate(table.columns) if not _is_numeric(cells)), 0)
    if layout == LANGUAGES_AS_COLUMNS:
        with_glosses = (column for column, cells in enumerate(table.columns[:2]) if _n_glosses(cells) > 1)
        guess = next(with_glosses, guess)
    return find_columns(table.titles, reading).get(LABEL_MEANING[layout], guess)


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip() == "0" or not is_missing(cell)]
    return bool(filled) and all(map(_NUMBER.fullmatch, filled))


def _metadata_columns(table: Table, layout: str, reading: Reading) -> set[int]:
    """Return the columns that hold no words, judging by their titles, their cells and the user's settings."""
    keys = [name_key(title.replace("_", " ")) for title in table.titles]
    labels = TITLES[LABEL_MEANING[layout]]
    columns = {i for i, key in enumerate(keys) if _METADATA_TITLE.search(key) or title_key(key) in labels}
    if layout == LANGUAGES_AS_ROWS:
        # Between two concepts, a title such as "family" or "number" is a concept too, unless it recurs.
        concepts = [column for column in range(1, len(keys)) if column not in columns] or [0]
        columns -= {column for column in range(concepts[0], concepts[-1]) if keys.count(keys[column]) == 1}
        # The names of language families recur or have capitals, unlike the words for "family".
        if "family" in keys:
            names = list(filter(None, table.columns[keys.index("family")]))
            if len(set(names)) == len(names) and not any(name[0].isupper() for name in names):
                columns.discard(keys.index("family"))
    named = set(map(name_key, [*reading.ignore, *reading.named.values()]))
    columns |= {column for column, title in enumerate(table.titles) if name_key(title) in named}
    return {column for column, cells in enumerate(table.columns) if column in columns or _is_numeric(cells)}


def _metadata_title(title: str, reading: Reading) -> str:
    """Return a metadata column's title in the long table, where it must not pass for, say, the concepts."""
    if reading.family is not None and name_key(title) == name_key(reading.family):
        return "FAMILY"
    has_meaning = any(title_key(title) in TITLES[meaning] for meaning in TITLES.keys() - {"family"})
    return title.strip() + IN_SOURCE_SUFFIX if has_meaning or not title.strip() else title.strip()


def _check_shape(
    place: str, table: Table, label_column: int, word_columns: list[int], labels_may_repeat: bool
) -> None:
    """Refuse a sheet that lacks word columns or their titles, or that seems to have a row per word."""
    if not word_columns:
        raise UserError(
            f"{place}: no column holds words among {quote_titles(table.titles)}; check the titles"
        )
    for column in word_columns:
        if not table.titles[column].strip():
            example = next(filter(str.strip, table.columns[column]), "")
            raise UserError(
                f"{place}: the column that holds '{example[:30]}' has no title; keep one row of titles, "
                "one column of labels and a word in each cell"
            )
    labels = list(filter(str.strip, table.columns[label_column]))
    if len(distinct_names(labels)) <= len(labels) / 2 and not labels_may_repeat:
        raise UserError(
            f"{place}: most rows repeat their {table.titles[label_column]!r}; for a row per word, name the "
            f"columns with doculect=, concept= and form=, or else add layout={' or '.join(LABEL_MEANING)}"
        )


def _check_language_columns(place: str, table: Table, word_columns: list[int]) -> None:
    """Refuse a supposed language that repeats a few values, as a column of word classes does."""
    for column in word_columns:
        title = table.titles[column]
        filled = [cell for cell in table.columns[column] if not is_missing(cell)]
        if 0 < 4 * len(set(filled)) <= len(filled):
            raise UserError(
                f"{place}: the column {title!r} repeats a few values, unlike a language's words; "
                f"add ignore={title.strip()}, or for a row per word name the columns with doculect= and form="
            )
