"""Character matrices for MrBayes and BEAST."""

import re
from collections.abc import Iterator

import numpy as np

from torchcog.cognates.analysis.trees.characters import Characters
from torchcog.cognates.io.labels import ascii_labels

FLAVOURS = ("mrbayes", "beast")
# Some readers take these for commands wherever they stand.
RESERVED = ("all", "begin", "end", "endblock", "matrix", "remainder")
SITES_PER_WORD = 50_000  # MrBayes reads no longer word
_FORMATS = {"mrbayes": "DATATYPE=RESTRICTION", "beast": 'DATATYPE=STANDARD SYMBOLS="01"'}


def taxon_labels(doculects: list[str]) -> list[str]:
    """MrBayes takes neither quotes nor letters beyond ASCII."""
    return ascii_labels(doculects, taken=RESERVED)


def nexus_lines(characters: Characters, flavour: str) -> Iterator[str]:
    """For BEAST, each concept starts with an ascertainment column, which is 0 wherever it is attested."""
    taxa, charsets = taxon_labels(characters.doculects), ascii_labels(characters.concepts, taken=RESERVED)
    sizes = np.diff(characters.starts) + (flavour == "beast")
    stops = sizes.cumsum()
    yield "#NEXUS\n\n[The name behind each taxon label\n"
    yield from (
        f"  {label}: {_commented(name)}\n" for label, name in zip(taxa, characters.doculects, strict=True)
    )
    yield "]\n\n[Each charset, its concept, and the cognate set in each of its columns\n"
    for label, name, span in zip(charsets, characters.concepts, characters.concept_spans(), strict=True):
        columns = ["ascertainment"] * (flavour == "beast") + characters.labels[span.start : span.stop]
        yield f"  {label}: {_commented(name)}: {_commented(', '.join(columns))}\n"
    yield f"]\n\nBEGIN DATA;\n  DIMENSIONS NTAX={len(taxa)} NCHAR={stops[-1]};\n"
    yield f"  FORMAT {_FORMATS[flavour]} MISSING=? GAP=-;\n  MATRIX\n"

    width = max(map(len, taxa))
    for label, row, attested in zip(taxa, characters.rows(), characters.attested, strict=True):
        if flavour == "beast":
            ascertainment = np.where(attested[characters.concept_ids], b"0", b"?")
            row = np.insert(row, characters.starts[:-1], ascertainment)
        words = (row[start : start + SITES_PER_WORD] for start in range(0, len(row), SITES_PER_WORD))
        yield f"  {label:{width}}  {b' '.join(word.tobytes() for word in words).decode()}\n"
    yield "  ;\nEND;\n"

    spans = zip(charsets, stops - sizes + 1, stops, strict=True)
    definitions = "".join(f"  CHARSET {label} = {first}-{last};\n" for label, first, last in spans)
    yield f"\nBEGIN ASSUMPTIONS;\n{definitions}END;\n"
    if flavour == "mrbayes":
        # It skips the block above. No set is absent from every doculect, and the likelihood must know that.
        yield f"\nBEGIN MRBAYES;\n{definitions}  lset coding=noabsencesites;\nEND;\n"


def _commented(text: str) -> str:
    """A bracket would end the comment, and readers that go line by line would act on a ; or an =."""
    return re.sub(r"[\x00-\x1f]", " ", text).translate(str.maketrans("[];=", "(),:"))
