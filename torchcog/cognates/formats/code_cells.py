"""The cells of a column of cognate ids, read as `Codes`."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
from numpy import ndarray

from torchcog.cognates.codes import Codes
from torchcog.cognates.formats.cells import forms_in, is_missing
from torchcog.cognates.formats.corrections import proposals_for
from torchcog.cognates.morphemes import morpheme_spans
from torchcog.cognates.names import title_key
from torchcog.cognates.wordlist import WordList
from torchcog.core.numbering import number

MORPHEME_TITLES = ("cogids", "partialids", "partialcognacy", "partialcognatesets", "crossids")
CLDF_TITLE = "cognatesetid"  # CLDF's ids hold no spaces
SHORT_ID = re.compile(r"[-−]?\d+(\.0|[a-z])?|[A-Za-z]{1,2}\d*")
FIRST_IDS = ("1", "A", "a")
NOT_AVAILABLE = ("NA", "NaN", "nan", "None", "NULL")  # a blank, as R, pandas and databases write it
MIN_USES = 6  # of ids in concepts; with fewer, a recurring id is no sign that the ids restart

_PUNCTUATION = re.compile(r"\s*[,;/|&+]\s*")
_DOUBT = re.compile(r"\s*\(\?\)|\s*\?+$|^\?+\s*|^\((?=[^()]*\)$)")
_WHOLE_FLOAT = re.compile(r"^([-−]?\d+)\.0$")  # a spreadsheet may have turned 7 into 7.0
_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+")
_LOAN = re.compile(r"[-−]\d+")


def read_codes(wordlist: WordList, column: int, literal: bool = False) -> Codes | None:
    """The codes in a column of the list's table, or None if it codes no word.

    0 is not coded, and a negative id is a loan, which is a set of its own. With `literal`, as published
    benchmarks are read, a cell is one label within its concept, whatever it holds.
    """
    title = title_key(wordlist.table.titles[column]).removeprefix("auto")
    cells = wordlist.table.columns[column] if literal else _cell_of_each_form(wordlist, column)
    typed, cell_of_word = number(cells)
    plain = [unicodedata.normalize("NFKC", cell).strip() for cell in typed]
    if literal:
        ids_of_cells = [[cell] if cell else [] for cell in plain]
    else:
        if title not in MORPHEME_TITLES:
            plain = _without_digit_groups(plain, cell_of_word, wordlist.concept_ids)
        whole_cells = set(plain)
        spaces_part = title in (*MORPHEME_TITLES, CLDF_TITLE)
        ids_of_cells = [split_ids(cell, whole_cells, spaces_part) for cell in plain]

    # A judgement for each id of each word.
    n_ids_of_cells = np.fromiter(map(len, ids_of_cells), np.int64, len(typed))
    n_ids = n_ids_of_cells[cell_of_word]
    words = np.arange(len(wordlist)).repeat(n_ids)
    places = np.arange(len(words)) - (n_ids.cumsum() - n_ids)[words]
    id_of_judgement = (n_ids_of_cells.cumsum() - n_ids_of_cells)[cell_of_word[words]] + places
    ids = list(chain.from_iterable(ids_of_cells))
    labels, label_of_id = number(ids if literal else list(map(_label_of, ids)))
    is_doubtful = np.array([not literal and _is_doubtful(id_) for id_ in ids], bool)
    are_of_morphemes = not literal and (title in MORPHEME_TITLES or _count_morphemes(n_ids, wordlist))
    as_typed = Codes(
        len(wordlist),
        labels,
        words,
        label_of_id[id_of_judgement],
        is_doubtful[id_of_judgement],
        places if are_of_morphemes else None,
    )

    is_blank = np.array([not label for label in labels], bool)[as_typed.sets]
    coded = as_typed.select(~is_blank & (wordlist.concept_ids[words] >= 0))
    if not len(coded.words):
        return None
    is_from_cldf = title == CLDF_TITLE and wordlist.table.find("FORM_ID") is not None
    is_result = proposals_for(wordlist.table, column) is not None
    return _with_sets_told_apart(coded, wordlist.concept_ids, literal, is_from_cldf or is_result)


def split_ids(cell: str, whole_cells: Collection[str] = (), spaces_part: bool = False) -> list[str]:
    """The ids in a cell, as in `3, 12`.

    A label such as `lie, recline:A` stays whole, unless its pieces are short ids or are among the column's
    `whole_cells`. With `spaces_part`, a space parts ids in any case.
    """
    if cell.isdecimal():
        return [cell]
    if is_missing(cell):
        return []
    pieces = list(filter(None, _PUNCTUATION.split(cell)))
    are_short = [bool(SHORT_ID.fullmatch(_without_doubt(word))) for piece in pieces for word in piece.split()]
    if not (all(are_short) or any(piece in whole_cells for piece in pieces)):
        pieces = [cell]
    ids = []
    for piece in pieces:
        words = re.split(r"\s+(?!\(?\?\)?(?:\s|$))", piece)  # a question mark belongs to the id before it
        are_ids = all(SHORT_ID.fullmatch(_without_doubt(word)) or word in whole_cells for word in words)
        ids += words if spaces_part or are_ids else [piece]
    concept, colon, _ = ids[0].rpartition(":") if ids else ("", "", "")
    return [id_ if ":" in id_ else concept + colon + id_ for id_ in ids]  # as in IELex's because:E/Z


def as_one_id(label: str) -> str:
    """The label without the spaces and punctuation that would part it into several ids."""
    return re.sub(rf"(?:\s|{_PUNCTUATION.pattern})+", "_", label.strip())


def _without_doubt(id_: str) -> str:
    plain = _DOUBT.sub("", id_)
    return plain.removesuffix(")") if id_.startswith("(") and plain != id_ else plain


def _is_doubtful(id_: str) -> bool:
    return not id_.isdecimal() and bool(_DOUBT.search(id_))


def _label_of(id_: str) -> str:
    """Without a mark of doubt; "" if it names no set."""
    if id_.isdecimal():
        return id_ if id_.strip("0") else ""
    label = _WHOLE_FLOAT.sub(r"\1", _without_doubt(id_))
    return "" if is_missing(label) or label in NOT_AVAILABLE else label


def _cell_of_each_form(wordlist: WordList, column: int) -> Sequence[str]:
    """A row that had the forms `asu, kuri` and the ids `1, 2` gives each form its own."""
    cells = wordlist.table.columns[column]
    if "single_form" not in wordlist.origin.columns:
        return cells
    cells = list(cells)
    for word, single_form in enumerate(wordlist.column("single_form")):
        if single_form:
            forms = forms_in(wordlist.typed_forms[word])
            ids = _PUNCTUATION.split(cells[word].strip())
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
    # A spreadsheet would have grouped every long id.
    has_other_lists = any(re.search(r"\d[, ]+\d|\d{4}", x) for i, x in enumerate(cells) if i not in grouped)
    if has_other_lists or 2 * sum(are_lists) >= len(are_lists):
        return cells
    return [re.sub("[, ]", "", cell) if index in grouped else cell for index, cell in enumerate(cells)]


def _count_morphemes(n_ids: ndarray, wordlist: WordList) -> bool:
    """Whether most words that have several ids or several morphemes have an id for each morpheme."""
    if n_ids.max() < 2:
        return False
    n_morphemes = np.array([len(morpheme_spans(segments)) for segments in wordlist.segments])
    telling = (n_ids > 0) & (np.maximum(n_ids, n_morphemes) > 1)
    return bool((n_ids == n_morphemes)[telling].mean() > 0.5)


def _with_sets_told_apart(codes: Codes, concept_of_word: ndarray, literal: bool, began_unique: bool) -> Codes:
    """From a set for each label to the sets that are meant: a loan alone, and a label in each concept."""
    concepts = concept_of_word[codes.words]
    is_loan = np.array([not literal and bool(_LOAN.fullmatch(label)) for label in codes.labels])[codes.sets]
    restarts = (
        _restarting_labels(codes.labels, codes.sets[~is_loan], concepts[~is_loan], began_unique) | literal
    )
    keys = codes.sets + len(codes.labels) * concepts * restarts[codes.sets]
    keys[is_loan] = -1 - np.arange(is_loan.sum())
    _, firsts, sets = np.unique(keys, return_index=True, return_inverse=True)
    sets = firsts.argsort().argsort()[sets]  # in the order of their first words
    labels = [codes.labels[label] for label in codes.sets[np.sort(firsts)].tolist()]
    codes = Codes(codes.n_words, labels, codes.words, sets, codes.is_doubtful, codes.morphemes)
    if codes.morphemes is not None or not codes.overlap:  # a word may repeat a morpheme, but not a set
        return codes
    first_judgements = np.unique(codes.words * len(labels) + sets, return_index=True)[1]
    return codes.select(np.isin(np.arange(len(sets)), first_judgements))


def _restarting_labels(
    labels: list[str], label_of_judgement: ndarray, concepts: ndarray, began_unique: bool
) -> ndarray:
    """[label] Whether it counts within each concept, rather than names one set wherever it stands.

    Ids that `began_unique`, in a result or in CLDF, are taken to restart only on strong evidence.
    """
    uses = np.unique(concepts * len(labels) + label_of_judgement)
    used_concepts, used_labels = np.divmod(uses, len(labels))
    n_concepts = len(np.unique(used_concepts))
    spread = np.bincount(used_labels, minlength=len(labels))  # [label] over how many concepts
    ids_recur = len(uses) >= max(MIN_USES, 2 * int(np.count_nonzero(spread)))
    # In a short list, it is enough that the first id recurs and every concept shares an id with another.
    first_id_recurs = any(labels[label] in FIRST_IDS for label in np.flatnonzero(spread > 1))
    all_concepts_share = len(np.unique(used_concepts[spread[used_labels] > 1])) >= 0.9 * n_concepts
    if ids_recur or (first_id_recurs and all_concepts_share and not began_unique):
        return np.ones(len(labels), bool)
    return spread >= max(MIN_USES, n_concepts / 2)  # no root means half of everything
