"""Guarding the cells of a .csv file that a spreadsheet would take for formulas, such as the suffix -ka.

A space before such a cell keeps it text, and survives when the spreadsheet saves the file again. The usual
apostrophe would do that too, but it is a letter in many spellings.
"""

import re
from collections.abc import Sequence

from torchcog.cognates.data.wordlist import Table

# A cell that already starts with spaces gets one more, so that removing one always restores it.
_FORMULA = re.compile(r" *(?:[=@+]|-(?!\d+(?:\.\d+)?$))")


def guard_formulas(table: Table) -> Table:
    """Return the table with a space before each cell that would be a formula."""

    def guarded(cells: Sequence[str]) -> list[str]:
        return [" " + cell if _FORMULA.match(cell) else cell for cell in cells]

    return Table(guarded(table.titles), list(map(guarded, table.columns)))


def unguard_formulas(table: Table) -> Table:
    """Return the table without the spaces that `guard_formulas` adds."""

    def unguarded(cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(cell[1:] if cell[:1] == " " and _FORMULA.match(cell) else cell for cell in cells)

    return Table(list(unguarded(table.titles)), list(map(unguarded, table.columns)))
