"""Square distance matrices in PHYLIP's form."""

from collections.abc import Iterator

import numpy as np

from torchcog.cognates.io.labels import ascii_labels
from torchcog.cognates.io.nexus import taxon_labels

FLAVOURS = ("relaxed", "strict")
STRICT_NAME_LENGTH = 10


def phylip_lines(doculects: list[str], distances: np.ndarray, flavour: str) -> Iterator[str]:
    """Most programs take names of any length; PHYLIP's own take exactly ten characters."""
    labels = ascii_labels(doculects, STRICT_NAME_LENGTH) if flavour == "strict" else taxon_labels(doculects)
    width = max(STRICT_NAME_LENGTH, *map(len, labels))
    figures = np.array([f" {step / 10_000:.4f}" for step in range(10_001)], np.bytes_)
    yield f"{len(labels):5}\n"
    for label, row in zip(labels, distances, strict=True):
        yield f"{label:{width}}{figures[np.rint(10_000 * row).astype(int)].tobytes().decode()}\n"
