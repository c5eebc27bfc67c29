"""From a table with a row per word to a `WordList`. Wide sheets, CLDF and joined lists end here too.

Throughout, `column_of` gives the index of the column with each meaning, such as "doculect" or "form".
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

import numpy as np

from torchcog.cognates.data.families import families_in
from torchcog.cognates.data.names import name_key, title_key
from torchcog.cognates.data.sounds.asjp import LOAN_MARK
from torchcog.cognates.data.sounds.encoding import Form, encode_forms
from torchcog.cognates.data.sounds.non_ipa import other_spellings
from torchcog.cognates.data.sounds.transcription import decide_transcription
from torchcog.cognates.data.wordlist import CLASSIFICATIONS, FAMILY_COLUMN, Origin, Table, WordList
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.sets.code_column import read_codes, read_published_codes
from torchcog.cognates.io.tables import notices
from torchcog.cognates.io.tables.cells import forms_in, is_missing, is_spreadsheet_error, parse_loan_mark
from torchcog.cognates.io.tables.header import SourceTable
from torchcog.cognates.io.tables.orthography_profile import read_profile, segment_by_profile
from torchcog.cognates.io.tables.titles import all_columns, find_columns
from torchcog.core.progress import first_few, log

# The columns in which ASJP's CLDF dataset has its classifications.
LINEAGE_TITLES = {name: f"LANGUAGE_CLASSIFICATION_{name.upper()}" for name in CLASSIFICATIONS}


def read_table(
    rows: SourceTable,
    reading: Reading,
    split: Callable[[str], list[str]] = forms_in,
    declared: Mapping[str, str] | None = None,
) -> WordList:
    """The word list in `rows`. A row that holds several forms is repeated for each.

    Args:
        rows: The table, and where it comes from.
        reading: The user's settings.
        split: Gives the forms in a cell.
        declared: The title for each meaning that the file's format states, as CLDF does.
    """
    source, row_numbers, table, comments = rows
    column_of = find_columns(table.titles, reading, declared)
    if reading.profile is not None and "form" in column_of:
        column_of.pop("tokens", None)  # the profile makes them anew

    def column(meaning: str) -> Sequence[str]:
        return table.cells_at(column_of.get(meaning))

    @cache
    def forms_of_row(tokens: str, single_form: str, form: str) -> Sequence[Form]:
        """The row's segments, or else each of its forms as text. A row without any has one empty form."""
        if not is_missing(tokens):
            return [tuple(tokens.split())]
        return split(single_form or form) or [""]

    typed_forms = _typed_forms(rows, column_of, reading)
    forms_by_row = list(map(forms_of_row, column("tokens"), column("single_form"), typed_forms))
    forms: Sequence[Form] = [form for forms in forms_by_row for form in forms]
    if len(forms) > len(row_numbers):
        typed_forms = [cell for cell, forms in zip(typed_forms, forms_by_row, strict=True) for _ in forms]
        row_numbers, table = _with_a_row_per_form(row_numbers, table, forms_by_row, column_of)
        column_of = find_columns(table.titles, reading, declared) | column_of

    doculects = _without_errors(column("doculect"))
    texts = [form if isinstance(form, str) else "".join(form) for form in forms]
    if reading.profile is not None:
        forms = segment_by_profile(read_profile(reading.profile), texts, doculects, source, row_numbers)
    transcription = _transcription(texts, table, column_of, source, reading)
    is_marked = np.fromiter(map(_has_loan_mark, texts, column("single_form"), typed_forms), bool, len(texts))
    wordlist = WordList(
        source,
        table,
        Origin(row_numbers, column_of, comments, named=[*reading.named], as_published=reading.as_published),
        doculects,
        _without_errors(column("concept")),
        typed_forms,
        transcription,
        *encode_forms(forms, transcription, source, row_numbers, warn=reading.needs_sounds),
        loans=(is_marked | _flagged_loans(source, table, column_of, reading)) & (not reading.as_published),
        families=_families(table, column_of, doculects, reading),
    )
    if "cognates" in column_of:
        read = read_published_codes if reading.as_published else read_codes
        wordlist = replace(wordlist, codes=read(wordlist, column_of["cognates"]))
    if not reading.as_published:
        notices.report_name_variants(wordlist)
    if reading.needs_sounds and not reading.as_published:
        not_in_ipa = other_spellings(forms, doculects) if transcription == "ipa" else {}
        notices.report_unusable_rows(wordlist, not_in_ipa)
    if reading.profile is not None:
        has_tokens = any(table.cells("TOKENS", "SEGMENTS"))
        return _with_tokens(wordlist, "AUTOTOKENS" if has_tokens else "TOKENS")
    return wordlist


def read_built_table(
    rows: SourceTable, reading: Reading, declared: Mapping[str, str] | None = None
) -> WordList:
    """Like `read_table`, for a table that torchcog built with one word a row. Fills in TOKENS and LOAN."""
    wordlist = read_table(rows, reading, lambda cell: forms_in(cell)[:1], declared)
    table = wordlist.table.with_column("LOAN", np.where(wordlist.loans, "1", "0").tolist())
    wordlist = replace(wordlist, table=table)
    return wordlist if reading.profile is not None else _with_tokens(wordlist, "TOKENS")


def _with_tokens(wordlist: WordList, title: str) -> WordList:
    """The list with its segments in the column of this title, which then counts as that of its tokens."""
    table = wordlist.table.with_column(title, list(map(" ".join, wordlist.segments)))
    columns = wordlist.origin.columns | {"tokens": table.titles.index(title)}
    return replace(wordlist, table=table).with_origin(columns=columns)


def _typed_forms(rows: SourceTable, column_of: dict[str, int], reading: Reading) -> Sequence[str]:
    """[row] Its cell in the first column of forms in which it is not empty."""
    table = rows.table
    columns = all_columns("form", table.titles, column_of, reading)
    if not columns:
        return [""] * len(rows.numbers)
    cells = table.columns[columns[0]]
    if reading.as_published or reading.form is not None or not columns[1:]:
        return cells
    cells = list(cells)
    for column in columns[1:]:
        others = table.columns[column]
        if _repeats_concepts(others, table.columns[column_of["concept"]]):
            continue
        filled = [row for row, cell in enumerate(cells) if is_missing(cell) and not is_missing(others[row])]
        for row in filled:
            cells[row] = others[row]
        tokens = table.cells_at(column_of.get("tokens"))
        unsegmented = [row for row in filled if not tokens[row]]
        if unsegmented:
            log.info(
                f"{rows.source}: {len(unsegmented):,} row(s) have no {table.titles[columns[0]]}, so their "
                f"{table.titles[column]} is read: {first_few((rows.numbers[row] for row in unsegmented), 5)}"
            )
    return cells


def _repeats_concepts(cells: Sequence[str], concepts: Sequence[str]) -> bool:
    """Whether a column such as WORD repeats the concepts, rather than holds forms."""
    entries = [entry for entry in set(zip(cells, concepts, strict=True)) if entry[0]]
    return 2 * sum(name_key(cell) == name_key(concept) for cell, concept in entries) > len(entries)


def _without_errors(cells: Sequence[str]) -> Sequence[str]:
    """The cells, with a blank for each error of a spreadsheet, such as #NAME?."""
    errors = set(filter(is_spreadsheet_error, set(cells)))
    return ["" if cell in errors else cell for cell in cells] if errors else cells


def _transcription(
    texts: list[str], table: Table, column_of: dict[str, int], source: str, reading: Reading
) -> str:
    """Whether the forms, given as `texts`, are in "ipa" or "asjp"."""
    if reading.transcription == "auto" and (reading.profile is not None or not reading.needs_sounds):
        return "ipa"
    title = title_key(table.titles[column_of["form"]]) if "form" in column_of else ""
    if title == "asjp" and "tokens" in column_of:  # that column is derived, so the tokens may be IPA
        title = ""
    return decide_transcription(dict.fromkeys(texts), reading.transcription, source, title)


def _has_loan_mark(form: str, single_form: str, cell: str) -> bool:
    """Whether a word is typed as a loan. Its tokens lack the mark, so its cell counts if it has one form."""
    is_marked = form.startswith(LOAN_MARK) or single_form.startswith(LOAN_MARK)
    return is_marked or (cell.startswith(LOAN_MARK) and len(forms_in(cell)) == 1)


def _flagged_loans(source: str, table: Table, column_of: dict[str, int], reading: Reading) -> np.ndarray:
    """[word] Whether a column of loans marks it. Other text, as a donor, does unless most rows have it."""
    loans = np.zeros(len(table.columns[0]), bool)
    for column in all_columns("loan", table.titles, column_of, reading):
        title, cells = table.items()[column]
        counts = Counter(cells)
        marks = {cell: parse_loan_mark(cell) for cell in counts}
        guesses = {cell: 2 * counts[cell] <= len(cells) for cell, mark in marks.items() if mark is None}
        if guesses:
            readings = (f"{cell[:30]!r} as {'a' if guesses[cell] else 'no'} loan" for cell in guesses)
            log.warning(
                f"{source}: {title} has values that are not understood, and reads {first_few(readings, 5)}; "
                f"write 1 or 0, or add ignore={title}"
            )
        loans |= np.array(list(map((marks | guesses).__getitem__, cells)), bool)
    return loans


def _families(
    table: Table, column_of: dict[str, int], doculects: Sequence[str], reading: Reading
) -> dict[str, Sequence[str]]:
    """For each classification, [word] its family: ASJP's three if the table has them, or else its FAMILY."""
    if reading.family is None and None not in map(table.find, LINEAGE_TITLES.values()):
        return {
            name: families_in(table.cells(title), doculects, r"\." if name == "wals" else ",")
            for name, title in LINEAGE_TITLES.items()
        }
    if "family" not in column_of:
        return {}
    return {FAMILY_COLUMN: families_in(table.columns[column_of["family"]], doculects, "[,;(>]")}


def _with_a_row_per_form(
    row_numbers: Sequence[int], table: Table, forms_by_row: list[Sequence[Form]], column_of: dict[str, int]
) -> tuple[list[int], Table]:
    """The row numbers and the table, with each row repeated for each of its forms.

    A repeat gets a new ID. SOURCE_ROW has the ID of the original row, and SINGLE_FORM the form.
    """
    if "id" not in column_of:
        table = Table([*table.titles, "ID"], [*table.columns, [str(i + 1) for i in range(len(row_numbers))]])
    id_column = column_of.get("id", len(table.titles) - 1)
    ids = table.columns[id_column]
    new_ids = count(1 + max((int(id_) for id_ in ids if id_.strip().isdecimal()), default=0))
    words = [(row, nth) for row, forms in enumerate(forms_by_row) for nth in range(len(forms))]
    columns = table.take([row for row, _ in words]).columns
    source_ids = columns[id_column]
    columns[id_column] = [str(next(new_ids)) if nth else ids[row] for row, nth in words]
    singles = [str(forms_by_row[row][nth]) if len(forms_by_row[row]) > 1 else "" for row, nth in words]
    titles = list(table.titles)
    if "single_form" in column_of:  # an earlier result, to which the user has added forms
        earlier = columns[column_of["single_form"]]
        columns[column_of["single_form"]] = [new or old for new, old in zip(singles, earlier, strict=True)]
    else:
        titles += ["SOURCE_ROW", "SINGLE_FORM"]
        columns += [source_ids, singles]
    return [row_numbers[row] for row, _ in words], Table(titles, columns)
