"""Written forms to padded tensors of sound classes."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch

from torchcog.cognates.data.sounds import ipa, phones
from torchcog.cognates.data.sounds.asjp import ALPHABET, LOAN_MARK, UNKNOWN
from torchcog.cognates.data.sounds.transcription import TRANSCRIPTIONS, decide_transcription
from torchcog.core.errors import UserError, check_choice
from torchcog.core.numbering import number
from torchcog.core.progress import first_few, log
from torchcog.dp import Words

# Forms are padded to the longest, so one pasted paragraph would multiply the memory of a whole list.
MAX_WORD_LENGTH = 1000

# Words are sorted and padded as *sound strings*, which have one character for each sound: its ASJP class, or
# the character whose code point is its phone's number plus 1. These tables turn code points back into sounds.
_CLASS_OF_CODE = np.zeros(128, np.int16)
_CLASS_OF_CODE[list(ALPHABET.encode())] = range(len(ALPHABET))
_PHONE_OF_CODE = np.arange(-1, phones.N_PHONES, dtype=np.int16).clip(0)

Form = str | tuple[str, ...]  # as text, or as segments


class Encoded(NamedTuple):
    """Words as segments and as ASJP classes."""

    segments: list[tuple[str, ...]]  # [word]
    forms: Words  # the distinct sequences of classes; sorted, so as not to depend on the order of the words
    form_ids: np.ndarray  # [word] index into `forms`


def encode_words(forms: Sequence[str], transcription: str = "auto", as_phones: bool = False) -> Words:
    """Turn written forms into the padded tensors that the models and `torchcog.dp` take.

    Args:
        forms: The words, in IPA or in ASJP. Unknown symbols are skipped with a warning.
        transcription: `"ipa"`, `"asjp"`, or `"auto"` to tell from the forms.
        as_phones: Whether to give the finer phones that `ALINE` and `SCA` take, rather than ASJP classes.

    Returns:
        `Words` with `sounds` [word, position] and `lengths` [word], in the order of the forms. An ASJP class
        is given as its index in `ALPHABET`.

    Raises:
        UserError: If `"auto"` cannot tell the transcription, or a word has over 1,000 sounds.
    """
    check_choice("transcription", transcription, ["auto", *TRANSCRIPTIONS])
    transcription = decide_transcription(forms, transcription, "forms")
    segments, distinct_forms, form_ids = encode_forms(forms, transcription, "forms", range(1, len(forms) + 1))
    if as_phones:
        distinct_forms, form_ids = encode_phones(segments, transcription)
    return distinct_forms[torch.from_numpy(form_ids)]


def encode_forms(
    forms: Sequence[Form], transcription: str, source: str, rows: Sequence[int], warn: bool = True
) -> Encoded:
    """Segment the forms of a file, which are in "ipa" or "asjp", and reduce them to ASJP classes.

    Messages say that the forms stand in `rows` [word] of the file `source`. Unknown symbols are skipped, with
    a warning if `warn` is true.
    """
    classes = cache(TRANSCRIPTIONS[transcription].classes)
    distinct_forms, ids = number(forms)
    segments = [_segments_of(form, transcription) for form in distinct_forms]
    sound_strings = ["".join(map(classes, word)) for word in segments]

    rows_of_unknown: dict[str, list[int]] = {}
    has_unknown = np.array([UNKNOWN in sounds for sounds in sound_strings], bool)
    for word in np.flatnonzero(has_unknown[ids]).tolist():
        for symbol in segments[ids[word]]:
            if UNKNOWN in classes(symbol):
                rows_of_unknown.setdefault(symbol, []).append(rows[word])
    if rows_of_unknown:
        sound_strings = list(map(_without_unknown, sound_strings))
    if rows_of_unknown and warn:
        log.warning(
            f"{source}: skipped symbols that are not {transcription.upper()}: "
            f"{describe_symbols(rows_of_unknown)}"
        )

    longest = max(sound_strings, key=len, default="")
    if len(longest) > MAX_WORD_LENGTH:
        row = rows[int(np.argmax(ids == sound_strings.index(longest)))]
        raise UserError(f"{source}, row {row}: a word of over {MAX_WORD_LENGTH:,} sounds; mend the cell")
    words, form_ids = _sorted_words(sound_strings, _CLASS_OF_CODE)
    return Encoded([segments[i] for i in ids.tolist()], words, form_ids[ids])


def encode_phones(segments: Sequence[tuple[str, ...]], transcription: str) -> tuple[Words, np.ndarray]:
    """From each word's segments, the distinct sequences of phones, sorted, and its index among them."""

    @cache
    def sound_string(segment: str) -> str:
        return "".join(chr(phone + 1) for phone in phones.of_segment(segment, transcription))

    distinct, ids = number(segments)
    words, form_ids = _sorted_words(["".join(map(sound_string, word)) for word in distinct], _PHONE_OF_CODE)
    return words, form_ids[ids]


def describe_symbols(rows_of_symbols: dict[str, list[int]]) -> str:
    """List symbols for a message, the commonest first, with their counts and first rows."""
    commonest = sorted(rows_of_symbols.items(), key=lambda item: -len(item[1]))
    return first_few((f"{symbol!r} ({len(rows)}x, first in row {rows[0]})" for symbol, rows in commonest), 6)


def _segments_of(form: Form, transcription: str) -> tuple[str, ...]:
    """A form's segments, without the marks of loans and reconstructions.

    A hyphen becomes +, since it would pass for a gap in an alignment.
    """
    if isinstance(form, str):
        return tuple(TRANSCRIPTIONS[transcription].segment(form.removeprefix(LOAN_MARK).replace("-", "+")))
    if "-" in form or "*" in "".join(form):
        form = tuple("+" if token == "-" else token.lstrip("*") for token in form if token.strip("*"))
    return ipa.with_glottal_stops(form) if transcription == "ipa" else form


def _without_unknown(sounds: str) -> str:
    """A sound string without its unknown symbols, or "" if they are the most of it.

    Such a word is in another script, and the few letters that it shares with IPA say nothing about it.
    """
    return "" if 2 * sounds.count(UNKNOWN) > len(sounds) else sounds.replace(UNKNOWN, "")


def _sorted_words(sound_strings: Sequence[str], sound_of_code: np.ndarray) -> tuple[Words, np.ndarray]:
    """The distinct sound strings as sorted `Words`, and each string's index among them."""
    distinct = sorted(set(sound_strings))
    rank = {string: index for index, string in enumerate(distinct)}
    padded = np.array(distinct, dtype=np.str_)  # NumPy pads with 0, and takes 4 bytes for a character
    code_points = padded.view(np.uint32).reshape(len(padded), padded.itemsize // 4)
    lengths = torch.from_numpy(np.strings.str_len(padded)).int()
    words = Words(torch.from_numpy(sound_of_code[code_points]), lengths)
    return words, np.fromiter(map(rank.__getitem__, sound_strings), np.int64)
