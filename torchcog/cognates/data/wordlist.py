"""A word list in memory."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.names import (
    concept_keys,
    distinct_names,
    first_spellings,
    name_key,
    number_keys,
    number_names,
    title_key,
)
from torchcog.cognates.data.sounds.encoding import encode_phones
from torchcog.core.display import data_frame, table_html
from torchcog.core.errors import UserError
from torchcog.core.numbering import number
from torchcog.dp import Words

CLASSIFICATIONS = ("wals", "ethnologue", "glottolog")
OWN_CLASSIFICATION = "own"  # a table's FAMILY column


class Table(NamedTuple):
    """Cells as typed, column by column. Titles may repeat."""

    titles: list[str]
    columns: list[Sequence[str]]

    @classmethod
    def of(cls, columns: Iterable[tuple[str, Sequence[str]]]) -> Self:
        pairs = list(columns)
        return cls([title for title, _ in pairs], [cells for _, cells in pairs])

    def items(self) -> list[tuple[str, Sequence[str]]]:
        return list(zip(self.titles, self.columns, strict=True))

    def find(self, *titles: str) -> int | None:
        """The column with the first of these titles that the table has."""
        own = list(map(title_key, self.titles))
        return next((own.index(key) for key in map(title_key, titles) if key in own), None)

    def cells(self, *titles: str) -> Sequence[str]:
        """The cells of that column, or blanks."""
        index = self.find(*titles)
        return [""] * len(self.columns[0]) if index is None else self.columns[index]

    def with_column(self, title: str, cells: Sequence[str]) -> Self:
        """The table with a new last column, or with the column of that title renewed."""
        columns, index = self.items(), self.find(title)
        index = len(columns) if index is None else index
        return self.of([*columns[:index], (title, cells), *columns[index + 1 :]])


class Origin(NamedTuple):
    """What the writers need to know of the input."""

    rows: Sequence[int]  # [word] its row in the file
    columns: dict[str, int]  # where each meaning stands in the table
    comments: Sequence[str] = ()
    files: Sequence[Path] = ()  # all that were read
    cldf: Path | None = None  # the metadata, if it is a CLDF dataset
    families: Sequence[str] = ()  # of public data
    named: Sequence[str] = ()  # the meanings whose columns the user has named
    as_published: bool = False  # whether its cognate ids were read as a benchmark has them


@dataclass(frozen=True, repr=False, eq=False)
class WordList:
    """Every sequence here has one entry per word, in the order of the file."""

    source: str
    table: Table
    origin: Origin
    doculects: Sequence[str]
    concepts: Sequence[str]
    typed_forms: Sequence[str]  # the cell that holds its form, and perhaps others
    transcription: str
    segments: Sequence[tuple[str, ...]]
    forms: Words  # the distinct sequences of sound classes
    form_ids: np.ndarray  # index into `forms`
    loans: np.ndarray  # whether the word is marked as borrowed
    codes: Codes | None = None  # the file's own cognate sets
    families: dict[str, Sequence[str]] = field(default_factory=dict)  # by classification; "" is no family

    def __len__(self) -> int:
        return len(self.doculects)

    def __repr__(self) -> str:
        counts = len(self), self.doculect_ids.max() + 1, self.concept_ids.max() + 1
        sizes = "{:,} words, {:,} doculects, {:,} concepts".format(*counts)
        return f"{self.source}: {sizes}, read as {self.transcription.upper()}"

    def to_frame(self) -> Any:
        """A pandas data frame with every cell as text."""
        return data_frame(self.table.items())

    def _repr_html_(self) -> str:
        return table_html(self, self.table.items())

    @cached_property
    def concept_ids(self) -> np.ndarray:
        """From 0 in order of first appearance; -1 for a word without a concept."""
        keys, key_of_word = self._concept_keys
        return number_keys(keys)[key_of_word]

    @cached_property
    def concept_ranks(self) -> np.ndarray:
        """From 0 in alphabetical order, so the order of the rows leaves no trace."""
        keys, key_of_word = self._concept_keys
        return np.unique(np.array(keys, object), return_inverse=True)[1][key_of_word]

    @cached_property
    def concept_names(self) -> list[str]:
        """One for each of the `concept_ids`."""
        return first_spellings(self.concepts, self.concept_ids)

    @cached_property
    def _concept_keys(self) -> tuple[list[str], np.ndarray]:
        """A key for each concept as typed, and each word's index among those."""
        return list(concept_keys(self.concepts, self.doculects).values()), number(self.concepts)[1]

    @cached_property
    def doculect_ids(self) -> np.ndarray:
        return number_names(self.doculects)

    @cached_property
    def doculect_names(self) -> list[str]:
        """One for each of the `doculect_ids`."""
        return first_spellings(self.doculects, self.doculect_ids)

    @property
    def cognates(self) -> np.ndarray | None:
        """Each word's main set among the file's own; -1 is not coded."""
        return None if self.codes is None else self.codes.main_sets

    @cached_property
    def spellings(self) -> list[str]:
        """Each word as it was typed."""
        cells = self.column("single_form"), self.typed_forms, self.column("tokens")
        return [single or form.strip() or tokens.strip() for single, form, tokens in zip(*cells, strict=True)]

    @cached_property
    def segment_ranks(self) -> np.ndarray:
        """Each word's place among the distinct sequences of segments, which are sorted."""
        distinct, ids = number(self.segments)
        return np.argsort(sorted(range(len(distinct)), key=distinct.__getitem__))[ids]

    @cached_property
    def phones(self) -> tuple[Words, np.ndarray]:
        """Like `forms` and `form_ids`, in phones rather than sound classes."""
        return encode_phones(self.segments, self.transcription)

    @cached_property
    def kin(self) -> dict[str, str]:
        """The families in the list, by `name_key`."""
        names = self.origin.families or distinct_names(self.families.get(OWN_CLASSIFICATION, ()))
        return {name_key(name): name for name in names}

    def with_loans(self, loans: np.ndarray) -> Self:
        """A copy with other words marked as loans. It shares all that has been worked out about the words."""
        marked = copy(self)
        object.__setattr__(marked, "loans", loans)
        return marked

    def column(self, meaning: str) -> Sequence[str]:
        index = self.origin.columns.get(meaning)
        return [""] * len(self) if index is None else self.table.columns[index]

    def gold(self) -> Codes:
        """The file's own sets, which must be there."""
        if self.codes is None:
            raise UserError(f"{self.source}: no cognate sets to score against; add a COGID column")
        return self.codes

    def groups(self, classification: str | None = None) -> np.ndarray:
        """Words are compared within a group: a concept, or a concept in one family. -1 is in no group."""
        groups = self.concept_ids
        usable = (groups >= 0) & (self.forms.lengths.numpy()[self.form_ids] > 0)
        if classification is not None:
            families = number_names(self.family_names(classification))
            usable &= families >= 0
            groups = groups * (families.max() + 1) + families
        return np.where(usable, groups, -1)

    def stated_families(self, classification: str) -> Sequence[str]:
        """[word] By the list's own column, or else by this classification. Empty if it has neither."""
        return self.families.get(OWN_CLASSIFICATION) or self.families.get(classification, ())

    def family_names(self, classification: str) -> Sequence[str]:
        names = self.stated_families(classification)
        if not names:
            raise UserError(f"{self.source}: names no families; add a FAMILY column")
        if not any(names):
            raise UserError(f"{self.source}: no word has a family; fill that in, or change classification=")
        return names
