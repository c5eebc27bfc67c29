"""Writing cognate sets as the strict table that EDICTOR and LingPy load."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from torchcog.cognates.data.codes import WHOLE_NUMBER
from torchcog.cognates.data.cognate_sets import CognateSets, Parts
from torchcog.cognates.data.names import title_key
from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.exports.safe_names import distinct_titles
from torchcog.cognates.io.sets.corrections import PROPOSED_SET, proposal_cells
from torchcog.cognates.io.sets.result_table import with_results
from torchcog.cognates.io.sets.result_titles import ALIGNMENT, AUTO_PREFIX, COGID, IN_SOURCE_SUFFIX
from torchcog.cognates.io.sets.stored_sets import PARTS, parts_of

# LingPy reads these titles as its ID, DOCULECT, CONCEPT and TOKENS, and refuses a table that has one twice.
LINGPY_ALIASES = {"id", "doculect", "language", "taxon", "taxa", "concept", "concepts", "gloss"}
LINGPY_ALIASES |= {"tokens", "autotokens", "ipatokens", "tokenizedcounterpart"}
TONES = tuple("⁰¹²³⁴⁵⁶₀₁₂₃₄₅₆")
NO_SPLIT_ON_TONES = "#@split_on_tones=false"  # without this setting, EDICTOR ends a morpheme after each tone
_TABS_AND_LINE_BREAKS = re.compile(r"[\t\n\v\f\x1c-\x1e\x85\u2028\u2029]+")


def edictor_lines(sets: CognateSets) -> Iterator[str]:
    """Yield the lines of the table, followed by the input's lines of settings.

    Word ids and cognate ids are whole numbers, each doculect and concept has one spelling, and nothing is
    quoted. Where the input's ids or titles had to change, its columns are kept under other titles.
    """
    parts = parts_of(sets)
    table = _with_numbered_sets(_word_table(sets, parts), sets, parts)
    titles = (re.sub(r"\s+", "_", title.strip().upper()) for title in _titles_for_editing(table, sets))
    yield "\t".join(distinct_titles(titles)) + "\n"
    yield from ("\t".join(row) + "\n" for row in zip(*map(_on_one_line, table.columns), strict=True))
    comments = sets.wordlist.origin.comments
    yield from (comment + "\n" for comment in comments)
    if parts is not None and NO_SPLIT_ON_TONES not in comments and _has_tone_inside_morpheme(parts):
        yield NO_SPLIT_ON_TONES + "\n"


def _word_table(sets: CognateSets, parts: Parts | None) -> Table:
    """Return ID, DOCULECT, CONCEPT and TOKENS as both programs need them, and then the other columns."""
    wordlist = sets.wordlist
    table = with_results(sets)
    column_of = wordlist.origin.columns
    ids = [id_.strip() for id_ in wordlist.column("id")]
    has_valid_ids = len(set(ids)) == len(ids) and all(map(WHOLE_NUMBER.fullmatch, ids))
    # The parts have + for every boundary: EDICTOR knows no = or #, and counts a + at an edge as a morpheme.
    tokens = list(map(" ".join, wordlist.segments)) if parts is None else parts.tokens
    columns: list[tuple[str, Sequence[str]]] = [
        ("ID", ids if has_valid_ids else list(map(str, range(1, len(ids) + 1)))),
        ("DOCULECT", _look_up(wordlist.doculect_names, wordlist.doculect_ids)),
        ("CONCEPT", _look_up(wordlist.concept_names, wordlist.concept_ids)),
        ("TOKENS", tokens),
    ]
    if table.find("IPA") is None:  # LingPy aligns nothing without this column
        forms = zip(wordlist.typed_forms, wordlist.segments, strict=True)
        columns.append(("IPA", [form or "".join(segments) for form, segments in forms]))
    replaced = {column_of.get(meaning) for meaning in ("id", "doculect", "concept", "tokens")}
    for column, (title, cells) in enumerate(table.items()):
        if column == column_of.get("id") and not has_valid_ids:
            columns.append(("FORM_ID", cells))
        elif column not in replaced:
            columns.append((title + IN_SOURCE_SUFFIX if title_key(title) in LINGPY_ALIASES else title, cells))
    return Table.of(columns)


def _with_numbered_sets(table: Table, sets: CognateSets, parts: Parts | None) -> Table:
    """Give each word's set, and each morpheme's, a whole number that names no other set."""
    numbers = list(map(str, sets.ids.tolist()))
    if not title_key(sets.title).endswith("cogid"):
        if table.find(COGID) is None:
            table = table.with_column(COGID, numbers)
    elif not _labels_are_unique_numbers(sets):
        table = table.with_column(sets.title, numbers)
        table = table.with_column(sets.title + IN_SOURCE_SUFFIX, sets.labels)
        if sets.by_hand is not None:  # the proposals must follow the new numbers
            table = table.with_column(PROPOSED_SET, proposal_cells(numbers, sets.by_hand.tolist()))
    if parts is not None and table.find(PARTS, AUTO_PREFIX + PARTS) is None:
        table = table.with_column(PARTS, parts.labels)
    return table


def _titles_for_editing(table: Table, sets: CognateSets) -> list[str]:
    """Return the titles such that ALIGNMENT aligns the sets in COGID, since both programs assume that."""
    auto_alignment = AUTO_PREFIX + ALIGNMENT
    if sets.title != COGID or auto_alignment not in table.titles or AUTO_PREFIX + COGID in table.titles:
        return table.titles
    renamed = {title_key(ALIGNMENT): ALIGNMENT + IN_SOURCE_SUFFIX, title_key(auto_alignment): ALIGNMENT}
    return [renamed.get(title_key(title), title) for title in table.titles]


def _look_up(names: list[str], ids: np.ndarray) -> list[str]:
    """Return the name for each of the `ids`, or "" for -1."""
    return np.array([*names, ""], object)[ids].tolist()


def _labels_are_unique_numbers(sets: CognateSets) -> bool:
    """Whether each set's label is a whole number that no other set has, and uncoded words have 0 or none."""
    pairs = set(zip(sets.labels, sets.ids.tolist(), strict=True))
    are_numbers = all(WHOLE_NUMBER.fullmatch(label) if id_ else label in ("", "0") for label, id_ in pairs)
    n_labels = len({label for label, id_ in pairs if id_})
    return are_numbers and n_labels == len({id_ for _, id_ in pairs if id_})


def _has_tone_inside_morpheme(parts: Parts) -> bool:
    morphemes = parts.sets.wordlist.segments
    return any(segment.startswith(TONES) for morpheme in morphemes for segment in morpheme[:-1])


def _on_one_line(cells: Sequence[str]) -> Sequence[str]:
    """Return the cells with a space in place of tabs and line breaks."""
    if not _TABS_AND_LINE_BREAKS.search("".join(cells)):
        return cells
    return [_TABS_AND_LINE_BREAKS.sub(" ", cell) for cell in cells]
