"""The trees that came with a text in CoNLL-U."""

import sys
from collections.abc import Iterator

import numpy as np

from torchcog.core.errors import UserError
from torchcog.downstream.memory import once_per_corpus
from torchcog.downstream.parsing.parsed_text import NO_HEAD, ParsedText
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.conllu import DEPREL, HEAD, ID
from torchcog.tagging.io.datasets import Text, as_corpus
from torchcog.tagging.io.document import Document


def read_treebank(text: Text) -> ParsedText:
    """Words whose HEAD is _ are neither learned from nor scored."""
    corpus = as_corpus(text)
    if not has_trees(corpus):
        raise UserError(f"{corpus.source}: has no trees; give CoNLL-U with HEAD and DEPREL")
    return ParsedText(corpus, corpus.tags, *_trees(corpus))


def has_trees(corpus: Corpus) -> bool:
    formats = {document.format for document in corpus.documents}
    return formats == {"conllu"} and bool((_trees(corpus)[0] != NO_HEAD).any())


@once_per_corpus
def _trees(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    heads, relations = zip(*(arc for document in corpus.documents for arc in _arcs(document)), strict=True)
    return np.array(heads, np.int32), np.array(relations, object)


def _arcs(document: Document) -> Iterator[tuple[int, str]]:
    for sentence in document.sentences():
        numbers = {fields[ID]: number for number, fields in enumerate(sentence.cells, 1)} | {
            "0": 0,
            "_": NO_HEAD,
        }
        for row, fields in zip(sentence.rows, sentence.cells, strict=True):
            head = fields[HEAD].strip()
            if head not in numbers or head == fields[ID]:
                raise UserError(
                    f"{document.path}, line {sentence.line_number + row}: "
                    f"HEAD '{head}' is not another word of the sentence; mend it, or write _"
                )
            yield numbers[head], sys.intern(fields[DEPREL].partition(":")[0].strip().lower() or "_")
