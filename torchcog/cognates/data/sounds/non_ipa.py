"""Which doculects of a list that is read as IPA are in another spelling."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

from torchcog.cognates.data.sounds import ipa
from torchcog.cognates.data.sounds.asjp import UNKNOWN
from torchcog.cognates.data.sounds.encoding import Form
from torchcog.core.progress import first_few

MIN_SHARE = 0.05  # of a doculect's words that must look unlike IPA; fewer are slips
N_EXAMPLES = 3
# Signs of a practical spelling. Most of them are valid IPA, but far more often mean something else.
_OTHER_SPELLING = re.compile(
    r"y[aou]|(?:\b|[aou])y[ei]"  # y for IPA's j
    r"|[csz]h"
    r"|\?[^\W\d_]"  # for a glottal stop
    r"|[cszj]\u030c|ƛ|\u0313|\w·"  # the Americanist alphabet
)
_TONE_NUMBER = re.compile("[0-9⁰¹²³⁴⁵]")


def other_spellings(forms: Sequence[Form], doculects: Sequence[str]) -> dict[str, str]:
    """The doculects that are not written in IPA, each with a form that shows it. Arguments are by word."""
    odd_forms = {form for form in set(forms) if _is_not_ipa(form)}
    if not odd_forms:
        return {}
    n_words = Counter(doculects)
    n_odd: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for form, doculect in zip(forms, doculects, strict=True):
        if form in odd_forms:
            n_odd[doculect] += 1
            examples.setdefault(doculect, "".join(form))
    return {name: form for name, form in examples.items() if n_odd[name] >= MIN_SHARE * n_words[name]}


def describe_other_spellings(examples: dict[str, str]) -> str:
    """A message that says what is wrong and how to mend it, from the result of `other_spellings`."""
    forms = ", ".join(repr(form[:30]) for form in list(dict.fromkeys(examples.values()))[:N_EXAMPLES])
    return (
        f"the spelling of {len(examples):,} doculect(s) is not IPA, as in {forms}, so sounds may be "
        f"misread or skipped: {first_few(examples, 8)}; give profile=FILE, which turns a spelling into IPA"
    )


def _is_not_ipa(form: Form) -> bool:
    """Whether a form shows signs of another spelling.

    Whoever has divided a form into segments knows its sounds, so those need only be IPA's letters.
    """
    if not isinstance(form, str):
        return any(map(_has_foreign_letter, form))
    text = unicodedata.normalize("NFD", form.lower())
    if any(map(_has_foreign_letter, text)) or ipa.ASCII_CLICK.search(text):
        return True
    # Sinologists, who number their tones, write y and h as IPA does.
    return bool(_OTHER_SPELLING.search(text)) and not _TONE_NUMBER.search(text)


@cache
def _has_foreign_letter(segment: str) -> bool:
    return any(map(str.isalpha, segment)) and UNKNOWN in ipa.classes(segment)
