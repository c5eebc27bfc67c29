"""Where the morphemes of a word are."""

from itertools import groupby

BOUNDARIES = frozenset("+_=#◦")


def morpheme_spans(segments: tuple[str, ...]) -> list[range]:
    """Where each morpheme is among the segments. A boundary at an edge, or a second one, makes none."""
    runs = groupby(range(len(segments)), lambda place: segments[place] in BOUNDARIES)
    return [
        range(places[0], places[-1] + 1)
        for is_boundary, run in runs
        if not is_boundary
        for places in [list(run)]
    ]
