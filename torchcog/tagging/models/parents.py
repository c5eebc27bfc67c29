"""What all taggers need to know of parents: the other languages, or tagged files, that they learn from."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from torch import Tensor

from torchcog.core.checkpoint import load_checkpoint
from torchcog.core.errors import UserError
from torchcog.data.registry import DATA_FOLDER, Source, registry_files
from torchcog.tagging.data.corpus import Corpus

SHIPPED_COUNTS = DATA_FOLDER / "weights" / "parents.safetensors"
FREE_LICENCE = re.compile(r"CC0|CC BY(-SA)? \d")


@cache
def shipped_counts() -> dict[str, Tensor]:
    """The counts of tag bigrams [tag + 1, next tag + 1] of each shipped parent, by its language code."""
    return load_checkpoint(SHIPPED_COUNTS)[0]


def free_sources() -> dict[str, list[Source]]:
    """The UD files of each language whose licences allow weights that are fitted on them to be shipped."""
    files: dict[str, list[Source]] = defaultdict(list)
    for source in registry_files("ud"):
        if FREE_LICENCE.match(source.licence):
            files[source.name.split("/")[1]].append(source)
    return files


def source_credits(langs: list[str]) -> dict[str, str]:
    """The authors and licence of each free file of these languages, for the header of a shipped file."""
    files = free_sources()
    return {source.name: f"{source.credit}; {source.licence}" for lang in langs for source in files[lang]}


def check_parent(name: str) -> None:
    """Raise a `UserError` unless `name` is a shipped language, a name in the registry or an existing path."""
    if name not in shipped_counts() and not registry_files(name) and not Path(name).expanduser().exists():
        choices = ", ".join(sorted(shipped_counts()))
        raise UserError(f"{name}: no such parent; give a tagged file, ud/LANG, default, all, or {choices}")


def files_of_corpus(corpus: Corpus) -> frozenset[Path]:
    """The real paths of the files that a corpus was read from."""
    return frozenset(document.path.resolve() for document in corpus.documents)
