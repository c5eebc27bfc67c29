"""Sheets with a word in each cell: languages down and concepts across, or the other way round."""

import re
from collections.abc import Sequence
from statistics import median

from torchcog.cognates.data.names import distinct_names, name_key, title_key
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cells import forms_in, is_missing
from torchcog.cognates.io.columns import (
    IN_SOURCE,
    TITLES,
    Header,
    Rows,
    check_named,
    find_columns,
    listed,
    read_columns,
)
from torchcog.cognates.io.grid import Grid
from torchcog.cognates.io.interleaved_ids import ids_of_forms, split_id_columns, split_id_rows
from torchcog.cognates.io.options import LANGUAGES_AS_COLUMNS, LANGUAGES_AS_ROWS, Reading
from torchcog.cognates.io.table import read_built_table
from torchcog.core.errors import UserError
from torchcog.core.progress import log

LABEL_OF = {LANGUAGES_AS_ROWS: "doculect", LANGUAGES_AS_COLUMNS: "concept"}
SET_TITLES = (*TITLES["cognates"], "set")
# Where the corner has no known title, these tell which way the concepts run.
BASIC_GLOSSES = frozenset(
    """i you we one two three person man woman fish bird dog louse tree leaf skin blood bone horn egg head ear
    eye nose mouth tooth tongue foot knee hand belly breast liver drink eat see hear sleep die come sun moon
    star water rain stone fire path mountain night full new name all big small long black white""".split()  # noqa: SIM905
)
_FACT = re.compile(
    r"\b(gloss|notes?|comments?|remarks?|sources?|references?|concepticon|glottocode|glottolog|iso\w*|id)\b"
    r"|^(no|nr|num|number|item|(language )?family|subgroup|branch|region|country|macroarea|latitude|longitude"
    r"|pos|part of speech|semantic field|category)$"
)
_NUMBER = re.compile(r"\s*[-−+]?\d+([.,]\d+)?\s*")
# In a sheet this wide, a title such as Word is a concept.
MANY_COLUMNS = 20


def find_wide_header(grids: Sequence[Grid], reading: Reading) -> tuple[Header, str] | None:
    """The header and the layout, if this is such a sheet."""
    grid = max(grids, key=lambda grid: median([len(cells) for _, cells in grid.head()] or [0]))
    head = [Header(grid, *row) for row in grid.head()]
    widest = max((_n_filled(header.titles) for header in head), default=0)
    full = [h for h in head if _n_filled(h.titles) >= max(2, widest / 2) and not h.titles[0].startswith("@")]
    if not full:
        return None
    titled = (header for header in full[:10] if _labels(header.titles, reading))
    cornered = (header for header in full[:3] if not header.titles[0].strip())
    header = next(titled, None) or next(cornered, full[0])
    if reading.layout != "auto":
        return header, reading.layout
    found, labels = find_columns(header.titles, reading), _labels(header.titles, reading)
    looks_long = len(labels) > 1 or found.keys() & {"form", "tokens"}
    if len(header.titles) < 3 or (looks_long and len(header.titles) < MANY_COLUMNS):
        return None
    if labels:
        return header, labels[0]
    below = [row.titles for row in head if row.row > header.row]
    down = max(_n_glosses([cells[i] for cells in below if cells[i:]]) for i in (0, 1))
    across = (
        0 if _n_glosses(header.titles[:1]) else _n_glosses(header.titles)
    )  # the first holds the doculects
    if max(down, across) < max(2, 3 * min(down, across)):
        return None
    return header, LANGUAGES_AS_COLUMNS if down > across else LANGUAGES_AS_ROWS


def read_wide_sheet(header: Header, layout: str, reading: Reading) -> WordList:
    check_named(header.titles, reading, header.place)
    rows = read_columns(header)
    table = rows.table
    label = _label_column(table, layout, reading)
    sets = find_columns(table.titles, reading)["cognates"] if reading.cognates else table.find(*SET_TITLES)
    is_fact = _facts(table, layout, reading)
    words = [i for i in range(len(table.titles)) if not is_fact[i] and i not in (label, sets)]
    id_columns, id_cells = split_id_columns(table, words)
    words = [i for i in words if i not in id_columns]
    if not id_cells:
        rows, id_cells = split_id_rows(rows, label, words)
    source, numbers, table, _ = rows
    _check_shape(header, table, label, words, repeats_are_meant=sets is not None or reading.layout != "auto")

    if layout == LANGUAGES_AS_COLUMNS:
        _check_variety(header, table, words)

    entries = []  # row, column, form
    ids = []
    for row in range(len(numbers)):
        filled = [i for i in words if not is_missing(table.columns[i][row])] or words[:1]
        for i in filled:
            forms = forms_in(table.columns[i][row]) or [""]
            entries += [(row, i, form) for form in forms]
            if id_cells:
                ids += ids_of_forms(id_cells.get((row, i), ""), len(forms), f"{source}, row {numbers[row]}")
    down, across = (
        [table.columns[label][row] for row, *_ in entries],
        [table.titles[i] for _, i, _ in entries],
    )
    doculects, concepts = (down, across) if layout == LANGUAGES_AS_ROWS else (across, down)
    forms, typed = [form for *_, form in entries], [table.columns[i][row].strip() for row, i, _ in entries]
    built = {
        "ID": list(map(str, range(1, len(entries) + 1))),
        "DOCULECT": list(map(str.strip, doculects)),
        "CONCEPT": list(map(str.strip, concepts)),
        "FORM": forms,
        **dict.fromkeys(["TOKENS", "LOAN"], [""] * len(entries)),
        **({"VALUE": typed} if typed != forms else {}),
        **({"COGNATE_CLASS": ids} if id_cells else {}),
    }
    facts = [i for i in range(len(table.titles)) if i not in {label, *words, *id_columns}]
    titles = [
        "COGNATE_CLASS" if i == sets and not id_cells else _own_title(table.titles[i], reading) for i in facts
    ]
    columns = ([table.columns[i][row] for row, *_ in entries] for i in facts)
    long = Table.of([*built.items(), *zip(titles, columns, strict=True)])

    others = f"; not words: {listed([table.titles[i] for i in facts])}" if facts else ""
    others += "; the ids beside or below the words give their cognate sets" if id_cells else ""
    log.info(
        f"{source}: read with {layout.replace('_', ' ')}: {listed(distinct_names(doculects), 5)}{others}"
    )
    # VALUE has no form beyond those in FORM.
    own = Reading(
        reading.transcription, profile=reading.profile, ignore=("VALUE",), needs_sounds=reading.needs_sounds
    )
    return read_built_table(Rows(source, [numbers[row] for row, *_ in entries], long), own)


def _n_filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _n_glosses(cells: Sequence[str]) -> int:
    return len(BASIC_GLOSSES & {re.sub(r"^(to|the) |\s*\(.*", "", name_key(cell)) for cell in cells})


def _labels(titles: Sequence[str], reading: Reading) -> list[str]:
    """The layouts whose column of labels these titles have, from the left."""
    found = find_columns(titles, reading)
    return sorted((key for key in LABEL_OF if LABEL_OF[key] in found), key=lambda key: found[LABEL_OF[key]])


def _label_column(table: Table, layout: str, reading: Reading) -> int:
    first_of_text = next((i for i, cells in enumerate(table.columns) if not _is_numeric(cells)), 0)
    glossed = (i for i, cells in enumerate(table.columns[:2]) if _n_glosses(cells) > 1)
    untitled = next(glossed, first_of_text) if layout == LANGUAGES_AS_COLUMNS else first_of_text
    return find_columns(table.titles, reading).get(LABEL_OF[layout], untitled)


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip() == "0" or not is_missing(cell)]
    return bool(filled) and all(map(_NUMBER.fullmatch, filled))


def _facts(table: Table, layout: str, reading: Reading) -> list[bool]:
    """Which columns say something about their row, rather than hold words."""
    named = set(map(name_key, [*reading.ignore, *reading.named.values()]))
    titles = [name_key(title.replace("_", " ")) for title in table.titles]
    by_title = [bool(_FACT.search(title)) or title_key(title) in TITLES[LABEL_OF[layout]] for title in titles]
    if layout == LANGUAGES_AS_ROWS:  # amid concepts, "family" or "number" is one too
        others = [i for i, is_fact in enumerate(by_title) if i and not is_fact] or [0]
        amid = range(others[0], others[-1])
        by_title = [x and (i not in amid or titles.count(titles[i]) > 1) for i, x in enumerate(by_title)]
        # The names of families recur or have capitals, unlike the words for "family".
        if "family" in titles:
            column = titles.index("family")
            names = list(filter(None, table.columns[column]))
            by_title[column] &= len(set(names)) < len(names) or any(name[0].isupper() for name in names)
    return [
        is_fact or name_key(title) in named or _is_numeric(cells)
        for is_fact, (title, cells) in zip(by_title, table.items(), strict=True)
    ]


def _own_title(title: str, reading: Reading) -> str:
    """A title that the long table will not mistake for one of its own."""
    if reading.family is not None and name_key(title) == name_key(reading.family):
        return "FAMILY"
    is_taken = any(title_key(title) in TITLES[meaning] for meaning in TITLES.keys() - {"family"})
    return title.strip() + IN_SOURCE if is_taken or not title.strip() else title.strip()


def _check_shape(header: Header, table: Table, label: int, words: list[int], repeats_are_meant: bool) -> None:
    if untitled := [index for index in words if not table.titles[index].strip()]:
        example = next((cell for cell in table.columns[untitled[0]] if cell.strip()), "")
        raise UserError(
            f"{header.place}: the column that holds '{example[:30]}' has no title; keep one row of titles, "
            "one column of labels and a word in each cell"
        )
    if not words:
        raise UserError(
            f"{header.place}: no column holds words among {listed(table.titles)}; check the titles"
        )
    labels = [cell for cell in table.columns[label] if cell.strip()]
    if len(distinct_names(labels)) <= len(labels) / 2 and not repeats_are_meant:
        raise UserError(
            f"{header.place}: most rows repeat their {table.titles[label]!r}; for a row per word, name the "
            f"columns with doculect=, concept= and form=, or else add layout={' or '.join(LABEL_OF)}"
        )


def _check_variety(header: Header, table: Table, words: list[int]) -> None:
    """A language has other words for other concepts; a column of names or of word classes repeats itself."""
    for title, cells in (table.items()[index] for index in words):
        filled = [cell for cell in cells if not is_missing(cell)]
        if 0 < 4 * len(set(filled)) <= len(filled):
            raise UserError(
                f"{header.place}: the column {title!r} repeats a few values, unlike a language's words; "
                f"add ignore={title.strip()}, or for a row per word name the columns with doculect= and form="
            )
