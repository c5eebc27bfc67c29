"""The parser's parents: the treebanks of other languages, from which it learns."""

from collections.abc import Sequence
from pathlib import Path

from torchcog.core.errors import UserError
from torchcog.data.registry import registry_files
from torchcog.downstream.embeddings.multilingual import LanguageData
from torchcog.downstream.embeddings.parallel import public_parallel
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.io.datasets import only_language, public_corpus, public_languages, read_corpus
from torchcog.tagging.models.parents import files_of_corpus

DEFAULT_PARENTS = ("en", "de", "fr", "es", "it", "pt", "sv")  # as in Ammar et al. (2016)


def read_parent_treebanks(given: Sequence[str], text: Corpus, lang: str | None) -> list[LanguageData]:
    """Read the `given` parents, each "default", a language of `ud`, a file or a folder.

    Any parent that is in the language `lang` of the text, or shares a file with the text, is left out.
    """
    names = dict.fromkeys(
        name for entry in given for name in (DEFAULT_PARENTS if entry == "default" else [entry])
    )
    public_names = {iso: f"ud/{code}" for iso, code in public_languages("ud").items()}
    text_iso = iso_code(lang or "")
    parents = []
    for name in names:
        if iso_code(name) == text_iso:
            continue
        source = name if Path(name).expanduser().is_file() else public_names.get(iso_code(name), name)
        corpus = public_corpus(source) if registry_files(source) else read_corpus(source)
        code = only_language(corpus)
        is_same_language = code and iso_code(code) == text_iso
        if not is_same_language and not files_of_corpus(corpus) & files_of_corpus(text):
            parents.append(LanguageData(code, corpus, public_parallel(code)))
    if not parents:
        raise UserError(
            f"parents={list(given)}: is the text's own language, whose trees are not used; name another"
        )
    return parents
