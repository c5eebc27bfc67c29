"""UDPipe (Straka and Straková 2017) trained on a language's own tags, as an upper bound."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAG_NUMBERS, TAGS, UNTAGGED

# The tagger alone, on UPOS alone. Without held-out data UDPipe would make all of its 20 passes.
TAGGER_OPTIONS = (
    "iterations=5;use_lemma=0;provide_lemma=0;use_xpostag=0;provide_xpostag=0;use_feats=0;provide_feats=0"
)


def udpipe_tags(training: Corpus, text: Corpus) -> np.ndarray:
    """Train on the fully tagged sentences of `training`, and return `[token]` indices in `TAGS` for `text`.

    Raises `ModuleNotFoundError` without the package ufal.udpipe.
    """
    udpipe = import_module("ufal.udpipe")
    examples = udpipe.Sentences()
    for words, tags in zip(training, np.split(training.gold(), training.starts[1:-1]), strict=True):
        if UNTAGGED not in tags:
            examples.push_back(_sentence(udpipe, words, [TAGS[tag] for tag in tags]))
    error = udpipe.ProcessingError()
    trained = udpipe.Trainer.train(
        "morphodita_parsito", examples, udpipe.Sentences(), "none", TAGGER_OPTIONS, "none", error
    )
    if error.occurred():
        raise RuntimeError(f"UDPipe: {error.message}")
    with TemporaryDirectory() as folder:  # it loads only from a file
        Path(folder, "model").write_bytes(trained)
        model = udpipe.Model.load(str(Path(folder, "model")))
    given_tags = []
    for words in text:
        sentence = _sentence(udpipe, words, [""] * len(words))
        model.tag(sentence, model.DEFAULT)
        given_tags += [TAG_NUMBERS[sentence.words[i].upostag] for i in range(1, len(words) + 1)]
    return np.array(given_tags)


def _sentence(udpipe: Any, words: list[str], tags: list[str]) -> Any:
    """These words and tags as a `Sentence` of the module `udpipe`, in which the first word has index 1."""
    sentence = udpipe.Sentence()
    for word, tag in zip(words, tags, strict=True):
        sentence.addWord(word).upostag = tag
    return sentence
