"""Which parents new networks may learn from, and their tagged texts."""

from collections.abc import Sequence
from functools import cache

from torchcog.core.errors import UserError
from torchcog.data.registry import registry_files
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import family_of, iso_code
from torchcog.tagging.io.datasets import only_language, public_corpus, read_corpus
from torchcog.tagging.models.parents import check_parent, files_of_corpus, free_sources, shipped_counts


def expand_parents(given: Sequence[str]) -> list[str]:
    """The parents in a setting, once each: shipped languages by their codes, and any other as given."""
    shipped = {iso_code(lang): lang for lang in sorted(shipped_counts())}
    names: list[str] = []
    for name in given:
        names += shipped.values() if name in ("default", "all") else [shipped.get(iso_code(name), name)]
    return list(dict.fromkeys(names))


def parent_corpus(name: str) -> Corpus:
    """The text of a parent. That of a shipped language is its UD files under free licences."""
    check_parent(name)
    return _public_corpus(name) if name in shipped_counts() or registry_files(name) else read_corpus(name)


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
        if (lang and iso_code(other) == iso_code(lang)) or (family and family_of(other) == family):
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
def _public_corpus(name: str) -> Corpus:
    if registry_files(name):
        return public_corpus(name)
    return Corpus.join([read_corpus(source.name) for source in free_sources()[name]])
