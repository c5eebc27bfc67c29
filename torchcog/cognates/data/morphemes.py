"""Where the morphemes of a word are."""

from itertools import pairwise

BOUNDARIES = frozenset("+_=#◦")


def morpheme_spans(segments: tuple[str, ...]) -> list[range]:
    """The places of each morpheme among a word's segments. No morpheme is empty or holds a boundary."""
    boundaries = [place for place, segment in enumerate(segments) if segment in BOUNDARIES]
    edges = pairwise([-1, *boundaries, len(segments)])
    return [range(before + 1, after) for before, after in edges if before + 1 < after]
