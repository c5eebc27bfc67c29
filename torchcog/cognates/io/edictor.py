"""The strict table that EDICTOR and LingPy load."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from torchcog.cognates.data.codes import WHOLE_NUMBER
from torchcog.cognates.data.coding import Coding, Parts
from torchcog.cognates.data.names import title_key
from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.columns import ALIGNMENT, AUTO, IN_SOURCE, SETS
from torchcog.cognates.io.corrections import PROPOSED, proposal_cells
from torchcog.cognates.io.labels import distinct_titles
from torchcog.cognates.io.results import PARTS, parts_of, with_results

Columns = list[tuple[str, Sequence[str]]]

# LingPy takes these for its own columns, and refuses a table that has one twice.
ALIASES = {"id", "doculect", "language", "taxon", "taxa", "concept", "concepts", "gloss"}
ALIASES |= {"tokens", "autotokens", "ipatokens", "tokenizedcounterpart"}
TONES = tuple("⁰¹²³⁴⁵⁶₀₁₂₃₄₅₆")  # after which EDICTOR ends a morpheme, unless it is told otherwise
KEEP_TONES_INSIDE = "#@split_on_tones=false"
_BREAKS = re.compile(r"[\t\n\v\f\x1c-\x1e\x85\u2028\u2029]+")


def edictor_lines(coding: Coding) -> Iterator[str]:
    """Whole-number ids first, one spelling for each name, and no quoting. What had to change is kept too."""
    parts = parts_of(coding)
    columns = _word_columns(coding, parts)
    columns = _with_numbered_sets(columns, coding, parts)
    titles, cells_of = Table.of(_with_own_alignment(columns, coding))
    yield "\t".join(distinct_titles(re.sub(r"\s+", "_", title.strip().upper()) for title in titles)) + "\n"
    yield from ("\t".join(row) + "\n" for row in zip(*map(_on_one_line, cells_of), strict=True))
    comments = list(coding.wordlist.origin.comments)
    if parts is not None and KEEP_TONES_INSIDE not in comments and _has_inner_tones(parts):
        comments.append(KEEP_TONES_INSIDE)
    yield from (comment + "\n" for comment in comments)


def _word_columns(coding: Coding, parts: Parts | None) -> Columns:
    """The columns that both programs need, and then the table's others."""
    wordlist = coding.wordlist
    table = with_results(coding)
    found = wordlist.origin.columns
    ids = [id_.strip() for id_ in wordlist.column("id")]
    has_good_ids = len(set(ids)) == len(ids) and all(map(WHOLE_NUMBER.fullmatch, ids))
    # EDICTOR knows no = or #, and counts a boundary at the edge of a word as a morpheme.
    tokens = list(map(" ".join, wordlist.segments)) if parts is None else parts.tokens
    columns: Columns = [
        ("ID", ids if has_good_ids else list(map(str, range(1, len(ids) + 1)))),
        ("DOCULECT", _names_of_words(wordlist.doculect_names, wordlist.doculect_ids)),
        ("CONCEPT", _names_of_words(wordlist.concept_names, wordlist.concept_ids)),
        ("TOKENS", tokens),
    ]
    if table.find("IPA") is None:  # without which LingPy aligns nothing
        forms = zip(wordlist.typed_forms, wordlist.segments, strict=True)
        columns.append(("IPA", [form or "".join(segments) for form, segments in forms]))
    replaced = {found.get(meaning) for meaning in ("doculect", "concept", "tokens")}
    for index, (title, cells) in enumerate(table.items()):
        if index == found.get("id"):
            columns += [] if has_good_ids else [("FORM_ID", cells)]
        elif index not in replaced:
            columns.append((title + IN_SOURCE if title_key(title) in ALIASES else title, cells))
    return columns


def _with_numbered_sets(columns: Columns, coding: Coding, parts: Parts | None) -> Columns:
    """A whole number for each word's set, and for each morpheme's, that names no other set."""
    table = Table.of(columns)
    numbers = list(map(str, coding.ids.tolist()))
    if not title_key(coding.title).endswith("cogid"):
        if table.find(SETS) is None:
            table = table.with_column(SETS, numbers)
    elif not _are_global(coding.labels, coding):
        table = table.with_column(coding.title, numbers).with_column(coding.title + IN_SOURCE, coding.labels)
        if coding.by_hand is not None:  # which must go on telling what was placed by hand
            table = table.with_column(PROPOSED, proposal_cells(numbers, coding.by_hand.tolist()))
    if parts is not None and table.find(PARTS, AUTO + PARTS) is None:
        table = table.with_column(PARTS, parts.labels)
    return table.items()


def _with_own_alignment(columns: Columns, coding: Coding) -> Columns:
    """Both programs show ALIGNMENT with COGID, so an alignment of other sets must give way."""
    titles = [title for title, _ in columns]
    if coding.title != SETS or AUTO + ALIGNMENT not in titles or AUTO + SETS in titles:
        return columns
    renamed = {title_key(ALIGNMENT): ALIGNMENT + IN_SOURCE, title_key(AUTO + ALIGNMENT): ALIGNMENT}
    return [(renamed.get(title_key(title), title), cells) for title, cells in columns]


def _names_of_words(names: list[str], ids: np.ndarray) -> list[str]:
    return np.array([*names, ""], object)[ids].tolist()


def _are_global(labels: Sequence[str], coding: Coding) -> bool:
    """Whether the labels are whole numbers that name one set each, as EDICTOR needs them."""
    sets = {*zip(labels, coding.ids.tolist(), strict=True)}
    are_numbers = all(WHOLE_NUMBER.fullmatch(label) if id_ else label in ("", "0") for label, id_ in sets)
    return are_numbers and len({label for label, id_ in sets if id_}) == len({id_ for _, id_ in sets if id_})


def _has_inner_tones(parts: Parts) -> bool:
    return any(
        segment.startswith(TONES) for morpheme in parts.sets.wordlist.segments for segment in morpheme[:-1]
    )


def _on_one_line(cells: Sequence[str]) -> Sequence[str]:
    return [_BREAKS.sub(" ", cell) for cell in cells] if _BREAKS.search("".join(cells)) else cells
