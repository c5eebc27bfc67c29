"""Tables with a row per word, as LingPy, EDICTOR and the cognate paper keep them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

import numpy as np

from torchcog.cognates.data.families import families_in
from torchcog.cognates.data.names import name_key, title_key
from torchcog.cognates.data.sounds.asjp import LOAN_MARK
from torchcog.cognates.data.sounds.encoding import Form, encode
from torchcog.cognates.data.sounds.spelling import other_spellings
from torchcog.cognates.data.sounds.transcription import decide_transcription
from torchcog.cognates.data.wordlist import CLASSIFICATIONS, OWN_CLASSIFICATION, Origin, Table, WordList
from torchcog.cognates.io import notices
from torchcog.cognates.io.cells import forms_in, is_missing, is_spreadsheet_error, loan_mark
from torchcog.cognates.io.code_column import read_codes, read_published_codes
from torchcog.cognates.io.columns import Rows, all_columns, find_columns
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.profile import read_profile
from torchcog.core.progress import log, some_of

# The columns in which ASJP's CLDF dataset has its classifications.
LINEAGE_TITLES = {name: f"LANGUAGE_CLASSIFICATION_{name.upper()}" for name in CLASSIFICATIONS}


def read_table(
    rows: Rows,
    reading: Reading,
    split: Callable[[str], list[str]] = forms_in,
    declared: Mapping[str, str] | None = None,
) -> WordList:
    """`split` gives the forms in a cell. `declared` has the titles whose meaning the file's format states."""
    source, numbers, table, comments = rows
    found = find_columns(table.titles, reading, declared)
    if reading.profile is not None and "form" in found:
        found.pop("tokens", None)  # the profile makes them anew

    def column(meaning: str) -> Sequence[str]:
        return table.columns[found[meaning]] if meaning in found else [""] * len(numbers)

    @cache
    def forms_of_row(tokens: str, single_form: str, form: str) -> Sequence[Form]:
        """The user's own segments, or else each form as text. A row without any still counts."""
        return [tuple(tokens.split())] if not is_missing(tokens) else split(single_form or form) or [""]

    typed_forms = _typed_forms(rows, found, reading)
    cell_forms = list(map(forms_of_row, column("tokens"), column("single_form"), typed_forms))
    forms: Sequence[Form] = [form for forms in cell_forms for form in forms]
    if len(forms) > len(numbers):
        typed_forms = [cell for cell, forms in zip(typed_forms, cell_forms, strict=True) for _ in forms]
        numbers, table = _repeat_rows(numbers, table, cell_forms, found)
        found = find_columns(table.titles, reading, declared) | found

    doculects = _without_errors(column("doculect"))
    texts = [form if isinstance(form, str) else "".join(form) for form in forms]
    if reading.profile is not None:
        forms = read_profile(reading.profile).segment(texts, doculects, source, numbers)
    transcription = _transcription(texts, table, found, source, reading)
    is_marked = np.fromiter(map(_has_loan_mark, texts, column("single_form"), typed_forms), bool, len(texts))
    wordlist = WordList(
        source,
        table,
        Origin(numbers, found, comments, named=list(reading.named), as_published=reading.as_published),
        doculects,
        _without_errors(column("concept")),
        typed_forms,
        transcription,
        *encode(forms, transcription, source, numbers, warn=reading.needs_sounds),
        loans=(is_marked | _flagged_loans(source, table, found, reading)) & (not reading.as_published),
        families=_families(table, found, doculects, reading),
    )
    if "cognates" in found:
        read = read_published_codes if reading.as_published else read_codes
        wordlist = replace(wordlist, codes=read(wordlist, found["cognates"]))
    if not reading.as_published:
        notices.name_case_variants(wordlist)
    if reading.needs_sounds and not reading.as_published:
        notices.name_unusable_rows(
            wordlist, other_spellings(forms, doculects) if transcription == "ipa" else {}
        )
    if reading.profile is not None:
        has_own = any(table.cells("TOKENS", "SEGMENTS"))
        return with_tokens(wordlist, "AUTOTOKENS" if has_own else "TOKENS")
    return wordlist


def read_built_table(rows: Rows, reading: Reading, declared: Mapping[str, str] | None = None) -> WordList:
    """A table that was built from another layout, with one word a row. Its TOKENS and LOAN are filled in."""
    wordlist = read_table(rows, reading, lambda cell: forms_in(cell)[:1], declared)
    table = wordlist.table.with_column("LOAN", np.where(wordlist.loans, "1", "0").tolist())
    wordlist = replace(wordlist, table=table)
    return wordlist if reading.profile is not None else with_tokens(wordlist, "TOKENS")


def with_tokens(wordlist: WordList, title: str) -> WordList:
    table = wordlist.table.with_column(title, list(map(" ".join, wordlist.segments)))
    columns = wordlist.origin.columns | {"tokens": table.titles.index(title)}
    return replace(wordlist, table=table, origin=wordlist.origin._replace(columns=columns))


def _typed_forms(rows: Rows, found: dict[str, int], reading: Reading) -> Sequence[str]:
    """Each row's cell in the first column of forms in which it has one."""
    table = rows.table
    columns = all_columns("form", table.titles, found, reading)
    if not columns:
        return [""] * len(rows.numbers)
    cells = table.columns[columns[0]]
    if reading.as_published or reading.form is not None or not columns[1:]:
        return cells
    cells = list(cells)
    for column in columns[1:]:
        others = table.columns[column]
        if _holds_prompts(others, table.columns[found["concept"]]):
            continue
        filled = [row for row, cell in enumerate(cells) if is_missing(cell) and not is_missing(others[row])]
        for row in filled:
            cells[row] = others[row]
        unsegmented = [
            row for row in filled if "tokens" not in found or not table.columns[found["tokens"]][row]
        ]
        if unsegmented:
            log.info(
                f"{rows.source}: {len(unsegmented):,} row(s) have no {table.titles[columns[0]]}, so their "
                f"{table.titles[column]} is read: {some_of((rows.numbers[row] for row in unsegmented), 5)}"
            )
    return cells


def _holds_prompts(cells: Sequence[str], concepts: Sequence[str]) -> bool:
    """Whether a column such as WORD repeats the concepts, rather than holds forms."""
    entries = [entry for entry in set(zip(cells, concepts, strict=True)) if entry[0]]
    return 2 * sum(name_key(cell) == name_key(concept) for cell, concept in entries) > len(entries)


def _without_errors(cells: Sequence[str]) -> Sequence[str]:
    errors = set(filter(is_spreadsheet_error, set(cells)))
    return ["" if cell in errors else cell for cell in cells] if errors else cells


def _transcription(
    texts: list[str], table: Table, found: dict[str, int], source: str, reading: Reading
) -> str:
    if reading.transcription == "auto" and (reading.profile is not None or not reading.needs_sounds):
        return "ipa"
    title = title_key(table.titles[found["form"]]) if "form" in found else ""
    if title == "asjp" and "tokens" in found:  # derived from the tokens, which it says nothing about
        title = ""
    return decide_transcription(dict.fromkeys(texts), reading.transcription, source, title)


def _has_loan_mark(form: str, single_form: str, cell: str) -> bool:
    """Tokens lack the mark that the typed cell has; in a cell of several forms, each has its own."""
    is_marked = form.startswith(LOAN_MARK) or single_form.startswith(LOAN_MARK)
    return is_marked or (cell.startswith(LOAN_MARK) and len(forms_in(cell)) == 1)


def _flagged_loans(source: str, table: Table, found: dict[str, int], reading: Reading) -> np.ndarray:
    """Which rows a column of loans marks. So does other text, such as a donor, unless most rows have it."""
    loans = np.zeros(len(table.columns[0]), bool)
    for column in all_columns("loan", table.titles, found, reading):
        title, cells = table.items()[column]
        counts = Counter(cells)
        marks = {cell: loan_mark(cell) for cell in counts}
        unknown = {cell: 2 * counts[cell] <= len(cells) for cell, mark in marks.items() if mark is None}
        if unknown:
            readings = (
                f"{cell[:30]!r} as {'a' if is_loan else 'no'} loan" for cell, is_loan in unknown.items()
            )
            log.warning(
                f"{source}: {title} has values that are not understood, and reads {some_of(readings, 5)}; "
                f"write 1 or 0, or add ignore={title}"
            )
        loans |= np.array(list(map((marks | unknown).__getitem__, cells)), bool)
    return loans


def _families(
    table: Table, found: dict[str, int], doculects: Sequence[str], reading: Reading
) -> dict[str, Sequence[str]]:
    """By classification: ASJP's three if the table has them, or else its column of families."""
    if reading.family is None and None not in map(table.find, LINEAGE_TITLES.values()):
        return {
            name: families_in(table.cells(title), doculects, r"\." if name == "wals" else ",")
            for name, title in LINEAGE_TITLES.items()
        }
    if "family" not in found:
        return {}
    return {OWN_CLASSIFICATION: families_in(table.columns[found["family"]], doculects, "[,;(>]")}


def _repeat_rows(
    rows: Sequence[int], table: Table, cell_forms: list[Sequence[Form]], found: dict[str, int]
) -> tuple[list[int], Table]:
    """A row per form. Repeats get fresh ids, and all point to the id of the row that they come from."""
    if "id" not in found:
        table = Table([*table.titles, "ID"], [*table.columns, [str(i + 1) for i in range(len(rows))]])
    id_column = found.get("id", len(table.titles) - 1)
    fresh = count(
        1 + max((int(id_) for id_ in table.columns[id_column] if id_.strip().isdecimal()), default=0)
    )
    origins = [(row, nth) for row, forms in enumerate(cell_forms) for nth in range(len(forms))]
    columns: list[Sequence[str]] = [[column[row] for row, _ in origins] for column in table.columns]
    source_ids = columns[id_column]
    columns[id_column] = [str(next(fresh)) if nth else table.columns[id_column][row] for row, nth in origins]
    singles = [str(cell_forms[row][nth]) if len(cell_forms[row]) > 1 else "" for row, nth in origins]
    titles = list(table.titles)
    if "single_form" in found:  # an earlier result, to which the user has added forms
        earlier = columns[found["single_form"]]
        columns[found["single_form"]] = [new or old for new, old in zip(singles, earlier, strict=True)]
    else:
        titles += ["SOURCE_ROW", "SINGLE_FORM"]
        columns += [source_ids, singles]
    return [rows[row] for row, _ in origins], Table(titles, columns)
