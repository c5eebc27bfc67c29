"""A word list's morphemes as a list of their own, whose cognate sets are the partial cognates."""

from itertools import groupby

import numpy as np

from torchcog.cognates.formats.cells import cognate_labels
from torchcog.cognates.sounds.encoding import encode
from torchcog.cognates.wordlist import Origin, Table, WordList

BOUNDARIES = frozenset("+_=#◦")
MIN_SHARE_DIVIDED = 0.05  # a few hyphens do not mean that the words were analysed
CODE_TITLES = ("COGIDS", "PARTIALIDS", "PARTIAL_COGNACY", "COGNATESET_ID")


def morpheme_spans(segments: tuple[str, ...]) -> list[range]:
    """Where each morpheme is among the segments. A boundary at an edge, or a second one, makes none."""
    runs = groupby(range(len(segments)), lambda place: segments[place] in BOUNDARIES)
    return [
        range(places[0], places[-1] + 1)
        for is_boundary, run in runs
        if not is_boundary
        for places in [list(run)]
    ]


def has_morphemes(wordlist: WordList) -> bool:
    n_divided = sum(not BOUNDARIES.isdisjoint(segments[1:-1]) for segments in wordlist.segments)
    return n_divided >= MIN_SHARE_DIVIDED * len(wordlist)


def morphemes_of(wordlist: WordList) -> tuple[WordList, np.ndarray]:
    """The morphemes, and each one's word. A word has expert codes if it has one for each morpheme."""
    parts = [
        [word[span.start : span.stop] for span in morpheme_spans(word)] or [()] for word in wordlist.segments
    ]
    owners = np.arange(len(wordlist)).repeat(list(map(len, parts)))
    typed = (cell.split() for cell in wordlist.table.cells(*CODE_TITLES))
    codes = [
        x
        for own, labels in zip(parts, typed, strict=True)
        for x in (labels if len(labels) == len(own) else [""] * len(own))
    ]

    def each(cells: object) -> list:
        return np.array(cells, object)[owners].tolist()

    doculects, concepts, rows = map(each, (wordlist.doculects, wordlist.concepts, wordlist.origin.rows))
    table = Table(["DOCULECT", "CONCEPT", "COGID"], [doculects, concepts, codes])
    morphemes = WordList(
        wordlist.source,
        table,
        Origin(rows, {"doculect": 0, "concept": 1, "cognates": 2}),
        doculects,
        concepts,
        wordlist.transcription,
        *encode(
            [part for own in parts for part in own], wordlist.transcription, wordlist.source, rows, warn=False
        ),
        loans=wordlist.loans[owners],
        cognates=cognate_labels(codes),
        families={key: each(names) for key, names in wordlist.families.items()},
    )
    return morphemes, owners
