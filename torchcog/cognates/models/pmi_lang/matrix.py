"""Reading a published table of scores for pairs of ASJP sounds."""

import math
from pathlib import Path

import torch
from torch import Tensor

from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.io.files.delimited import DELIMITERS, split_rows
from torchcog.core.errors import UserError
from torchcog.core.progress import first_few, log
from torchcog.core.text import SAVE_AS_UNICODE, read_lines
from torchcog.data.registry import locate

MISSING = ("", "na", "n/a", "nan")
ROUNDING = 0.011  # the two halves of a table printed with two decimals may differ by this much


def read_matrix(name: str | Path) -> Tensor:
    """Read the table at this path or registry name. It may be square, or either of its triangles.

    Returns:
        [sound, sound] Symmetric scores in the order of `ALPHABET`, with NaN for a pair that has none.
    """
    path, *others = locate(name)
    if others:
        raise UserError(f"matrix={name}: is several files; name one table of scores")
    table = _scores_as_typed(path)
    if conflicts := ((table - table.T).abs() > ROUNDING).nonzero().tolist():
        x, y = (ALPHABET[sound] for sound in conflicts[0])
        raise UserError(f"{path}: '{x}' with '{y}' has two scores; give a symmetric table")
    table = torch.stack([table, table.T]).nanmean(0)
    if unscored := [f"{ALPHABET[x]}:{ALPHABET[y]}" for x, y in table.isnan().triu().nonzero().tolist()]:
        listed = first_few(unscored, 5)
        log.warning(f"{path}: {len(unscored)} pair(s) without a score get 1 if equal, else -1: {listed}")
    return table


def _scores_as_typed(path: Path) -> Tensor:
    """Read the scores [sound, sound] as they stand, with NaN for empty cells.

    The header may lack its corner cell. Rows without labels are taken to be in the order of the header.
    """
    (header_row, header), *rows = _rows_from_header(path)
    has_corner = header[0] not in set(ALPHABET)
    sounds = header[1:] if has_corner else header
    _check_header(sounds, f"{path}, row {header_row}")
    is_labelled = has_corner or any(len(cells) > len(sounds) for _, cells in rows)
    table = torch.full((len(ALPHABET), len(ALPHABET)), math.nan)
    unread = list(sounds)
    for row, cells in rows:
        place = f"{path}, row {row}"
        label, *scores = cells if is_labelled or not unread else [unread[0], *cells]
        if label not in unread:
            advice = "mend or remove the row"
            raise UserError(f"{place}: '{label}' is repeated or is no sound of the header; {advice}")
        if len(scores) > len(sounds):
            raise UserError(f"{place}: has more scores than the header has sounds; remove the extra cells")
        unread.remove(label)
        for cell, sound in zip(scores, sounds, strict=False):
            table[ALPHABET.index(label), ALPHABET.index(sound)] = _parse_score(cell, place)
    if unread:
        raise UserError(f"{path}: no row for '{unread[0]}'; give a row for each sound of the header")
    return table


def _rows_from_header(path: Path) -> list[tuple[int, list[str]]]:
    """Return the number and the cells of each row, starting at the header.

    The header is the first row that is mostly sounds. Lines above it, such as a title, are skipped.
    """
    lines = read_lines(path, cure=SAVE_AS_UNICODE)
    for delimiter in DELIMITERS:
        rows = [(row, [cell.strip() for cell in cells]) for row, cells in split_rows(lines, delimiter)]
        for index, (_, cells) in enumerate(rows):
            n_sounds = sum(len(cell) == 1 and not cell.isdigit() for cell in cells)
            if n_sounds >= max(2, sum(map(bool, cells)) / 2):
                return [(row, _without_trailing_blanks(cells)) for row, cells in rows[index:]]
    raise UserError(f"{path}: no row of sounds; give a square table with ASJP symbols above its columns")


def _without_trailing_blanks(cells: list[str]) -> list[str]:
    return cells[: max(index for index, cell in enumerate(cells) if cell) + 1]


def _check_header(labels: list[str], place: str) -> None:
    """Raise a `UserError` that begins with `place` unless the labels are distinct ASJP sounds."""
    for index, label in enumerate(labels):
        if label not in set(ALPHABET) or label in labels[:index]:
            problem = "is there twice" if label in set(ALPHABET) else "is not one of ASJP's 41 sounds"
            raise UserError(f"{place}: '{label}' {problem}; rename its row and column, or remove them")


def _parse_score(cell: str, place: str) -> float:
    """Read a number, which may have a decimal comma or a typeset minus sign. A missing one is NaN."""
    if cell.lower() in MISSING:
        return math.nan
    try:
        score = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        score = math.inf
    if not abs(score) < 1e6:
        raise UserError(f"{place}: '{cell}' is not a finite score; mend the cell")
    return score
