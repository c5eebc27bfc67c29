"""Finding the marks that a text has in place of a full stop, such as | for the danda.

In the patterns, (?r) matches backward from the end, and STerm is Unicode's class of marks that end sentences.
"""

from collections import Counter
from collections.abc import Sequence

import regex

# The closing brackets and quotes that may follow a full stop.
CLOSERS = r"""[\p{Pe}\p{Pf}\p{Pi}"']{0,5}"""
SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
FOOTNOTE_MARK = rf"\[[^\[\]]{{1,30}}\]|\(\d{{1,3}}\)|\^\d+|[{SUPERSCRIPT_DIGITS}⁽⁾*†‡]+"
# The position before a space or the end of the text, with only closers and footnote marks between.
AT_BREAK = rf"(?={CLOSERS}(?:{FOOTNOTE_MARK})*+(?:\s|$))"
AFTER_WORD = r"""(?<=[\w\p{Pe}\p{Pf}"'][^\S\n]?)"""

DANDA_SCRIPTS = r"\u0900-\u0b7f"  # Devanagari, Bengali, Gurmukhi, Gujarati and Odia
# These mean nothing else in their scripts. Each is keyed by a character without which it cannot match.
CERTAIN_STOPS = (
    ("፡", "፡[፡:]+|:፡+|፡ ፡"),
    (":", r"::+(?<=\p{Ethiopic}\W{0,2}::+)"),
    (":", rf":(?<=\p{{Armenian}}\P{{L}}{{0,12}}:)(?:{AT_BREAK}|(?=\p{{Lu}}))"),
    (";", r";(?<=\p{Greek}{2}\W?;)(?=\W{0,2}\s\W?\p{Lu})"),  # the Greek question mark
)
# What the typists of a script commonly put for its full stop. These are accepted more readily.
CUSTOMARY_STOPS = {
    **dict.fromkeys("|/Il৷ǀ", DANDA_SCRIPTS),
    **dict.fromkeys("-_ـ", r"\p{Arabic}"),
}
# Unlike a bar, these often end a line or a word in ordinary text.
AMBIGUOUS_MARKS = (":", "-", "–", "—", "…", "=", "*", "_")
# A line's last mark, if it might stand for a full stop: punctuation, or a letter that resembles a stop.
LAST_MARK = regex.compile(
    rf"""(?r)(?<=[\p{{L}}\p{{M}}][\p{{Pe}}\p{{Pf}}"']? ?)"""
    r"""(?:([[\p{P}|+=~^]--[\p{STerm}\p{Ps}\p{Pe}\p{Quotation_Mark},;··،؛፣፤፡\\>]]{1,3})"""
    rf"|(?<=[{DANDA_SCRIPTS}] ?)([Il৷ǀ])|(?<=\p{{Arabic}} )(ـ))"
    r"""(?: ?\d+ ?[|/]+)?[\p{Pe}\p{Pf}"']*$""",
    regex.V1,
)
TRUE_STOP = regex.compile(rf"[\p{{STerm}}--[!?؟]](?<=\w ?.){AT_BREAK}", regex.V1)
ENDS_IN_TERMINAL = regex.compile(r"(?r)\p{STerm}\W*$")
CODE_CHARACTERS = "=(){}<>_;$&"
MIN_SENTENCE_WORDS = 2  # on average; shorter stretches are the cells of a table


def find_substitute_stops(lines: Sequence[str]) -> regex.Pattern[str] | None:
    """A pattern for the marks that end sentences in these lines, but not by Unicode's rules; or None."""
    lines = [line.strip() for line in lines]
    text = "\n".join(lines)
    patterns = [pattern for key, pattern in CERTAIN_STOPS if key in text and regex.search(pattern, text)]
    marks = Counter(match[1] or match[2] or match[3] for match in map(LAST_MARK.match, lines) if match)
    marks.update(mark for mark in ("|", "::") if mark in text)  # the last stop may be missing
    for mark in dict.fromkeys(map(_shortest_form, dict(marks.most_common(4)))):
        if pattern := _customary_stop(mark, lines, text) or _improvised_stop(mark, lines, text):
            patterns.append(pattern)
    return regex.compile("|".join(patterns)) if patterns else None


def _shortest_form(mark: str) -> str:
    """Reduce a repeated mark to one, as || to |. An ambiguous mark stays, since :: and : may differ."""
    return mark[0] if len(set(mark)) == 1 and mark[0] not in AMBIGUOUS_MARKS else mark


def _customary_stop(mark: str, lines: list[str], text: str) -> str | None:
    """A pattern for the mark, if its script often has it for a full stop and it ends enough lines.

    `text` is the `lines` joined.
    """
    if mark not in CUSTOMARY_STOPS:
        return None
    script = CUSTOMARY_STOPS[mark]
    run = f"{regex.escape(mark)}++"
    following = f"(?:{AT_BREAK}|(?=[{script}]))" if mark in "|৷ǀ" else AT_BREAK
    pattern = rf"""{run}(?<=[{script}][\p{{Pe}}\p{{Pf}}"']?[^\S\n]?{run})(?: ?\d+ ?{run})?{following}"""
    if not regex.search(pattern, text) or _is_table(pattern, mark, lines):
        return None
    n_final = len(regex.findall(rf"(?m)(?:{pattern}){CLOSERS}$", text))
    n_true_final = sum(bool(ENDS_IN_TERMINAL.match(line)) for line in lines)
    return pattern if 4 * n_final > n_true_final or _is_typed_as_stop(pattern, text) else None


def _improvised_stop(mark: str, lines: list[str], text: str) -> str | None:
    """A pattern for any other mark, if the lines are prose in which it does the work of a full stop.

    `text` is the `lines` joined.
    """
    run = f"(?:{regex.escape(mark)})++"
    pattern = rf"{run}(?<={AFTER_WORD}{run}){AT_BREAK}"
    is_ambiguous = mark[0] in AMBIGUOUS_MARKS and mark != "::"
    n_marks = len(regex.findall(pattern, text))
    min_marks = 3 if is_ambiguous else 2
    if mark.isalpha() or n_marks < min_marks or n_marks <= 2 * len(TRUE_STOP.findall(text)):
        return None
    n_code = sum(text.count(character) for character in CODE_CHARACTERS if character not in mark)
    if n_code > n_marks / 2 + len(text) / 100 or _is_table(pattern, mark, lines):
        return None
    n_within_words = len(regex.findall(rf"\p{{L}}{run}\p{{L}}", text))  # a mark of length, or a path
    if n_within_words > (0 if is_ambiguous else n_marks / 4):
        return None
    final = regex.compile(rf"(?:{pattern}){CLOSERS}$")
    paragraphs = [paragraph.strip() for paragraph in text.split("\n\n")]
    for stretches in (lines, paragraphs):
        ends = [stretch[-8:] for stretch in stretches if stretch and not ENDS_IN_TERMINAL.match(stretch)]
        if sum(bool(final.search(end)) for end in ends) > (0.8 if is_ambiguous else 0.5) * len(ends):
            return pattern
    return pattern if not is_ambiguous and _is_typed_as_stop(pattern, text) else None


def _is_typed_as_stop(pattern: str, text: str) -> bool:
    """Whether the pattern's mark mostly has no space before it, and is commoner than true full stops."""
    starts = [match.start() for match in regex.finditer(pattern, text)]
    n_attached = sum(not text[start - 1].isspace() for start in starts)
    return n_attached > max(1, len(starts) / 2, len(TRUE_STOP.findall(text)))


def _is_table(pattern: str, mark: str, lines: list[str]) -> bool:
    """Whether the mark opens its lines, or cuts them into very short or equally many short cells."""
    rows = [regex.split(pattern, line) for line in lines if mark in line]
    if 2 * sum(row[0].startswith(mark) for row in rows) >= len(rows):
        return True
    cells = [cell for row in rows for cell in row if cell]
    words_per_cell = sum(len(cell.split()) for cell in cells) / len(cells)
    widths = set(map(len, rows))
    is_regular = len(rows) > 2 and len(widths) == 1 and min(widths) > 2 and rows[0][0].endswith(" ")
    return words_per_cell < MIN_SENTENCE_WORDS + (0.5 if is_regular else 0)
