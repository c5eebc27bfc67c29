"""Turning a table's column SOURCE into CLDF's references, and writing the bibliography that they cite."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from torchcog.cognates.io.cldf.terms import VALID_ID
from torchcog.cognates.io.exports.safe_names import ascii_labels
from torchcog.core.errors import UserError
from torchcog.core.progress import first_few, log
from torchcog.core.text import SAVE_AS_UNICODE, read_lines

if TYPE_CHECKING:
    import pycldf

# BibTeX counts even escaped braces, so those are spelled out.
_TEX_NAMES = {"\\": "backslash", "{": "braceleft", "}": "braceright", "~": "asciitilde", "^": "asciicircum"}
_TEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_"} | {sign: f"\\text{name}{{}}" for sign, name in _TEX_NAMES.items()}
)
_REFERENCE = re.compile(r"([^\[\]]+?)\s*(\[[^\[\]]*\])?")  # key[pages]


def write_sources(schema: "pycldf.Wordlist", cells: Sequence[str], bibliographies: list[Path]) -> list[str]:
    """Write sources.bib into the folder of `schema`, and return the cells as references to its entries.

    A cell names any number of sources, separated by `;`. Their entries come from the first of the
    BibTeX files `bibliographies` that has them. A source that is in none gets an entry with just its text.
    """
    from pycldf import Source

    for bibliography in bibliographies:
        bibtex = "\n".join(read_lines(bibliography, cure=SAVE_AS_UNICODE))
        try:
            schema.add_sources(bibtex)
        except Exception as error:  # the parser has errors of many kinds
            raise UserError(f"{bibliography}: not BibTeX ({error}); mend it") from error
    citations = {cell: [_key_and_pages(text) for text in cell.split(";") if text.strip()] for cell in cells}
    cited_keys = dict.fromkeys(key for cited in citations.values() for key, _ in cited)
    unknown = [key for key in cited_keys if key not in schema.sources]
    new_keys = ascii_labels(unknown, taken=schema.sources.keys(), allowed=VALID_ID)
    key_of = dict(zip(unknown, new_keys, strict=True))
    for text, key in key_of.items():
        schema.add_sources(Source("misc", key, note=text.translate(_TEX_ESCAPES)))
    if unknown:
        examples = first_few(unknown, 3)
        log.info(f"sources.bib has only the name of {examples}; sources=FILE.bib gives full entries")
    if schema.sources:
        schema.properties["dc:source"] = "sources.bib"
        schema.write_sources()
    references = {}
    for cell, cited in citations.items():
        references[cell] = ";".join(key_of.get(key, key) + pages for key, pages in cited)
    return [references[cell] for cell in cells]


def _key_and_pages(reference: str) -> tuple[str, str]:
    """Split `Smith2000[12]` into `Smith2000` and `[12]`."""
    match = _REFERENCE.fullmatch(reference.strip())
    return (match[1], match[2] or "") if match else (reference.strip(), "")
