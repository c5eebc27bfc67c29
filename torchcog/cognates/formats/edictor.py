"""The strict table that EDICTOR and LingPy load."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from torchcog.cognates.formats.labels import distinct_titles
from torchcog.cognates.formats.results import SETS, Coding, with_results
from torchcog.cognates.wordlist import Table, distinct_names, title_key

# LingPy takes these for its own columns, and refuses a table that has one twice.
ALIASES = {"id", "doculect", "language", "taxon", "taxa", "concept", "concepts", "gloss"}
ALIASES |= {"tokens", "autotokens", "ipatokens", "tokenizedcounterpart"}
_WHOLE_NUMBER = re.compile(r"[1-9][0-9]{0,14}")
_BREAKS = re.compile(r"[\t\n\v\f\x1c-\x1e\x85\u2028\u2029]+")


def edictor_lines(coding: Coding) -> Iterator[str]:
    """Whole-number ids first, one spelling for each name, and no quoting. What had to change is kept too."""
    wordlist, table = coding.wordlist, with_results(coding)
    found, ids = wordlist.origin.columns, [id_.strip() for id_ in wordlist.column("id")]
    has_good_ids = len(set(ids)) == len(ids) and all(map(_WHOLE_NUMBER.fullmatch, ids))
    columns: list[tuple[str, Sequence[str]]] = [
        ("ID", ids if has_good_ids else list(map(str, range(1, len(ids) + 1)))),
        ("DOCULECT", _one_spelling(wordlist.doculects, wordlist.doculect_ids)),
        ("CONCEPT", _one_spelling(wordlist.concepts, wordlist.concept_ids)),
        ("TOKENS", list(map(" ".join, wordlist.segments))),
    ]
    replaced = {found.get(meaning) for meaning in ("doculect", "concept", "tokens")}
    labels = coding.labels
    for index, (title, cells) in enumerate(table.items()):
        if index == found.get("id"):
            columns += [] if has_good_ids else [("FORM_ID", cells)]
        elif title == coding.title and title_key(title).endswith("cogid") and not _are_global(labels, coding):
            columns += [(title, list(map(str, coding.ids.tolist())))]
        elif index not in replaced:
            columns += [(f"{title}_IN_SOURCE" if title_key(title) in ALIASES else title, cells)]
    if not title_key(coding.title).endswith("cogid") and table.find(SETS) is None:
        columns += [(SETS, list(map(str, coding.ids.tolist())))]
    elif title_key(coding.title).endswith("cogid") and not _are_global(labels, coding):
        columns += [(f"{coding.title}_IN_SOURCE", labels)]

    titles, cells_of = Table.of(columns)
    yield "\t".join(distinct_titles(re.sub(r"\s+", "_", title.strip().upper()) for title in titles)) + "\n"
    yield from ("\t".join(row) + "\n" for row in zip(*map(_on_one_line, cells_of), strict=True))
    yield from (comment + "\n" for comment in wordlist.origin.comments)


def _one_spelling(names: Sequence[str], numbers: np.ndarray) -> list[str]:
    return np.array([*distinct_names(names), ""], object)[numbers].tolist()


def _are_global(labels: Sequence[str], coding: Coding) -> bool:
    """Whether the labels are whole numbers that name one set each, as EDICTOR needs them."""
    sets = {*zip(labels, coding.ids.tolist(), strict=True)}
    are_numbers = all(_WHOLE_NUMBER.fullmatch(label) if id_ else label in ("", "0") for label, id_ in sets)
    return are_numbers and len({label for label, id_ in sets if id_}) == len({id_ for _, id_ in sets if id_})


def _on_one_line(cells: Sequence[str]) -> Sequence[str]:
    return [_BREAKS.sub(" ", cell) for cell in cells] if _BREAKS.search("".join(cells)) else cells
