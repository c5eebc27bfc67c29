"""A column of cognate ids, read as `Codes`."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy import ndarray

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.morphemes import morpheme_spans
from torchcog.cognates.data.names import title_key
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.cells import forms_in
from torchcog.cognates.io.corrections import has_proposals
from torchcog.cognates.io.id_cells import ID_SEPARATOR, is_doubtful, label_of, split_ids
from torchcog.cognates.io.id_scope import with_sets_as_meant, with_sets_in_concepts
from torchcog.core.numbering import number

MORPHEME_TITLES = ("cogids", "partialids", "partialcognacy", "partialcognatesets", "crossids")
CLDF_TITLE = "cognatesetid"  # CLDF's ids hold no spaces
_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+")


def read_codes(wordlist: WordList, column: int) -> Codes | None:
    """The codes in a column of the list's table, or None if it codes no word.

    0 is not coded, and a negative id is a loan, which is a set of its own.
    """
    title = title_key(wordlist.table.titles[column]).removeprefix("auto")
    cells, cell_of_word = _distinct_cells(_cell_of_each_form(wordlist, column))
    if title not in MORPHEME_TITLES:
        cells = _without_digit_groups(cells, cell_of_word, wordlist.concept_ids)
    whole_cells = set(cells)
    spaces_part = title in (*MORPHEME_TITLES, CLDF_TITLE)
    ids_of_cells = [split_ids(cell, whole_cells, spaces_part) for cell in cells]

    # A judgement for each id of each word.
    n_ids_of_cells = np.fromiter(map(len, ids_of_cells), np.int64, len(cells))
    n_ids = n_ids_of_cells[cell_of_word]
    words = np.arange(len(wordlist)).repeat(n_ids)
    places = np.arange(len(words)) - (n_ids.cumsum() - n_ids)[words]
    id_of_judgement = (n_ids_of_cells.cumsum() - n_ids_of_cells)[cell_of_word[words]] + places
    ids = list(chain.from_iterable(ids_of_cells))
    labels, label_of_id = number(list(map(label_of, ids)))
    doubts = np.array(list(map(is_doubtful, ids)), bool)
    are_of_morphemes = title in MORPHEME_TITLES or _has_id_per_morpheme(n_ids, wordlist)
    as_typed = Codes(
        len(wordlist),
        labels,
        words,
        label_of_id[id_of_judgement],
        doubts[id_of_judgement],
        places if are_of_morphemes else None,
    )

    is_blank = np.array([not label for label in labels], bool)[as_typed.sets]
    coded = as_typed.select(~is_blank & (wordlist.concept_ids[words] >= 0))
    if not len(coded.words):
        return None
    if are_of_morphemes:
        coded = replace(coded, partly_coded=np.unique(words[is_blank]))
    is_from_cldf = title == CLDF_TITLE and wordlist.table.find("FORM_ID") is not None
    is_result = has_proposals(wordlist.table, column)
    return _without_repeats(with_sets_as_meant(coded, wordlist, is_from_cldf or is_result))


def read_published_codes(wordlist: WordList, column: int) -> Codes | None:
    """As benchmarks are read: a cell is one label within its concept, whatever it holds."""
    cells, cell_of_word = _distinct_cells(wordlist.table.columns[column])
    labels, label_of_cell = number(cells)
    is_filled = np.array(list(map(bool, cells)), bool)[cell_of_word]
    words = np.flatnonzero(is_filled & (wordlist.concept_ids >= 0))
    if not len(words):
        return None
    codes = Codes(
        len(wordlist), labels, words, label_of_cell[cell_of_word[words]], np.zeros(len(words), bool)
    )
    return with_sets_in_concepts(codes, wordlist)


def _distinct_cells(cells: Sequence[str]) -> tuple[list[str], ndarray]:
    """Each once, in plain characters, and each word's index among them."""
    typed, cell_of_word = number(cells)
    return [unicodedata.normalize("NFKC", cell).strip() for cell in typed], cell_of_word


def _cell_of_each_form(wordlist: WordList, column: int) -> Sequence[str]:
    """A row that had the forms `asu, kuri` and the ids `1, 2` gives each form its own."""
    cells = wordlist.table.columns[column]
    if "single_form" not in wordlist.origin.columns:
        return cells
    cells = list(cells)
    for word, single_form in enumerate(wordlist.column("single_form")):
        if single_form:
            forms = forms_in(wordlist.typed_forms[word])
            ids = ID_SEPARATOR.split(cells[word].strip())
            if len(ids) == len(forms) and single_form in forms:
                cells[word] = ids[forms.index(single_form)]
    return cells


def _without_digit_groups(cells: list[str], cell_of_word: ndarray, concepts: ndarray) -> list[str]:
    """A spreadsheet shows the id 1204 as 1,204. Were those two ids, other words would have them."""
    grouped = {index for index, cell in enumerate(cells) if _GROUPED_DIGITS.fullmatch(cell)}
    if not grouped:
        return cells
    uses = set(zip(concepts.tolist(), cell_of_word.tolist(), strict=True))
    ids_in_concepts = {(concept, cells[cell]) for concept, cell in uses}
    are_lists = [
        any((concept, piece) in ids_in_concepts for piece in re.split("[, ]", cells[cell]))
        for concept, cell in uses
        if cell in grouped
    ]
    # Another list of ids speaks against a spreadsheet, and so does a long id that it would have grouped.
    others = (cell for index, cell in enumerate(cells) if index not in grouped)
    has_counterexample = any(re.search(r"\d[, ]+\d|\d{4}", cell) for cell in others)
    if has_counterexample or 2 * sum(are_lists) >= len(are_lists):
        return cells
    return [re.sub("[, ]", "", cell) if index in grouped else cell for index, cell in enumerate(cells)]


def _has_id_per_morpheme(n_ids: ndarray, wordlist: WordList) -> bool:
    """Whether most words that have several ids or several morphemes have an id for each morpheme."""
    if n_ids.max() < 2:
        return False
    n_morphemes = np.array([len(morpheme_spans(segments)) for segments in wordlist.segments])
    telling = (n_ids > 0) & (np.maximum(n_ids, n_morphemes) > 1)
    return bool((n_ids == n_morphemes)[telling].mean() > 0.5)


def _without_repeats(codes: Codes) -> Codes:
    """A word is in a set only once, though two of its morphemes may be."""
    if codes.morphemes is not None or not codes.overlap:
        return codes
    firsts = np.unique(codes.words * len(codes.labels) + codes.sets, return_index=True)[1]
    return codes.select(np.isin(np.arange(len(codes.sets)), firsts))
