"""Whether a file is in IPA or in ASJP, decided once for all its forms."""

import re
from collections.abc import Collection
from types import ModuleType

from torchcog.cognates.data.sounds import asjp, ipa
from torchcog.core.errors import UserError, check_choice

TRANSCRIPTIONS: dict[str, ModuleType] = {"ipa": ipa, "asjp": asjp}

_ONLY_IPA = re.compile(r"[^\x00-\x7f]|[01269]")
_ONLY_ASJP = re.compile(
    r'[a-zA-Z"]~|\w\$|\w"|[ieE3auo]\*'  # a modifier
    r"|\w[ESZCTNXLG]"  # a capital that does not start a word
    r"|^[^ieEauoy]*[34578].*[ieEauo]|^[^ieEauoymnN]*[34578]"  # a digit with no syllable to be the tone of
)
_ENDS_LIKE_A_TONE = re.compile(r"[ieEauo][mnN]?g?[34578]+$")
# A few slips in a file do not make it ambiguous.
MAJORITY = 3


def check_transcription(setting: str) -> None:
    check_choice("transcription", setting, ["auto", *TRANSCRIPTIONS])


def decide_transcription(forms: Collection[str], setting: str, source: str, column: str = "") -> str:
    """`setting`, or for `auto` what the forms show. `column` is the title above them."""
    check_transcription(setting)
    if setting != "auto":
        return setting
    others = [form for form in forms if not _ONLY_IPA.search(form)]
    n_ipa, n_asjp = len(forms) - len(others), sum(bool(_ONLY_ASJP.search(form)) for form in others)
    if n_ipa > MAJORITY * n_asjp:
        return "ipa"
    # One odd form, such as a syllabic consonant with its tone, must not turn all tones into sounds.
    n_toned = sum(bool(_ENDS_LIKE_A_TONE.search(form)) for form in others)
    if n_asjp > max(MAJORITY * n_ipa, n_toned) or (column == "asjp" and not n_ipa):
        return "asjp"
    doubtful = [form for form in others if _sounds(asjp, form) != _sounds(ipa, form)]
    # A title settles what y, j and c mean, but ASJP's digits and capitals do turn up under the title IPA.
    if column == "ipa" and not n_asjp:
        doubtful = [form for form in doubtful if re.search("[A-Z0-9]", form)]
    if doubtful:
        raise UserError(
            f"{source}: '{doubtful[0]}' reads differently as IPA and as ASJP, and the file does not settle "
            "which it is in; add transcription=ipa or transcription=asjp, or for another spelling profile="
        )
    return "ipa"


def _sounds(transcription: ModuleType, form: str) -> str:
    return "".join(map(transcription.classes, transcription.segment(form)))
