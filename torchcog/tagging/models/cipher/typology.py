"""The similarity of languages in WALS (Dryer and Haspelmath), as in Cardenas et al. (2019, section 3.3)."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import normalize

from torchcog.core.checkpoint import load_checkpoint
from torchcog.core.errors import UserError
from torchcog.core.numbering import number
from torchcog.data.registry import SHIPPED_WEIGHTS
from torchcog.tagging.data.languages import iso_code

SHIPPED_VECTORS = SHIPPED_WEIGHTS / "typology.safetensors"
# The paper does not list its 102 features. These areas have as many.
AREAS = ("Word Order", "Simple Clauses", "Nominal Syntax", "Morphology")
DIMENSIONS = 50
MIN_FEATURES = 5  # with a value, for a language to get a vector


def fit_wals_vectors(lines: Iterable[str]) -> tuple[list[str], Tensor]:
    """The ISO codes of languages and their vectors [language, dimension], from a TSV table of WALS values.

    The vectors are the principal components of the one-hot features, with the mean for a missing value.
    """
    varieties: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for row in csv.DictReader(lines, delimiter="\t"):
        if row["area"] in AREAS and len(row["iso_code"]) == 3:
            varieties[row["iso_code"], row["wals_code"]][row["feature"]] = row["value"]
    by_size = sorted(varieties.items(), key=lambda item: len(item[1]))  # the best described variety wins
    languages = {code: values for (code, _), values in by_size if len(values) >= MIN_FEATURES}

    columns, _ = number([item for values in languages.values() for item in values.items()])
    rows = languages.values()
    one_hot = torch.tensor([[row.get(feature) == value for feature, value in columns] for row in rows])
    is_known = torch.tensor([[feature in row for feature, _ in columns] for row in rows])
    centred = (one_hot.double() - one_hot.sum(0) / is_known.sum(0)) * is_known
    return list(languages), centred @ torch.linalg.svd(centred, full_matrices=False).Vh[:DIMENSIONS].T


@cache
def _vectors() -> dict[str, Tensor]:
    """The shipped vector of each language, of length 1, by its ISO 639-3 code."""
    tensors, header = load_checkpoint(SHIPPED_VECTORS)
    return dict(zip(header["languages"], normalize(tensors["vectors"].float()), strict=True))


def is_in_wals(lang: str | None) -> bool:
    """Whether there is a vector for the language with this code."""
    return lang is not None and iso_code(lang) in _vectors()


def wals_similarity(lang: str | None, other: str | None) -> float:
    """The cosine of two languages' vectors. Raises a `UserError` if either has none."""
    for code in (lang, other):
        if not is_in_wals(code):
            raise UserError(
                f"lang={code or ''}: parent=wals needs a language that WALS describes; give its ISO "
                "639-3 code"
            )
    return float(_vectors()[iso_code(str(lang))] @ _vectors()[iso_code(str(other))])
