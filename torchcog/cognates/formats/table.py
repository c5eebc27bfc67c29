"""Tables with a row per word, as LingPy, EDICTOR and the cognate paper keep them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

import numpy as np

from torchcog.cognates.formats.cells import cognate_labels, forms_in, is_missing
from torchcog.cognates.formats.columns import Rows, find_columns
from torchcog.cognates.formats.options import Reading
from torchcog.cognates.formats.profile import read_profile
from torchcog.cognates.sounds.asjp import LOAN_MARK
from torchcog.cognates.sounds.encoding import Form, encode
from torchcog.cognates.sounds.transcription import decide_transcription
from torchcog.cognates.wordlist import OWN_CLASSIFICATION, Origin, Table, WordList, name_key, title_key
from torchcog.core.errors import UserError
from torchcog.core.progress import log, some_of

LOAN_FLAGS = {"1", "1.0", "true", "yes", "y", "x", "loan", "borrowed"}
MAX_ROWS_NAMED = 200


def read_table(rows: Rows, reading: Reading, split: Callable[[str], list[str]] = forms_in) -> WordList:
    """`split` gives the forms in a cell."""
    source, numbers, table, comments = rows
    found = find_columns(table.titles, reading)
    if reading.profile is not None and "form" in found:
        found.pop("tokens", None)  # the profile makes them anew

    def column(meaning: str) -> Sequence[str]:
        return table.columns[found[meaning]] if meaning in found else [""] * len(numbers)

    @cache
    def forms_of_row(tokens: str, single_form: str, form: str) -> Sequence[Form]:
        """The user's own segments, or else each form as text. A row without any still counts."""
        return [tuple(tokens.split())] if not is_missing(tokens) else split(single_form or form) or [""]

    cell_forms = list(map(forms_of_row, column("tokens"), column("single_form"), column("form")))
    forms: Sequence[Form] = [form for forms in cell_forms for form in forms]
    if len(forms) > len(numbers):
        numbers, table = _repeat_rows(numbers, table, cell_forms, found)
        found = find_columns(table.titles, reading) | found

    texts = [form if isinstance(form, str) else "".join(form) for form in forms]
    if reading.profile is not None:
        forms = read_profile(reading.profile).segment(texts, column("doculect"), source, numbers)
    transcription = _transcription(texts, table, found, source, reading)
    loans = [_is_loan(*cells) for cells in zip(texts, column("form"), column("loan"), strict=True)]
    wordlist = WordList(
        source,
        table,
        Origin(numbers, found, comments),
        column("doculect"),
        column("concept"),
        transcription,
        *encode(forms, transcription, source, numbers, warn=reading.needs_sounds),
        loans=np.array(loans) & (not reading.as_published),
        cognates=cognate_labels(column("cognates"), literal=reading.as_published),
        families={OWN_CLASSIFICATION: _fill_families(column("doculect"), column("family"))}
        if "family" in found
        else {},
    )
    if reading.needs_sounds and not reading.as_published:
        _name_unusable_rows(wordlist)
    if reading.profile is not None:
        has_own = any(table.cells("TOKENS", "SEGMENTS"))
        return with_tokens(wordlist, "AUTOTOKENS" if has_own else "TOKENS")
    return wordlist


def read_built_table(rows: Rows, reading: Reading) -> WordList:
    """A table that was built from another layout, with one form a row. Its TOKENS and LOAN are filled in."""
    wordlist = read_table(rows, reading, lambda cell: [] if is_missing(cell) else [cell.strip()])
    table = wordlist.table.with_column("LOAN", np.where(wordlist.loans, "1", "0").tolist())
    wordlist = replace(wordlist, table=table)
    return wordlist if reading.profile is not None else with_tokens(wordlist, "TOKENS")


def with_tokens(wordlist: WordList, title: str) -> WordList:
    table = wordlist.table.with_column(title, list(map(" ".join, wordlist.segments)))
    columns = wordlist.origin.columns | {"tokens": table.titles.index(title)}
    return replace(wordlist, table=table, origin=wordlist.origin._replace(columns=columns))


def name_rows(wordlist: WordList, words: np.ndarray) -> str:
    """Where these words stand, for a message."""
    rows, ids = wordlist.origin.rows, wordlist.column("id")
    places = (f"{rows[word]} (ID {ids[word]})" if ids[word] else rows[word] for word in words.tolist())
    return f"{len(words):,} row(s): {some_of(places, MAX_ROWS_NAMED)}"


def _name_unusable_rows(wordlist: WordList) -> None:
    source, uncoded = wordlist.source, np.flatnonzero(wordlist.groups() < 0)
    if len(uncoded) == len(wordlist):
        raise UserError(
            f"{source}: no row has both a concept and a form in IPA or ASJP; check the columns, "
            "or give profile=FILE for another spelling"
        )
    if len(uncoded):
        log.warning(f"{source}: no form or no concept, so no cognate set, in {name_rows(wordlist, uncoded)}")
    if len(nameless := np.flatnonzero((wordlist.doculect_ids < 0) & (wordlist.groups() >= 0))):
        log.warning(f"{source}: no doculect, so no place in trees, in {name_rows(wordlist, nameless)}")


def _transcription(
    texts: list[str], table: Table, found: dict[str, int], source: str, reading: Reading
) -> str:
    if reading.transcription == "auto" and (reading.profile is not None or not reading.needs_sounds):
        return "ipa"
    title = title_key(table.titles[found["form"]]) if "form" in found else ""
    if title == "asjp" and "tokens" in found:  # derived from the tokens, which it says nothing about
        title = ""
    return decide_transcription(dict.fromkeys(texts), reading.transcription, source, title)


def _is_loan(form: str, cell: str, flag: str) -> bool:
    """Tokens lack the mark that the typed cell has; in a cell of several forms, each has its own."""
    is_marked = form.startswith(LOAN_MARK) or (cell.startswith(LOAN_MARK) and len(forms_in(cell)) == 1)
    return is_marked or flag.strip().lower() in LOAN_FLAGS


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


def _fill_families(doculects: Sequence[str], families: Sequence[str]) -> list[str]:
    """A family that is given once for a doculect holds for its other rows."""
    known = {name_key(d): family for d, family in zip(doculects, families, strict=True) if family.strip()}
    return [f if f.strip() else known.get(name_key(d), "") for d, f in zip(doculects, families, strict=True)]
