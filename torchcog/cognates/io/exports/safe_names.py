"""Names and column titles, made safe for formats that restrict their characters or forbid repeats."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from torchcog.cognates.data.names import title_key

MAX_LABEL_LENGTH = 60


def ascii_labels(
    names: Sequence[str],
    max_length: int = MAX_LABEL_LENGTH,
    taken: Collection[str] = (),
    allowed: re.Pattern[str] | None = None,
) -> list[str]:
    """Return a label of ASCII letters, digits and _ for each name.

    The labels differ from each other and from those in `taken`, even if letter case is ignored. A name that
    matches the pattern `allowed` is not transliterated.
    """
    from anyascii import anyascii

    def transliterate(name: str) -> str:
        if allowed and allowed.fullmatch(name):
            return name
        label = "_".join(re.findall(r"[A-Za-z0-9]+", anyascii(name).replace("'", "")))
        if not label[:1].isalpha():  # NEXUS would take a number for a position
            label = "x" + label
        return label[:max_length]

    labels = list(map(transliterate, names))
    # Unchanged names go first, so that a clash numbers the transliterated one.
    order = sorted(range(len(names)), key=lambda index: labels[index] != names[index])
    distinct = _number_repeats((labels[index] for index in order), str.lower, taken, max_length)
    return [label for _, label in sorted(zip(order, distinct, strict=True))]


def distinct_titles(titles: Iterable[str], key: Callable[[str], str] = title_key) -> list[str]:
    """Return the titles on one line each, with none blank and no two that have the same `key`."""
    return _number_repeats((" ".join(title.split()) or "COLUMN" for title in titles), key)


def _number_repeats(
    labels: Iterable[str], key: Callable[[str], str], taken: Collection[str] = (), max_length: int = 0
) -> list[str]:
    """Append _2, _3 and so on to each label whose `key` is in use. A `max_length` of 0 sets no limit."""
    used_keys = set(map(key, taken))
    distinct = []
    for label in labels:
        candidate = label
        copy = 1
        while key(candidate) in used_keys:
            copy += 1
            suffix = f"_{copy}"
            candidate = (label[: max_length - len(suffix)] if max_length else label) + suffix
        used_keys.add(key(candidate))
        distinct.append(candidate)
    return distinct
