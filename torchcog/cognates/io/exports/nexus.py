"""Writing a binary character matrix as a NEXUS file for MrBayes or BEAST."""

import re
from collections.abc import Iterator

import numpy as np

from torchcog.cognates.analysis.trees.characters import Characters
from torchcog.cognates.io.exports.safe_names import ascii_labels

# Some readers take these for commands wherever they stand.
RESERVED_WORDS = ("all", "begin", "end", "endblock", "matrix", "remainder")
MAX_SITES_PER_TOKEN = 50_000  # MrBayes reads no longer run of characters without a space
_DATATYPES = {"mrbayes": "DATATYPE=RESTRICTION", "beast": 'DATATYPE=STANDARD SYMBOLS="01"'}


def taxon_labels(doculects: list[str]) -> list[str]:
    """Return a label for each doculect that suits MrBayes, which takes no quotes and only ASCII letters."""
    return ascii_labels(doculects, taken=RESERVED_WORDS)


def nexus_lines(characters: Characters, flavour: str) -> Iterator[str]:
    """Yield the text of a NEXUS file with a character for each cognate set and a charset for each concept.

    For the flavour "beast", each charset starts with an ascertainment column. That is 0 for the doculects in
    which the concept is attested, and ? for the others.
    """
    taxa = taxon_labels(characters.doculects)
    charsets = ascii_labels(characters.concepts, taken=RESERVED_WORDS)
    extra_columns = ["ascertainment"] if flavour == "beast" else []
    charset_sizes = np.diff(characters.starts) + len(extra_columns)
    charset_ends = charset_sizes.cumsum()

    yield "#NEXUS\n\n[The name behind each taxon label\n"
    for taxon, doculect in zip(taxa, characters.doculects, strict=True):
        yield f"  {taxon}: {_comment_text(doculect)}\n"
    yield "]\n\n[Each charset, its concept, and the cognate set in each of its columns\n"
    for charset, concept, span in zip(charsets, characters.concepts, characters.concept_spans(), strict=True):
        columns = extra_columns + characters.labels[span.start : span.stop]
        yield f"  {charset}: {_comment_text(concept)}: {_comment_text(', '.join(columns))}\n"

    yield f"]\n\nBEGIN DATA;\n  DIMENSIONS NTAX={len(taxa)} NCHAR={charset_ends[-1]};\n"
    yield f"  FORMAT {_DATATYPES[flavour]} MISSING=? GAP=-;\n  MATRIX\n"
    width = max(map(len, taxa))
    for taxon, row, is_attested in zip(taxa, characters.rows(), characters.attested, strict=True):
        if flavour == "beast":
            ascertainment = np.where(is_attested[characters.concept_ids], b"0", b"?")
            row = np.insert(row, characters.starts[:-1], ascertainment)
        tokens = np.split(row, range(MAX_SITES_PER_TOKEN, len(row), MAX_SITES_PER_TOKEN))
        yield f"  {taxon:{width}}  {b' '.join(token.tobytes() for token in tokens).decode()}\n"
    yield "  ;\nEND;\n"

    ranges = zip(charsets, charset_ends - charset_sizes + 1, charset_ends, strict=True)
    definitions = "".join(f"  CHARSET {charset} = {first}-{last};\n" for charset, first, last in ranges)
    yield f"\nBEGIN ASSUMPTIONS;\n{definitions}END;\n"
    if flavour == "mrbayes":
        # MrBayes skips the block above. Its likelihood must also know that no set is absent everywhere.
        yield f"\nBEGIN MRBAYES;\n{definitions}  lset coding=noabsencesites;\nEND;\n"


def _comment_text(text: str) -> str:
    """Replace brackets, which would end a NEXUS comment, and ; and =, on which simple readers act."""
    return re.sub(r"[\x00-\x1f]", " ", text).translate(str.maketrans("[];=", "(),:"))
