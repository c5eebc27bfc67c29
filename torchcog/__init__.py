"""Cognate sets and part-of-speech tags for languages without annotated data.

Names are imported on first use, so that the command line answers before PyTorch has loaded.
"""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "cognates.clustering": ["cluster"],
    "cognates.datasets": ["read_pairs", "read_wordlist"],
    "cognates.graph": ["cognate_graph"],
    "cognates.metrics": ["b_cubed"],
    "cognates.models": [
        *("Adaptive", "ALINE", "LDN", "SCA", "LexStat", "load_model"),
        *("BatchPHMM", "BatchPMI", "OnlinePHMM", "OnlinePMI", "PMILang"),
    ],
    "cognates.pairs": ["WordPairs", "probable_cognates"],
    "cognates.sets": ["CognateSets", "read_cognates"],
    "cognates.sounds.asjp": ["ALPHABET"],
    "cognates.sounds.encoding": ["encode_words"],
    "cognates.wordlist": ["WordList"],
    "core.errors": ["UserError"],
    "downstream.names.model": ["NameTagger"],
    "downstream.names.named_text": ["NamedText"],
    "downstream.names.reading": ["read_names"],
    "downstream.parsing.model": ["Parser"],
    "downstream.parsing.parsed_text": ["ParsedText"],
    "downstream.parsing.treebank": ["read_treebank"],
    "report.export": ["export"],
    "tagging.corpus": ["Corpus"],
    "tagging.datasets": ["read_corpus"],
    "tagging.models": ["Cipher", "CipherAvg", "Clusters", "Transfer", "load_tagger", "tag"],
    "tagging.tagged": ["TaggedText"],
    "tagging.tags": ["TAGS"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = ["dp"]
__all__ += _MODULE_OF


def __getattr__(name: str) -> Any:
    if name == "dp":
        return import_module("torchcog.dp")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'torchcog' has no attribute '{name}'")
    return getattr(import_module(f"torchcog.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
