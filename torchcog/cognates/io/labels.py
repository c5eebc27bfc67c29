"""Users' names, for formats that are strict about theirs."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count

from torchcog.cognates.data.names import title_key

MAX_LABEL_LENGTH = 60


def ascii_labels(
    names: Sequence[str],
    length: int = MAX_LABEL_LENGTH,
    taken: Collection[str] = (),
    kept: re.Pattern[str] | None = None,
) -> list[str]:
    """Letters, digits and _, distinct in any letter case. Names that match `kept` need no change."""
    from anyascii import anyascii

    def label(name: str) -> str:
        if kept and kept.fullmatch(name):
            return name
        plain = "_".join(re.findall(r"[A-Za-z0-9]+", anyascii(name).replace("'", "")))
        return (plain if plain[:1].isalpha() else f"x{plain}")[
            :length
        ]  # a number would be taken for a position

    labels = list(map(label, names))
    # A name that is its own label keeps it.
    order = sorted(range(len(names)), key=lambda index: labels[index] != names[index])
    label_at = dict(zip(order, _distinct((labels[i] for i in order), str.lower, taken, length), strict=True))
    return [label_at[index] for index in range(len(names))]


def distinct_titles(titles: Iterable[str], key: Callable[[str], str] = title_key) -> list[str]:
    """Titles on one line each, none blank and no two alike."""
    return _distinct((" ".join(title.split()) or "COLUMN" for title in titles), key, (), None)


def _distinct(
    labels: Iterable[str], key: Callable[[str], str], taken: Collection[str], length: int | None
) -> list[str]:
    seen, distinct = set(map(key, taken)), []
    for label in labels:
        numbered = (f"{label[: length and length - len(str(n)) - 1]}_{n}" for n in count(2))
        distinct.append(label if key(label) not in seen else next(x for x in numbered if key(x) not in seen))
        seen.add(key(distinct[-1]))
    return distinct
