"""Finding a table's columns by what their titles mean.

A *meaning* is a key of `TITLES`, such as "doculect". A column is given by its index from 0.
"""

from collections.abc import Mapping, Sequence

from torchcog.cognates.data.names import name_key, title_key
from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.sets.code_column import MORPHEME_TITLES
from torchcog.cognates.io.sets.result_titles import is_result_column
from torchcog.core.errors import UserError
from torchcog.core.progress import first_few

# The titles of each meaning in order of preference, without case, spaces or punctuation.
TITLES = {
    "id": ["id"],
    "doculect": [
        *("doculect", "language", "languagename", "languageid", "lang", "taxon", "taxa", "variety"),
        *("dialect", "languages"),
    ],
    "concept": [
        *("concept", "gloss", "meaning", "parameterid", "parameter", "conceptid", "concepticongloss"),
        *("englishgloss", "concepts", "meanings"),
    ],
    "tokens": ["autotokens", "tokens", "segments"],
    "form": [
        *("ipa", "transcription", "asjp", "ipaform", "formipa", "phonetic", "phonemic"),
        *("form", "word", "value", "counterpart", "lexeme", "orthography"),
    ],
    "single_form": ["singleform"],  # one of the forms of a cell that has several
    "cognates": ["cogid", "cognateclass", "cognatesetid", "cognateset", "cognacy", *MORPHEME_TITLES],
    "loan": ["loan", "borrowed", "loanword", "borrowing"],
    "family": ["family", "languagefamily", "familyname"],
}
# The titles of cognate ids that torchcog never gives to a result.
EXPERT_SET_TITLES = [title for title in TITLES["cognates"] if title not in ("cogid", "cogids")]
# What a table with a row per word needs: the column's name in messages, and the meanings that will do.
REQUIRED = {"DOCULECT": {"doculect"}, "CONCEPT": {"concept"}, "IPA, FORM or TOKENS": {"form", "tokens"}}


def find_columns(
    titles: Sequence[str], reading: Reading, declared: Mapping[str, str] | None = None
) -> dict[str, int]:
    """Return the column of each meaning that the titles have.

    A title that the user has named in `reading` comes first, and has no other meaning. Next comes the title
    that the file's format has `declared` for the meaning, as CLDF does, and then those in `TITLES`.
    """
    keys = list(map(name_key, titles))
    named = {meaning: name_key(title) for meaning, title in reading.named.items()}
    column_of = {meaning: keys.index(key) for meaning, key in named.items() if key in keys}
    claimed = {*named.values(), *map(name_key, reading.ignore)}
    unclaimed = Table(["" if key in claimed else key for key in keys], [])
    open_meanings = TITLES.keys() - named.keys()
    if "form" in named:  # tokens would be read in place of the forms that the user asked for
        open_meanings.discard("tokens")
    for meaning in open_meanings:
        preferred = [declared[meaning]] if declared and meaning in declared else []
        column = unclaimed.find(*preferred, *TITLES[meaning])
        if column is not None:
            column_of[meaning] = column

    # Experts' sets beat an earlier result, which must not be scored against itself.
    if "cognates" in column_of.keys() & open_meanings:
        column = unclaimed.find(*EXPERT_SET_TITLES)
        if column is not None and is_result_column(Table(list(titles), []), column_of["cognates"]):
            column_of["cognates"] = column
    # Beside columns of doculects and forms, English is the language of the glosses.
    if missing_columns(column_of) == ["CONCEPT"] and "concept" in open_meanings:
        column = unclaimed.find("english")
        if column is not None:
            column_of["concept"] = column
    return column_of


def all_columns(
    meaning: str, titles: Sequence[str], column_of: dict[str, int], reading: Reading
) -> list[int]:
    """Return every column of a meaning: the one in `column_of`, then any unused ones with such a title."""
    if meaning not in column_of:
        return []
    ignored = set(map(name_key, reading.ignore))
    matches = [i for key in TITLES[meaning] for i, title in enumerate(titles) if title_key(title) == key]
    others = [i for i in matches if i not in column_of.values() and name_key(titles[i]) not in ignored]
    return [column_of[meaning], *others]


def missing_columns(column_of: dict[str, int]) -> list[str]:
    """Return the names of the `REQUIRED` columns that a result of `find_columns` lacks."""
    return [name for name, meanings in REQUIRED.items() if not meanings & column_of.keys()]


def check_named_columns(titles: Sequence[str], reading: Reading, place: str) -> None:
    """Refuse a title that the user has named in `reading` and that the table at `place` does not have."""
    ignored = [("ignore", title) for title in reading.ignore]
    for setting, title in [*reading.named.items(), *ignored]:
        if name_key(title) not in map(name_key, titles):
            raise UserError(
                f"{place}: {setting}={title} is no column; choose among {quote_titles(titles, 30)}"
            )


def quote_titles(titles: Sequence[str], limit: int = 10) -> str:
    """Return the first titles that are not blank, in quotes, for a message."""
    return first_few((repr(title[:30]) for title in titles if title.strip()), limit)
