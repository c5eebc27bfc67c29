"""The treebanks that the parser learns from."""

from collections.abc import Sequence
from pathlib import Path

from torchcog.core.errors import UserError
from torchcog.data.registry import members_of
from torchcog.downstream.embeddings.parallel import public_parallel
from torchcog.downstream.embeddings.spaces import Language
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.io.datasets import only_language, public_corpus, public_languages, read_corpus
from torchcog.tagging.models.parents import files_of_corpus

DEFAULT = ("en", "de", "fr", "es", "it", "pt", "sv")  # as in Ammar et al. (2016)


def read_parents(given: Sequence[str], text: Corpus, lang: str | None) -> list[Language]:
    """Languages of `ud`, and files or folders. The text's own language and its own files are left out."""
    names = dict.fromkeys(x for name in given for x in (DEFAULT if name == "default" else [name]))
    public = {iso: f"ud/{code}" for iso, code in public_languages("ud").items()}
    own, parents = iso_code(lang or ""), []
    for name in names:
        if iso_code(name) == own:
            continue
        name = name if Path(name).expanduser().is_file() else public.get(iso_code(name), name)
        corpus = public_corpus(name) if members_of(name) else read_corpus(name)
        code = only_language(corpus)
        if not (code and iso_code(code) == own) and not files_of_corpus(corpus) & files_of_corpus(text):
            parents.append(Language(code, corpus, public_parallel(code)))
    if not parents:
        raise UserError(
            f"parents={list(given)}: is the text's own language, whose trees are not used; name another"
        )
    return parents
