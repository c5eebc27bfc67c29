"""Written forms to padded tensors of sound classes."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch

from torchcog.cognates.data.sounds import ipa, phones
from torchcog.cognates.data.sounds.asjp import ALPHABET, LOAN_MARK, UNKNOWN
from torchcog.cognates.data.sounds.transcription import TRANSCRIPTIONS, decide_transcription
from torchcog.core.errors import UserError
from torchcog.core.numbering import number
from torchcog.core.progress import log, some_of
from torchcog.dp import Words

# Forms are padded to the longest, so one pasted paragraph would multiply the memory of a whole list.
MAX_WORD_LENGTH = 1000

# Words are sorted and padded as strings. These give the sound that each code point stands for.
_CLASS_OF_CODE = np.zeros(128, np.int16)
_CLASS_OF_CODE[list(ALPHABET.encode())] = range(len(ALPHABET))
_PHONE_OF_CODE = np.arange(-1, phones.N_PHONES, dtype=np.int16).clip(0)


Form = str | tuple[str, ...]  # as text, or as segments


class Encoded(NamedTuple):
    segments: list[tuple[str, ...]]  # [word]
    forms: Words  # the distinct sequences of classes, sorted, so the order of the words leaves no trace
    form_ids: np.ndarray  # [word] index into `forms`


def _sorted_forms(spellings: Sequence[str], sound_of_code: np.ndarray) -> tuple[Words, np.ndarray]:
    """The distinct spellings as words, and each spelling's index among them."""
    inventory = sorted(set(spellings))
    rank = {spelling: index for index, spelling in enumerate(inventory)}
    letters = np.array(inventory, dtype=np.str_)
    sounds = sound_of_code[letters.view(np.uint32).reshape(len(letters), letters.itemsize // 4)]
    words = Words(torch.from_numpy(sounds), torch.from_numpy(np.strings.str_len(letters)).int())
    return words, np.fromiter(map(rank.__getitem__, spellings), np.int64)


def encode(
    forms: Sequence[Form], transcription: str, source: str, lines: Sequence[int], warn: bool = True
) -> Encoded:
    """`lines` says where each form stands in the file `source`."""
    classes = cache(TRANSCRIPTIONS[transcription].classes)
    distinct, ids = number(forms)
    segments = [_segments_of(form, transcription) for form in distinct]
    spellings = ["".join(map(classes, word)) for word in segments]

    unknown: dict[str, list[int]] = {}
    for word in np.flatnonzero(np.array([UNKNOWN in spelling for spelling in spellings], bool)[ids]).tolist():
        for symbol in segments[ids[word]]:
            if UNKNOWN in classes(symbol):
                unknown.setdefault(symbol, []).append(lines[word])
    if unknown:
        if warn:
            log.warning(f"{source}: skipped symbols that are not {transcription.upper()}: {tally(unknown)}")
        spellings = list(map(_without_unknown, spellings))

    if len(longest := max(spellings, key=len, default="")) > MAX_WORD_LENGTH:
        row = lines[int(np.argmax(ids == spellings.index(longest)))]
        raise UserError(f"{source}, row {row}: a word of over {MAX_WORD_LENGTH:,} sounds; mend the cell")
    words, form_ids = _sorted_forms(spellings, _CLASS_OF_CODE)
    return Encoded([segments[i] for i in ids.tolist()], words, form_ids[ids])


def _segments_of(form: Form, transcription: str) -> tuple[str, ...]:
    """Without the marks of loans and reconstructions, and with + for a hyphen, which would pass for a gap."""
    if isinstance(form, str):
        return tuple(TRANSCRIPTIONS[transcription].segment(form.removeprefix(LOAN_MARK).replace("-", "+")))
    if "-" in form or "*" in "".join(form):
        form = tuple("+" if token == "-" else token.lstrip("*") for token in form if token.strip("*"))
    return ipa.with_glottal_stops(form) if transcription == "ipa" else form


def _without_unknown(spelling: str) -> str:
    """In another script, the few letters that IPA shares say nothing about a word."""
    return "" if 2 * spelling.count(UNKNOWN) > len(spelling) else spelling.replace(UNKNOWN, "")


def tally(rows_of_symbols: dict[str, list[int]]) -> str:
    """Symbols for a message, the commonest first. Invisible ones are spelled out."""
    commonest = sorted(rows_of_symbols.items(), key=lambda item: -len(item[1]))
    return some_of((f"{symbol!r} ({len(rows)}x, first in row {rows[0]})" for symbol, rows in commonest), 6)


def encode_phones(segments: Sequence[tuple[str, ...]], transcription: str) -> tuple[Words, np.ndarray]:
    """The distinct sequences of phones, sorted, and each word's index among them."""
    spell = cache(
        lambda segment: "".join(chr(phone + 1) for phone in phones.of_segment(segment, transcription))
    )
    distinct, ids = number(segments)
    words, form_ids = _sorted_forms(["".join(map(spell, word)) for word in distinct], _PHONE_OF_CODE)
    return words, form_ids[ids]


def encode_words(forms: Sequence[str], transcription: str = "auto", as_phones: bool = False) -> Words:
    """Forms in IPA or ASJP as the padded tensors that the models and `torchcog.dp` take.

    They hold ASJP classes or, for ALINE and SCA, the finer phones.
    """
    transcription = decide_transcription(forms, transcription, "forms")
    segments, distinct, ids = encode(forms, transcription, "forms", range(1, len(forms) + 1))
    if as_phones:
        distinct, ids = encode_phones(segments, transcription)
    return distinct[torch.from_numpy(ids)]
