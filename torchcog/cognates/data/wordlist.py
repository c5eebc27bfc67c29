"""A word list in memory: its table as typed, where it came from, and what was read from it."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from torchcog.cognates.data import names
from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.sounds.encoding import encode_phones
from torchcog.core.display import data_frame, table_html
from torchcog.core.errors import UserError
from torchcog.core.numbering import number
from torchcog.dp import Words

if TYPE_CHECKING:
    import pandas

CLASSIFICATIONS = ("wals", "ethnologue", "glottolog")  # those by which ASJP gives each doculect a family
FAMILY_COLUMN = "own"  # the one in a table's FAMILY column


class Table(NamedTuple):
    """Cells as typed, column by column. Titles may repeat."""

    titles: list[str]
    columns: list[Sequence[str]]

    @classmethod
    def of(cls, columns: Iterable[tuple[str, Sequence[str]]]) -> Self:
        """The table of these titles, each with its cells."""
        pairs = list(columns)
        return cls([title for title, _ in pairs], [cells for _, cells in pairs])

    def items(self) -> list[tuple[str, Sequence[str]]]:
        """Each title with its cells."""
        return list(zip(self.titles, self.columns, strict=True))

    def find(self, *titles: str) -> int | None:
        """The index of the column with the first of these titles that the table has, in any spelling."""
        keys = list(map(names.title_key, self.titles))
        return next((keys.index(key) for key in map(names.title_key, titles) if key in keys), None)

    def cells(self, *titles: str) -> Sequence[str]:
        """The cells of the column that `find` gives, or blanks if there is none."""
        return self.cells_at(self.find(*titles))

    def cells_at(self, index: int | None) -> Sequence[str]:
        """The cells of the column with this index, or blanks for None."""
        return [""] * len(self.columns[0]) if index is None else self.columns[index]

    def take(self, rows: Sequence[int]) -> Self:
        """The table of the rows with these indices, which may repeat."""
        return self._replace(columns=[tuple(map(cells.__getitem__, rows)) for cells in self.columns])

    def with_column(self, title: str, cells: Sequence[str]) -> Self:
        """The table with a new last column, or with the column of that title renewed."""
        columns = self.items()
        index = self.find(title)
        index = len(columns) if index is None else index
        return self.of([*columns[:index], (title, cells), *columns[index + 1 :]])


class Origin(NamedTuple):
    """Where a word list came from and how it was read, for messages and for the writers."""

    rows: Sequence[int]  # [word] the number of its row in the file
    columns: dict[str, int]  # the index in the table of each meaning, such as "doculect" or "cognates"
    comments: Sequence[str] = ()  # the lines of settings that LingPy and EDICTOR keep in a file
    files: Sequence[Path] = ()  # all that were read, which no output may replace
    cldf: Path | None = None  # the metadata file, if it is a CLDF dataset
    families: Sequence[str] = ()  # the families that the registry gives for public data
    named: Sequence[str] = ()  # the meanings whose columns the user has named
    as_published: bool = False  # whether its cognate ids were read as a benchmark has them
    is_subset: bool = False  # whether doculects or concepts of the input were left out
    is_joined: bool = False  # whether it was made of several lists
    former_sets_title: str | None = None  # that of its latest sets in the input, if reading changed it
    frame_index: Any = None  # [word] the label of its row, if it came from a data frame with a row per word


@dataclass(frozen=True, repr=False, eq=False)
class WordList:
    """The words of several doculects for a set of concepts, as `read_wordlist` returns them.

    The words are in the order of the input, and `len` counts them.

    Attributes:
        source: What messages call the list, such as its path.
        table: Every cell as text, with a row for each word.
        origin: Where the list came from and how it was read.
        doculects: [word] The name of its doculect, as typed.
        concepts: [word] Its concept, as typed.
        typed_forms: [word] The cell that holds its form, and perhaps other forms.
        transcription: "ipa" or "asjp".
        segments: [word] Its segments in that transcription.
        forms: [form] The distinct sequences of sound classes.
        form_ids: [word] Its index into `forms`.
        loans: [word] Whether it is marked as borrowed.
        codes: The cognate sets that the list came with, if any.
        families: For each classification that the list has, [word] its family, or "" for none.
    """

    source: str
    table: Table
    origin: Origin
    doculects: Sequence[str]
    concepts: Sequence[str]
    typed_forms: Sequence[str]
    transcription: str
    segments: Sequence[tuple[str, ...]]
    forms: Words
    form_ids: np.ndarray
    loans: np.ndarray
    codes: Codes | None = None
    families: dict[str, Sequence[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.doculects)

    def __repr__(self) -> str:
        sizes = f"{self.doculect_ids.max() + 1:,} doculects, {self.concept_ids.max() + 1:,} concepts"
        return f"{self.source}: {len(self):,} words, {sizes}, read as {self.transcription.upper()}"

    def to_frame(self) -> "pandas.DataFrame":
        """A pandas data frame with a row for each word, which `read_wordlist` can read again.

        Returns:
            The columns of `table`, as text. If the list came from a data frame with a row per word, each word
            has the index of its row there. So a row that held two forms gives its index to two words.
        """
        return data_frame(self.table.items(), self.origin.frame_index)

    def _repr_html_(self) -> str:
        return table_html(self, self.table.items())

    @cached_property
    def concept_ids(self) -> np.ndarray:
        """[word] The number of its concept, from 0 in order of first appearance, or -1 for none."""
        keys, key_of_word = self._concept_keys
        return names.number_keys(keys)[key_of_word]

    @cached_property
    def concept_ranks(self) -> np.ndarray:
        """[word] The place of its concept in alphabetical order, whatever the order of the rows."""
        keys, key_of_word = self._concept_keys
        return np.unique(np.array(keys, object), return_inverse=True)[1][key_of_word]

    @cached_property
    def concept_names(self) -> list[str]:
        """[concept] Its first spelling, in the order of `concept_ids`."""
        return names.first_spellings(self.concepts, self.concept_ids)

    @cached_property
    def _concept_keys(self) -> tuple[list[str], np.ndarray]:
        """A key for each concept as typed, and each word's index among those."""
        return list(names.concept_keys(self.concepts, self.doculects).values()), number(self.concepts)[1]

    @cached_property
    def doculect_ids(self) -> np.ndarray:
        """[word] The number of its doculect, from 0 in order of first appearance, or -1 for none."""
        return names.number_names(self.doculects)

    @cached_property
    def doculect_names(self) -> list[str]:
        """[doculect] Its first spelling, in the order of `doculect_ids`."""
        return names.first_spellings(self.doculects, self.doculect_ids)

    @property
    def cognates(self) -> np.ndarray | None:
        """[word] Its main set among the `codes`, or -1 if it is not coded. None if the list has no codes."""
        return None if self.codes is None else self.codes.main_sets

    @cached_property
    def spellings(self) -> list[str]:
        """[word] Its form as typed, without the other forms in its cell. Failing that, its typed segments."""
        cells = self.column("single_form"), self.typed_forms, self.column("tokens")
        return [single or form.strip() or tokens.strip() for single, form, tokens in zip(*cells, strict=True)]

    @cached_property
    def segment_ranks(self) -> np.ndarray:
        """[word] The place of its segments among the distinct sequences of segments, in sorted order."""
        distinct, ids = number(self.segments)
        return np.argsort(sorted(range(len(distinct)), key=distinct.__getitem__))[ids]

    @cached_property
    def phones(self) -> tuple[Words, np.ndarray]:
        """Like `forms` and `form_ids`, in phones rather than sound classes."""
        return encode_phones(self.segments, self.transcription)

    @cached_property
    def families_by_key(self) -> dict[str, str]:
        """The names of the list's families by their `name_key`, from the registry or its FAMILY column."""
        families = self.origin.families or names.distinct_names(self.families.get(FAMILY_COLUMN, ()))
        return {names.name_key(family): family for family in families}

    def with_origin(self, **changes: Any) -> Self:
        """A copy with these fields of `origin` changed."""
        return replace(self, origin=self.origin._replace(**changes))

    def with_loans(self, loans: np.ndarray) -> Self:
        """A copy with `loans` [word] as its marks of loans. It shares the cached properties."""
        marked = copy(self)
        object.__setattr__(marked, "loans", loans)
        return marked

    def column(self, meaning: str) -> Sequence[str]:
        """[word] Its cell in the column with this meaning, such as "id", or "" if there is none."""
        return self.table.cells_at(self.origin.columns.get(meaning))

    def gold(self) -> Codes:
        """The `codes`, to score against. Raises a `UserError` if the list has none."""
        if self.codes is None:
            raise UserError(f"{self.source}: no cognate sets to score against; add a COGID column")
        return self.codes

    def groups(self, classification: str | None = None) -> np.ndarray:
        """The groups within which words are compared.

        Args:
            classification: If given, a group is a concept in one of its families. Otherwise it is a concept.

        Returns:
            [word] Its group, or -1 if it lacks a concept, sounds or a family that it needs.
        """
        groups = self.concept_ids
        is_usable = (groups >= 0) & (self.forms.lengths.numpy()[self.form_ids] > 0)
        if classification is not None:
            families = names.number_names(self.family_names(classification))
            is_usable &= families >= 0
            groups = groups * (families.max() + 1) + families
        return np.where(is_usable, groups, -1)

    def stated_families(self, classification: str) -> Sequence[str]:
        """[word] Its family by the FAMILY column, or else by this classification. Empty without either."""
        return self.families.get(FAMILY_COLUMN) or self.families.get(classification, ())

    def family_names(self, classification: str) -> Sequence[str]:
        """Like `stated_families`, but raises a `UserError` if no word has a family."""
        families = self.stated_families(classification)
        if not families:
            raise UserError(f"{self.source}: names no families; add a FAMILY column")
        if not any(families):
            raise UserError(f"{self.source}: no word has a family; fill that in, or change classification=")
        return families
