"""A word list's morphemes as a word list in their turn, whose cognate sets are the partial cognates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from torchcog.cognates.data.morphemes import BOUNDARIES, morpheme_spans
from torchcog.cognates.data.sounds.encoding import encode_forms
from torchcog.cognates.data.wordlist import Origin, Table, WordList
from torchcog.cognates.io.sets.code_column import CLDF_TITLE, MORPHEME_TITLES, read_codes
from torchcog.cognates.io.sets.id_cells import split_ids

MIN_SHARE_DIVIDED = 0.05  # a few hyphens do not mean that the words were analysed


def has_morphemes(wordlist: WordList) -> bool:
    """Whether enough words have a boundary inside them for the list to count as divided into morphemes."""
    n_divided = sum(not BOUNDARIES.isdisjoint(segments[1:-1]) for segments in wordlist.segments)
    return n_divided >= MIN_SHARE_DIVIDED * len(wordlist)


def morphemes_of(
    wordlist: WordList, id_cells: Sequence[str] | None = None, alignments: Sequence[str] | None = None
) -> tuple[WordList, np.ndarray]:
    """A list with a row for each morpheme, and [morpheme] the word that each comes from.

    `id_cells` [word] hold the cognate ids of each word's morphemes, by default the list's partial cognates.
    `alignments` [word] hold their alignments, with + between them. A cell that does not have an entry for
    each morpheme is passed over. A word without segments gets one empty morpheme.
    """
    morphemes_by_word = [
        [word[span.start : span.stop] for span in morpheme_spans(word)] or [()] for word in wordlist.segments
    ]
    counts = list(map(len, morphemes_by_word))
    word_of_morpheme = np.arange(len(wordlist)).repeat(counts)

    def repeated(values: Sequence) -> list:
        """Each word's value, once for each of its morphemes."""
        return np.array(values, object)[word_of_morpheme].tolist()

    def flattened(entries_by_word: list[list[str]]) -> list[str]:
        """Each morpheme's entry, or a blank if its word has too few or too many."""
        words = zip(entries_by_word, counts, strict=True)
        fitting = (entries if len(entries) == count else [""] * count for entries, count in words)
        return [entry.strip() for entries in fitting for entry in entries]

    id_cells = _partial_cognate_cells(wordlist) if id_cells is None else id_cells
    rows = repeated(wordlist.origin.rows)
    columns = {
        "DOCULECT": repeated(wordlist.doculects),
        "CONCEPT": repeated(wordlist.concepts),
        "COGID": flattened([split_ids(cell.strip(), split_at_spaces=True) for cell in id_cells]),
        "ALIGNMENT": flattened([cell.split("+") for cell in alignments or [""] * len(wordlist)]),
    }
    segments = [morpheme for word in morphemes_by_word for morpheme in word]
    morphemes = WordList(
        wordlist.source,
        Table.of(columns.items()),
        Origin(rows, {"doculect": 0, "concept": 1, "cognates": 2}),
        columns["DOCULECT"],
        columns["CONCEPT"],
        [""] * len(segments),  # a morpheme has no typed form
        wordlist.transcription,
        *encode_forms(segments, wordlist.transcription, wordlist.source, rows, warn=False),
        loans=wordlist.loans[word_of_morpheme],
        families={classification: repeated(names) for classification, names in wordlist.families.items()},
    )
    codes = read_codes(morphemes, morphemes.origin.columns["cognates"])
    return replace(morphemes, codes=codes), word_of_morpheme


def _partial_cognate_cells(wordlist: WordList) -> Sequence[str]:
    """[word] The cells that hold the cognate ids of morphemes, or blanks if the list has none."""
    if wordlist.codes is not None and wordlist.codes.morphemes is not None:
        return wordlist.column("cognates")
    return wordlist.table.cells(*MORPHEME_TITLES, CLDF_TITLE)
