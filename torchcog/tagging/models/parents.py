"""The parents of a tagger: the other languages, or tagged files, that it learns from."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from torch import Tensor

from torchcog.core.checkpoint import load_checkpoint
from torchcog.core.errors import UserError
from torchcog.data.registry import SHIPPED_WEIGHTS, Source, registry_files
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import family_of, same_language
from torchcog.tagging.io.datasets import only_language, public_corpus, read_corpus

SHIPPED_COUNTS = SHIPPED_WEIGHTS / "parents.safetensors"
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


def parent_name(given: str) -> str:
    """The code under which a language is shipped, such as fr for fra. Any other name stays as it is."""
    return next((lang for lang in shipped_counts() if same_language(lang, given)), given)


def check_parent(name: str) -> None:
    """Raise a `UserError` unless `name` is a shipped language, a name in the registry or an existing path."""
    if name not in shipped_counts() and not registry_files(name) and not Path(name).expanduser().exists():
        choices = ", ".join(sorted(shipped_counts()))
        raise UserError(f"{name}: no such parent; give a tagged file, ud/LANG, default, all, or {choices}")


def files_of_corpus(corpus: Corpus) -> frozenset[Path]:
    """The real paths of the files that a corpus was read from."""
    return frozenset(path.resolve() for path in corpus.files)


def expand_parents(given: Sequence[str]) -> list[str]:
    """The names of the parents in a setting, once each. Here "default" and "all" are all shipped ones."""
    names: list[str] = []
    for name in given:
        names += sorted(shipped_counts()) if name in ("default", "all") else [parent_name(name)]
    return list(dict.fromkeys(names))


def parent_corpus(name: str) -> Corpus:
    """The tagged text of a shipped language, a name in the registry, a file or a folder."""
    check_parent(name)
    if registry_files(name):
        return public_corpus(name)
    return shipped_corpus(name) if name in shipped_counts() else read_corpus(name)


def language_of_parent(name: str) -> str:
    """The code of a parent's language, or its name if that is not known."""
    if name in shipped_counts():
        return name
    return only_language(parent_corpus(name)) or name


def usable_parents(given: Sequence[str], corpus: Corpus, lang: str | None, unseen: str) -> list[str]:
    """The `given` parents that are not of the language `lang` and share no file with `corpus`.

    If `unseen` is "family", those of its family are left out too. Raises a `UserError` if none is left, or if
    one has no tags.
    """
    family = family_of(lang) if lang and unseen == "family" else None
    if unseen == "family" and not family:
        raise UserError(
            f"unseen=family: the family of lang={lang or ''} is not known; list the parents instead"
        )

    def is_left_out(name: str) -> bool:
        other = language_of_parent(name)
        if same_language(other, lang) or (family and family_of(other) == family):
            return True
        return bool(files_of_corpus(parent_corpus(name)) & files_of_corpus(corpus))

    names = [name for name in expand_parents(given) if not is_left_out(name)]
    if not names:
        raise UserError(
            f"parents=[{','.join(given)}]: is the text's own language, whose tags are not used; name another"
        )
    for name in names:
        parent_corpus(name).gold()
    return names


@cache
def shipped_corpus(lang: str) -> Corpus:
    """The UD files of a language that are under free licences, read only once."""
    return Corpus.join([read_corpus(source.name) for source in free_sources()[lang]])
