"""Parsing what linguists type into a cell: variants, notes, optional sounds, missing data and loan marks."""

import re
import unicodedata

from torchcog.cognates.data.sounds.ipa import ASCII_CLICK

_MISSING = re.compile(r"[\s?\-–—_.…∅Ø0]*|XXX|[nN]/[aA]|[nN]\.[adAD]\.|(?i:no data|missing|unknown)")
# As Excel and LibreOffice write them in any language.
_SPREADSHEET_ERROR = re.compile(
    r"#[¡¿]?[^\Wa-z\d][^\sa-z]+[?!]"  # such as #NAME? or #WERT!
    r"|#[^\Wa-z\d]+[/_][^\sa-z]+|#(?:NA|ND|NV|BRAK|YOK)"  # #N/A
    r"|#{3,}|(?:Err|Erro|Errore|Erreur|Fehler|Ошибка) ?:5\d\d"
)

# /form/, [form] or <form>
_WHOLE_FORM_IN_BRACKETS = re.compile(
    r"(?:^|(?<=[,;~]))\s*(?:/([^/\s][^/]*)/|\[([^\]]*)\]|[<⟨]([^\s>⟩]*)[>⟩])(?=\s*(?:$|[,;~(\[{<]))"
)
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>|⟨[^⟨⟩]*⟩|‹[^‹›]*›")
_INFIX_BRACKETS = "<⟨‹"
_POSSIBLE_SOUNDS = re.compile(r"[^\s.?!<>]+")
_GRAMMATICAL_NOTES = frozenset({"m", "f", "v", "sg", "pl", "du", "vt", "vi", "tr"})
MAX_OPTIONAL_LETTERS = 2  # at a word's edge, a longer text in brackets is a note
_VARIANT_SEPARATOR = re.compile(r"[,;/，；\n]|\s~\s")
_QUOTED_GLOSS = re.compile(r"\s+(?:'[^']{2,}'|‘[^‘’]+’|“[^“”]+”|\"[^\"]+\")(?=\s*(?:$|[,;]))")
_ANY_NOTATION = re.compile(r"[,;/，；\n~(\[{<⟨‹]|\s['‘“\"]")

_LOAN_MARK = re.compile(r"(1|l|b|t|y|x|\+|✓|true|yes|loan|loanword|borrowed|borrowing)\s*\??")
_NO_LOAN_MARK = re.compile(
    r"f|n|na|nan|none|fals(e|o|ch)|faux|native|inherited|[✗✘]"
    r"|(\d\. )?(no|not|non|nein|nee|nie|não|нет|very little)\b.*"
)
_NUMBER = re.compile(r"\d+([.,]\d+)?")


def is_missing(cell: str) -> bool:
    """Whether the cell is blank, a mark for missing data such as ? or n/a, or a spreadsheet's error."""
    return bool(_MISSING.fullmatch(cell.strip())) or is_spreadsheet_error(cell)


def is_spreadsheet_error(cell: str) -> bool:
    """Whether the cell holds an error such as #NAME?, which a spreadsheet shows for a bad formula."""
    return bool(_SPREADSHEET_ERROR.fullmatch(cell.strip()))


def forms_in(cell: str) -> list[str]:
    """Return the forms in a cell, without notes. An infix or an optional sound in brackets is kept."""
    if is_missing(cell):
        return []
    if not _ANY_NOTATION.search(cell):
        return [cell.strip()]
    cell = _WHOLE_FORM_IN_BRACKETS.sub(r"\1\2\3", cell)
    while _BRACKETS.search(cell):  # inner brackets first, and from the left
        cell = _BRACKETS.sub(_sounds_in_brackets, cell, count=1)
    cell = _QUOTED_GLOSS.sub("", cell)
    return [form.strip() for form in _split_variants(cell) if not is_missing(form)]


def parse_loan_mark(cell: str) -> bool | None:
    """Return whether a cell in a column of loans marks a loan, or None if its text is not understood."""
    mark = cell.strip().lower()
    if is_missing(cell) or _NO_LOAN_MARK.fullmatch(mark):
        return False
    if _NUMBER.fullmatch(mark):  # a flag, a probability or the id of a set of loans
        return float(mark.replace(",", ".")) >= 0.5
    return True if _LOAN_MARK.fullmatch(mark) else None


def _sounds_in_brackets(brackets: re.Match[str]) -> str:
    """Return the sounds that a pair of brackets adds to the form beside it, or "" if it holds a note.

    Of alternatives such as `(t/d)`, the first is taken.
    """
    content = brackets[0][1:-1]
    follows_form = _is_part_of_form(brackets.string[: brackets.start()][-1:])
    precedes_form = _is_part_of_form(brackets.string[brackets.end() :][:1])
    if not (follows_form or precedes_form) or not _POSSIBLE_SOUNDS.fullmatch(content):
        return ""
    sounds = re.split("[,/~]", content)[0]
    if follows_form and precedes_form:
        return sounds
    if brackets[0][0] in _INFIX_BRACKETS or sounds.startswith("-") or sounds.endswith("-"):
        return sounds
    n_letters = sum(unicodedata.category(character) in ("Ll", "Lo") for character in sounds)
    is_note = sounds in _GRAMMATICAL_NOTES or any(sign.isupper() or sign.isdigit() for sign in sounds)
    return sounds if n_letters <= MAX_OPTIONAL_LETTERS and not is_note else ""


def _is_part_of_form(character: str) -> bool:
    return bool(character.strip()) and character not in ",;/~()[]{}<>"


def _split_variants(cell: str) -> list[str]:
    """Split the cell at commas and other separators, but not at a slash that is typed for a click."""
    click_places = {place for click in ASCII_CLICK.finditer(cell) for place in range(*click.span("bars"))}
    variants = []
    start = 0
    for separator in _VARIANT_SEPARATOR.finditer(cell):
        if separator.start() not in click_places:
            variants.append(cell[start : separator.start()])
            start = separator.end()
    return [*variants, cell[start:]]
