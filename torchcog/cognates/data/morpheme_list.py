"""A word list's morphemes as a list of their own, whose cognate sets are the partial cognates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from torchcog.cognates.data.morphemes import BOUNDARIES, morpheme_spans
from torchcog.cognates.data.sounds.encoding import encode
from torchcog.cognates.data.wordlist import Origin, Table, WordList
from torchcog.cognates.io.code_column import CLDF_TITLE, MORPHEME_TITLES, read_codes
from torchcog.cognates.io.id_cells import split_ids

MIN_SHARE_DIVIDED = 0.05  # a few hyphens do not mean that the words were analysed


def has_morphemes(wordlist: WordList) -> bool:
    n_divided = sum(not BOUNDARIES.isdisjoint(segments[1:-1]) for segments in wordlist.segments)
    return n_divided >= MIN_SHARE_DIVIDED * len(wordlist)


def morphemes_of(
    wordlist: WordList, id_cells: Sequence[str] | None = None, alignments: Sequence[str] | None = None
) -> tuple[WordList, np.ndarray]:
    """The morphemes, and each one's word.

    They get the ids in `id_cells`, by default the list's own partial cognates, and the pieces of
    `alignments`. A word's cell counts only if it has one for each morpheme.
    """
    parts = [
        [word[span.start : span.stop] for span in morpheme_spans(word)] or [()] for word in wordlist.segments
    ]
    n_parts = list(map(len, parts))
    owners = np.arange(len(wordlist)).repeat(n_parts)

    def of_owners(cells: object) -> list:
        return np.array(cells, object)[owners].tolist()

    def shared_out(pieces_of_words: list[list[str]]) -> list[str]:
        fitting = (x if len(x) == n else [""] * n for x, n in zip(pieces_of_words, n_parts, strict=True))
        return [piece.strip() for pieces in fitting for piece in pieces]

    id_cells = _own_id_cells(wordlist) if id_cells is None else id_cells
    doculects = of_owners(wordlist.doculects)
    concepts = of_owners(wordlist.concepts)
    rows = of_owners(wordlist.origin.rows)
    columns = {
        "DOCULECT": doculects,
        "CONCEPT": concepts,
        "COGID": shared_out([split_ids(cell.strip(), spaces_part=True) for cell in id_cells]),
        "ALIGNMENT": shared_out([cell.split("+") for cell in alignments or [""] * len(wordlist)]),
    }
    segments = [part for word in parts for part in word]
    morphemes = WordList(
        wordlist.source,
        Table.of(columns.items()),
        Origin(rows, {"doculect": 0, "concept": 1, "cognates": 2}),
        doculects,
        concepts,
        [""] * len(owners),
        wordlist.transcription,
        *encode(segments, wordlist.transcription, wordlist.source, rows, warn=False),
        loans=wordlist.loans[owners],
        families={key: of_owners(names) for key, names in wordlist.families.items()},
    )
    return replace(morphemes, codes=read_codes(morphemes, morphemes.origin.columns["cognates"])), owners


def _own_id_cells(wordlist: WordList) -> Sequence[str]:
    if wordlist.codes is not None and wordlist.codes.morphemes is not None:
        return wordlist.column("cognates")
    return wordlist.table.cells(*MORPHEME_TITLES, CLDF_TITLE)
