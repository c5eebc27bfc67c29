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
    """[token of the text]: its tag. Needs the package ufal.udpipe."""
    udpipe = import_module("ufal.udpipe")
    examples, tags = udpipe.Sentences(), iter(training.gold().tolist())
    for words in training:
        own = [next(tags) for _ in words]
        if UNTAGGED not in own:
            examples.push_back(_sentence(udpipe, words, [TAGS[tag] for tag in own]))
    error = udpipe.ProcessingError()
    trained = udpipe.Trainer.train(
        "morphodita_parsito", examples, udpipe.Sentences(), "none", TAGGER_OPTIONS, "none", error
    )
    if error.occurred():
        raise RuntimeError(f"UDPipe: {error.message}")
    with TemporaryDirectory() as folder:  # it loads only from a file
        Path(folder, "model").write_bytes(trained)
        model = udpipe.Model.load(str(Path(folder, "model")))
    found = []
    for words in text:
        sentence = _sentence(udpipe, words, [""] * len(words))
        model.tag(sentence, model.DEFAULT)
        found += [TAG_NUMBERS[sentence.words[index].upostag] for index in range(1, len(words) + 1)]
    return np.array(found)


def _sentence(udpipe: Any, words: list[str], tags: list[str]) -> Any:
    sentence = udpipe.Sentence()
    for word, tag in zip(words, tags, strict=True):
        sentence.addWord(word).upostag = tag
    return sentence
