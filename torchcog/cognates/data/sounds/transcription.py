"""Whether a file is in IPA or in ASJP, decided once for all its forms."""

import re
from collections.abc import Collection
from types import ModuleType

from torchcog.cognates.data.sounds import asjp, ipa
from torchcog.core.errors import UserError

# Each module has `segment(form)`, which splits a form, and `classes(segment)`, which gives ASJP classes.
TRANSCRIPTIONS: dict[str, ModuleType] = {"ipa": ipa, "asjp": asjp}

_ONLY_IPA = re.compile(r"[^\x00-\x7f]|[01269]")
_ONLY_ASJP = re.compile(
    r'[a-zA-Z"]~|\w\$|\w"|[ieE3auo]\*'  # a modifier
    r"|\w[ESZCTNXLG]"  # a capital that does not start a word
    r"|^[^ieEauoy]*[34578].*[ieEauo]|^[^ieEauoymnN]*[34578]"  # a digit with no syllable to be the tone of
)
_ENDS_LIKE_A_TONE = re.compile(r"[ieEauo][mnN]?g?[34578]+$")
# One transcription wins with this many times as many forms as the other, so that a few slips do no harm.
MAJORITY = 3


def decide_transcription(forms: Collection[str], transcription: str, source: str, title: str = "") -> str:
    """Return "ipa" or "asjp": the given `transcription` or, for "auto", the one that the forms show.

    `title` is that of the forms' column, which counts if it is "ipa" or "asjp". Raises a `UserError` that
    names the file `source` if the forms could be in either, and would then have different sounds.
    """
    if transcription != "auto":
        return transcription
    maybe_asjp = [form for form in forms if not _ONLY_IPA.search(form)]
    n_ipa = len(forms) - len(maybe_asjp)
    n_asjp = sum(bool(_ONLY_ASJP.search(form)) for form in maybe_asjp)
    if n_ipa > MAJORITY * n_asjp:
        return "ipa"
    # One odd form, such as a syllabic consonant with its tone, must not turn all tones into sounds.
    n_with_tone = sum(bool(_ENDS_LIKE_A_TONE.search(form)) for form in maybe_asjp)
    if n_asjp > max(MAJORITY * n_ipa, n_with_tone) or (title == "asjp" and not n_ipa):
        return "asjp"
    ambiguous = [form for form in maybe_asjp if _classes_as(asjp, form) != _classes_as(ipa, form)]
    # A title settles what y, j and c mean, but ASJP's digits and capitals do turn up under the title IPA.
    if title == "ipa" and not n_asjp:
        ambiguous = [form for form in ambiguous if re.search("[A-Z0-9]", form)]
    if ambiguous:
        raise UserError(
            f"{source}: '{ambiguous[0]}' reads differently as IPA and as ASJP, and the file does not settle "
            "which it is in; add transcription=ipa or transcription=asjp, or for another spelling profile="
        )
    return "ipa"


def _classes_as(transcription: ModuleType, form: str) -> str:
    """The ASJP classes of a form if it is read in this transcription."""
    return "".join(map(transcription.classes, transcription.segment(form)))
