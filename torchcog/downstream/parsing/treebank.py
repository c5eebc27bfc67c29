"""Reading the trees that came with a text in CoNLL-U."""

import sys
from collections.abc import Iterator

import numpy as np

from torchcog.core.errors import UserError
from torchcog.downstream.corpus_cache import once_per_corpus
from torchcog.downstream.parsing.parsed_text import NO_HEAD, ParsedText
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.datasets import TextSource, as_corpus
from torchcog.tagging.io.document import Document
from torchcog.tagging.io.tokenised.conllu import DEPREL, HEAD, ID


def read_treebank(text: TextSource) -> ParsedText:
    """Read dependency trees from CoNLL-U.

    Args:
        text: A file, a folder of files, the name of public data, or a `Corpus` that was read from one.

    Returns:
        The words with their tags and trees. A word whose HEAD is _ is neither learned from nor scored.
    """
    corpus = as_corpus(text)
    if not has_trees(corpus):
        raise UserError(f"{corpus.source}: has no trees; give CoNLL-U with HEAD and DEPREL")
    return ParsedText(corpus, corpus.tags, *_read_trees(corpus))


def has_trees(corpus: Corpus) -> bool:
    """Whether all of the corpus was read from CoNLL-U, and any of its words has a head."""
    formats = {document.format for document in corpus.documents}
    return formats == {"conllu"} and bool((_read_trees(corpus)[0] != NO_HEAD).any())


@once_per_corpus
def _read_trees(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The heads [token] and the relations [token] in the corpus's files."""
    heads, relations = zip(*(arc for document in corpus.documents for arc in _arcs(document)), strict=True)
    return np.array(heads, np.int32), np.array(relations, object)


def _arcs(document: Document) -> Iterator[tuple[int, str]]:
    """Each word's head, and its relation without the subtype. Refuses a head that is not in the sentence."""
    for sentence in document.sentences():
        numbers = {fields[ID]: number for number, fields in enumerate(sentence.cells, 1)}
        numbers |= {"0": 0, "_": NO_HEAD}
        for row, fields in zip(sentence.rows, sentence.cells, strict=True):
            head = fields[HEAD].strip()
            if head not in numbers or head == fields[ID]:
                raise UserError(
                    f"{document.path}, line {sentence.line_number + row}: "
                    f"HEAD '{head}' is not another word of the sentence; mend it, or write _"
                )
            yield numbers[head], sys.intern(fields[DEPREL].partition(":")[0].strip().lower() or "_")
