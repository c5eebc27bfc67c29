"""Writing a tree, and the matrices from which other programs infer one. All three label the taxa alike."""

import re
from typing import TextIO

import numpy as np

from torchcog.cognates.analysis.trees.characters import Characters
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.io.exports.safe_names import ascii_labels
from torchcog.cognates.io.formats import Writing

# Some readers take these for commands wherever they stand.
RESERVED_WORDS = ("all", "begin", "end", "endblock", "matrix", "remainder")
MAX_SITES_PER_TOKEN = 50_000  # MrBayes reads no longer run of characters without a space
STRICT_NAME_LENGTH = 10  # in PHYLIP
_DATATYPES = {"mrbayes": "DATATYPE=RESTRICTION", "beast": 'DATATYPE=STANDARD SYMBOLS="01"'}


def write_nexus(sets: CognateSets, file: TextIO, writing: Writing) -> None:
    """Write a NEXUS file with a binary character for each cognate set and a charset for each concept.

    For the flavour "beast", each charset starts with an ascertainment column. That is 0 for the doculects in
    which the concept is attested, and ? for the others.
    """
    characters = Characters(sets)
    taxa = _taxon_labels(characters.doculects)
    charsets = ascii_labels(characters.concepts, taken=RESERVED_WORDS)
    extra_columns = ["ascertainment"] if writing.flavour == "beast" else []
    charset_sizes = np.diff(characters.starts) + len(extra_columns)
    charset_ends = charset_sizes.cumsum()

    file.write("#NEXUS\n\n[The name behind each taxon label\n")
    for taxon, doculect in zip(taxa, characters.doculects, strict=True):
        file.write(f"  {taxon}: {_comment_text(doculect)}\n")
    file.write("]\n\n[Each charset, its concept, and the cognate set in each of its columns\n")
    for charset, concept, span in zip(charsets, characters.concepts, characters.concept_spans(), strict=True):
        columns = extra_columns + characters.labels[span.start : span.stop]
        file.write(f"  {charset}: {_comment_text(concept)}: {_comment_text(', '.join(columns))}\n")

    file.write(f"]\n\nBEGIN DATA;\n  DIMENSIONS NTAX={len(taxa)} NCHAR={charset_ends[-1]};\n")
    file.write(f"  FORMAT {_DATATYPES[writing.flavour]} MISSING=? GAP=-;\n  MATRIX\n")
    width = max(map(len, taxa))
    for taxon, row, is_attested in zip(taxa, characters.rows(), characters.attested, strict=True):
        if writing.flavour == "beast":
            ascertainment = np.where(is_attested[characters.concept_ids], b"0", b"?")
            row = np.insert(row, characters.starts[:-1], ascertainment)
        tokens = np.split(row, range(MAX_SITES_PER_TOKEN, len(row), MAX_SITES_PER_TOKEN))
        file.write(f"  {taxon:{width}}  {b' '.join(token.tobytes() for token in tokens).decode()}\n")
    file.write("  ;\nEND;\n")

    ranges = zip(charsets, charset_ends - charset_sizes + 1, charset_ends, strict=True)
    definitions = "".join(f"  CHARSET {charset} = {first}-{last};\n" for charset, first, last in ranges)
    file.write(f"\nBEGIN ASSUMPTIONS;\n{definitions}END;\n")
    if writing.flavour == "mrbayes":
        # MrBayes skips the block above. Its likelihood must also know that no set is absent everywhere.
        file.write(f"\nBEGIN MRBAYES;\n{definitions}  lset coding=noabsencesites;\nEND;\n")


def write_phylip(sets: CognateSets, file: TextIO, writing: Writing) -> None:
    """Write the square matrix of distances between the doculects in PHYLIP's format.

    The flavour "strict" cuts names to the ten characters that PHYLIP's programs read. Most others take any
    length, which "relaxed" allows.
    """
    names, distances = sets.distances()
    labels = ascii_labels(names, STRICT_NAME_LENGTH) if writing.flavour == "strict" else _taxon_labels(names)
    width = max(STRICT_NAME_LENGTH, *map(len, labels))
    # Looking up the text of each distance, from 0 to 1, is much faster than formatting it.
    texts = np.array([f" {step / 10_000:.4f}" for step in range(10_001)], np.bytes_)
    file.write(f"{len(labels):5}\n")
    for label, row in zip(labels, distances, strict=True):
        steps = np.rint(10_000 * row).astype(int)
        file.write(f"{label:{width}}{texts[steps].tobytes().decode()}\n")


def write_newick(sets: CognateSets, file: TextIO, writing: Writing) -> None:
    """Write the tree of the doculects, under their names or else under the labels that NEXUS gives them."""
    tree = sets.tree(writing.tree)
    doculects = sets.wordlist.doculect_names
    label_of = dict(zip(doculects, _taxon_labels(doculects), strict=True))
    labels = None if writing.flavour == "names" else [label_of[name] for name in tree.names]
    file.write(tree.newick(labels) + "\n")


def _taxon_labels(doculects: list[str]) -> list[str]:
    """Return a label for each doculect that suits MrBayes, which takes no quotes and only ASCII letters."""
    return ascii_labels(doculects, taken=RESERVED_WORDS)


def _comment_text(text: str) -> str:
    """Replace brackets, which would end a NEXUS comment, and ; and =, on which simple readers act."""
    return re.sub(r"[\x00-\x1f]", " ", text).translate(str.maketrans("[];=", "(),:"))
