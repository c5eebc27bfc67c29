"""Reading a column of cognate ids as `Codes`, which has a *judgement* for each id of each word."""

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
from torchcog.cognates.io.sets.corrections import has_proposals
from torchcog.cognates.io.sets.id_cells import ID_SEPARATOR, is_doubtful, label_of, split_ids
from torchcog.cognates.io.sets.id_scope import split_by_concept, split_by_inferred_scope
from torchcog.cognates.io.tables.cells import forms_in
from torchcog.core.numbering import number

# The titles of columns with an id for each morpheme, by `title_key`.
MORPHEME_TITLES = ("cogids", "partialids", "partialcognacy", "partialcognatesets", "crossids")
CLDF_TITLE = "cognatesetid"  # CLDF's ids hold no spaces, so there a space separates two ids
_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+")


def read_codes(wordlist: WordList, column: int) -> Codes | None:
    """Return the codes in a column of the list's table, or None if it codes no word.

    The id 0 codes nothing, and a negative id marks a loan, which is a set of its own. Whether the ids belong
    to words or to morphemes, and whether they restart in each concept or family, is inferred.
    """
    title = title_key(wordlist.table.titles[column]).removeprefix("auto")
    cells, cell_of_word = _distinct_cells(_id_cell_of_each_form(wordlist, column))
    if title not in MORPHEME_TITLES:
        cells = _without_digit_groups(cells, cell_of_word, wordlist.concept_ids)
    whole_cells = set(cells)
    split_at_spaces = title in (*MORPHEME_TITLES, CLDF_TITLE)
    ids_of_cell = [split_ids(cell, whole_cells, split_at_spaces) for cell in cells]

    # Each distinct cell was parsed once. Now every word gets a judgement for each id in its cell.
    ids = list(chain.from_iterable(ids_of_cell))
    n_ids_of_cell = np.fromiter(map(len, ids_of_cell), np.int64, len(cells))
    n_ids_of_word = n_ids_of_cell[cell_of_word]
    first_id_of_cell = n_ids_of_cell.cumsum() - n_ids_of_cell
    first_judgement_of_word = n_ids_of_word.cumsum() - n_ids_of_word
    words = np.arange(len(wordlist)).repeat(n_ids_of_word)  # [judgement]
    place_in_cell = np.arange(len(words)) - first_judgement_of_word[words]
    id_of_judgement = first_id_of_cell[cell_of_word[words]] + place_in_cell

    labels, label_of_id = number(list(map(label_of, ids)))
    doubts = np.array(list(map(is_doubtful, ids)), bool)[id_of_judgement]
    is_partial = title in MORPHEME_TITLES or _has_id_per_morpheme(n_ids_of_word, wordlist)
    morphemes = place_in_cell if is_partial else None
    codes = Codes(len(wordlist), labels, words, label_of_id[id_of_judgement], doubts, morphemes)

    is_blank = np.array([not label for label in labels], bool)[codes.sets]
    codes = codes.select(~is_blank & (wordlist.concept_ids[words] >= 0))
    if not len(codes.words):
        return None
    if is_partial:
        codes = replace(codes, partly_coded=np.unique(words[is_blank]))
    is_from_cldf = title == CLDF_TITLE and wordlist.table.find("FORM_ID") is not None
    presumed_unique = is_from_cldf or has_proposals(wordlist.table, column)
    return _without_repeats(split_by_inferred_scope(codes, wordlist, presumed_unique))


def read_published_codes(wordlist: WordList, column: int) -> Codes | None:
    """Like `read_codes`, but as benchmarks are read: any text in a cell is one label within its concept."""
    cells, cell_of_word = _distinct_cells(wordlist.table.columns[column])
    labels, label_of_cell = number(cells)
    is_filled = np.array(list(map(bool, cells)), bool)[cell_of_word]
    words = np.flatnonzero(is_filled & (wordlist.concept_ids >= 0))
    if not len(words):
        return None
    sets = label_of_cell[cell_of_word[words]]
    return split_by_concept(Codes(len(wordlist), labels, words, sets, np.zeros(len(words), bool)), wordlist)


def _distinct_cells(cells: Sequence[str]) -> tuple[list[str], ndarray]:
    """Return the distinct cells, stripped and in Unicode's NFKC, and [word] each cell's index among them."""
    distinct, cell_of_word = number(cells)
    return [unicodedata.normalize("NFKC", cell).strip() for cell in distinct], cell_of_word


def _id_cell_of_each_form(wordlist: WordList, column: int) -> Sequence[str]:
    """Return each word's cell of ids. The forms `asu, kuri` with the ids `1, 2` get one id each."""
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


def _without_digit_groups(cells: list[str], cell_of_word: ndarray, concept_of_word: ndarray) -> list[str]:
    """Return the distinct cells with `1,204` as `1204`, if a spreadsheet seems to have grouped the digits.

    Such a cell could also list two ids, but then other words of its concept would usually have one of them.
    """
    grouped = set(filter(_GROUPED_DIGITS.fullmatch, cells))
    if not grouped:
        return cells
    uses = set(zip(concept_of_word.tolist(), cell_of_word.tolist(), strict=True))
    cells_in_concepts = {(concept, cells[index]) for concept, index in uses}
    are_lists = [
        any((concept, piece) in cells_in_concepts for piece in re.split("[, ]", cells[index]))
        for concept, index in uses
        if cells[index] in grouped
    ]
    # Another list of ids speaks against a spreadsheet, and so does a long id that it would have grouped.
    has_counterexample = any(re.search(r"\d[, ]+\d|\d{4}", cell) for cell in cells if cell not in grouped)
    if has_counterexample or 2 * sum(are_lists) >= len(are_lists):
        return cells
    return [re.sub("[, ]", "", cell) if cell in grouped else cell for cell in cells]


def _has_id_per_morpheme(n_ids_of_word: ndarray, wordlist: WordList) -> bool:
    """Whether most coded words that have several ids or several morphemes have an id for each morpheme."""
    if n_ids_of_word.max() < 2:
        return False
    n_morphemes = np.array([len(morpheme_spans(segments)) for segments in wordlist.segments])
    is_informative = (n_ids_of_word > 0) & (np.maximum(n_ids_of_word, n_morphemes) > 1)
    return bool((n_ids_of_word == n_morphemes)[is_informative].mean() > 0.5)


def _without_repeats(codes: Codes) -> Codes:
    """Drop each judgement that puts a word into a set again. Two of its morphemes may share a set."""
    if codes.morphemes is not None or not codes.has_overlap:
        return codes
    _, first_judgements = np.unique(codes.words * len(codes.labels) + codes.sets, return_index=True)
    return codes.select(np.isin(np.arange(len(codes.sets)), first_judgements))
