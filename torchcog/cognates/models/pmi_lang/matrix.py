"""A published table of scores for pairs of ASJP sounds."""

import math
from pathlib import Path

import torch
from torch import Tensor

from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.io.delimited import DELIMITERS, split_rows
from torchcog.core.errors import UserError
from torchcog.core.progress import log, some_of
from torchcog.core.text import SAVE_AS_UNICODE, read_lines
from torchcog.data.registry import locate

MISSING = ("", "na", "n/a", "nan")
ROUNDING = 0.011  # the two halves of a table printed with two decimals may differ by this much


def read_matrix(name: str | Path) -> Tensor:
    """[sound, sound] in the order of `ALPHABET`; NaN for a pair that neither half of the table scores."""
    path, *others = locate(name)
    if others:
        raise UserError(f"matrix={name}: is several files; name one table of scores")
    table = _scores_as_typed(path)
    for x, y in ((table - table.T).abs() > ROUNDING).nonzero().tolist():
        pair = f"'{ALPHABET[x]}' with '{ALPHABET[y]}'"
        raise UserError(f"{path}: {pair} has two scores; give a symmetric table")
    table = torch.stack([table, table.T]).nanmean(0)
    if unscored := [f"{ALPHABET[x]}:{ALPHABET[y]}" for x, y in table.isnan().triu().nonzero().tolist()]:
        listed = some_of(unscored, 5)
        log.warning(f"{path}: {len(unscored)} pair(s) without a score get 1 if equal, else -1: {listed}")
    return table


def _scores_as_typed(path: Path) -> Tensor:
    """The header may lack its corner cell, and the rows their labels."""
    (header_row, header), *rows = _rows_from_header(path)
    has_corner = header[0] not in set(ALPHABET)
    labels = _sounds(header[has_corner:], f"{path}, row {header_row}")
    is_labelled = has_corner or any(len(cells) > len(labels) for _, cells in rows)
    table, awaited = torch.full((len(ALPHABET), len(ALPHABET)), math.nan), list(labels)
    for row, cells in rows:
        place, x = f"{path}, row {row}", cells[0] if is_labelled or not awaited else awaited[0]
        if x not in awaited:
            raise UserError(
                f"{place}: '{x}' is repeated or is no sound of the header; mend or remove the row"
            )
        if len(cells) - is_labelled > len(labels):
            raise UserError(f"{place}: has more scores than the header has sounds; remove the extra cells")
        awaited.remove(x)
        for cell, y in zip(cells[is_labelled:], labels, strict=False):
            table[ALPHABET.index(x), ALPHABET.index(y)] = _score(cell, place)
    if awaited:
        raise UserError(f"{path}: no row for '{awaited[0]}'; give a row for each sound of the header")
    return table


def _rows_from_header(path: Path) -> list[tuple[int, list[str]]]:
    """The header is the first row that is mostly sounds. Lines above it, such as a title, are skipped."""
    lines = read_lines(path, cure=SAVE_AS_UNICODE)
    for delimiter in DELIMITERS:
        rows = [(row, [cell.strip() for cell in cells]) for row, cells in split_rows(lines, delimiter)]
        for index, (_, cells) in enumerate(rows):
            sounds = [cell for cell in cells if len(cell) == 1 and not cell.isdigit()]
            if len(sounds) >= max(2, len(list(filter(None, cells))) / 2):
                return [(row, _without_trailing_blanks(cells)) for row, cells in rows[index:]]
    raise UserError(f"{path}: no row of sounds; give a square table with ASJP symbols above its columns")


def _without_trailing_blanks(cells: list[str]) -> list[str]:
    return cells[: max(index for index, cell in enumerate(cells) if cell) + 1]


def _sounds(labels: list[str], place: str) -> list[str]:
    for index, label in enumerate(labels):
        if label not in set(ALPHABET) or label in labels[:index]:
            problem = "is there twice" if label in set(ALPHABET) else "is not one of ASJP's 41 sounds"
            raise UserError(f"{place}: '{label}' {problem}; rename its row and column, or remove them")
    return labels


def _score(cell: str, place: str) -> float:
    """Spreadsheets write decimal commas, and typesetters real minus signs."""
    if cell.lower() in MISSING:
        return math.nan
    try:
        score = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        score = math.inf
    if not abs(score) < 1e6:
        raise UserError(f"{place}: '{cell}' is not a finite score; mend the cell")
    return score
