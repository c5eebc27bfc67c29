"""Writing a square distance matrix in PHYLIP's format."""

from collections.abc import Iterator

import numpy as np

from torchcog.cognates.io.exports.nexus import taxon_labels
from torchcog.cognates.io.exports.safe_names import ascii_labels

STRICT_NAME_LENGTH = 10


def phylip_lines(doculects: list[str], distances: np.ndarray, flavour: str) -> Iterator[str]:
    """Yield the lines of the file for `distances` [doculect, doculect], which lie between 0 and 1.

    The flavour "strict" cuts names to the ten characters that PHYLIP's programs read. Most others take any
    length, which "relaxed" allows.
    """
    labels = ascii_labels(doculects, STRICT_NAME_LENGTH) if flavour == "strict" else taxon_labels(doculects)
    width = max(STRICT_NAME_LENGTH, *map(len, labels))
    # Looking up each distance's text is much faster than formatting it.
    texts = np.array([f" {step / 10_000:.4f}" for step in range(10_001)], np.bytes_)
    yield f"{len(labels):5}\n"
    for label, row in zip(labels, distances, strict=True):
        steps = np.rint(10_000 * row).astype(int)
        yield f"{label:{width}}{texts[steps].tobytes().decode()}\n"
