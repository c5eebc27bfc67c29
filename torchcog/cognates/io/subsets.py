"""Keeping only the doculects and concepts that a user asks for."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import TypeVar

import numpy as np

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.names import gloss_key, name_key
from torchcog.cognates.data.sounds.encoding import encode_forms
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.options import Reading
from torchcog.core.errors import UserError
from torchcog.core.numbering import number
from torchcog.core.progress import first_few

Value = TypeVar("Value")


def select_words(wordlists: dict[str, WordList], reading: Reading) -> dict[str, WordList]:
    """The lists with only the words of `reading.doculects` and `reading.concepts`. Emptied lists are dropped.

    Each of those names must be in one of the lists.
    """
    source = first_few((wordlist.source for wordlist in wordlists.values()), 2)
    is_selected = {stem: np.ones(len(wordlist), bool) for stem, wordlist in wordlists.items()}
    for setting, key_of in (("doculects", name_key), ("concepts", gloss_key)):
        wanted = getattr(reading, setting)
        if not wanted:
            continue
        names_of_list = {stem: number(getattr(wordlist, setting)) for stem, wordlist in wordlists.items()}
        all_names = (name for names, _ in names_of_list.values() for name in names)
        known = {key_of(name): name for name in all_names if name.strip()}
        unknown = [name for name in wanted if key_of(name) not in known]
        if unknown:
            similar = get_close_matches(key_of(unknown[0]), known) or known
            raise UserError(
                f"{setting}: {source} has no {first_few(map(repr, unknown))}; "
                f"name one such as {first_few((known[key] for key in similar), 5)}"
            )
        wanted_keys = set(map(key_of, wanted))
        for stem, (names, name_of_word) in names_of_list.items():
            is_selected[stem] &= np.array([key_of(name) in wanted_keys for name in names])[name_of_word]
    subsets = {stem: _subset(wordlists[stem], mask) for stem, mask in is_selected.items() if mask.any()}
    if not subsets:
        raise UserError(f"{source}: none of these doculects has a word for these concepts; select more")
    return subsets


def _subset(wordlist: WordList, is_selected: np.ndarray) -> WordList:
    """The list of the words for which `is_selected` [word] is true."""
    if is_selected.all():
        return wordlist
    words = np.flatnonzero(is_selected).tolist()

    def selected(values: Sequence[Value]) -> tuple[Value, ...]:
        return tuple(values[word] for word in words)

    origin = wordlist.origin
    rows = list(selected(origin.rows))
    frame_index = None if origin.frame_index is None else origin.frame_index[words]
    return WordList(
        wordlist.source,
        wordlist.table.take(words),
        origin._replace(rows=rows, frame_index=frame_index, is_subset=True),
        selected(wordlist.doculects),
        selected(wordlist.concepts),
        selected(wordlist.typed_forms),
        wordlist.transcription,
        *encode_forms(selected(wordlist.segments), wordlist.transcription, wordlist.source, rows, warn=False),
        loans=wordlist.loans[is_selected],
        codes=None if wordlist.codes is None else _codes_of_subset(wordlist.codes, is_selected),
        families={classification: selected(names) for classification, names in wordlist.families.items()},
    )


def _codes_of_subset(codes: Codes, is_selected: np.ndarray) -> Codes | None:
    """The judgements of the selected words, with words and sets numbered anew. None if there are none.

    They are not read again, since only the whole list shows whether its ids restart in each concept.
    """
    codes = codes.select(is_selected[codes.words])
    if not len(codes.words):
        return None
    new_index = is_selected.cumsum() - 1
    used_sets, sets = number(codes.sets.tolist())
    if codes.partly_coded is not None:
        codes = replace(codes, partly_coded=new_index[codes.partly_coded[is_selected[codes.partly_coded]]])
    codes = replace(codes, words=new_index[codes.words], n_words=int(is_selected.sum()))
    return replace(codes, sets=sets, labels=[codes.labels[set_] for set_ in used_sets])
