"""Reading the trees that came with a text, in CoNLL-U or in a table."""

import sys
from collections.abc import Iterator
from itertools import pairwise
from numbers import Real

import numpy as np

from torchcog.core.errors import UserError
from torchcog.downstream.corpus_cache import once_per_corpus
from torchcog.downstream.parsing.parsed_text import NO_HEAD, ParsedText
from torchcog.downstream.tables import column_of
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.datasets import TextSource, read_corpus
from torchcog.tagging.io.document import Document
from torchcog.tagging.io.tokenised.conllu import DEPREL, HEAD, ID


def read_treebank(text: ParsedText | TextSource) -> ParsedText:
    """Read dependency trees.

    Args:
        text: CoNLL-U as a file, a folder of files, the name of public data, an open file or a `Corpus` that
            was read from one; or a table with the columns of `ParsedText.to_frame`.

    Returns:
        The words with their tags and trees. A word whose HEAD is _ is neither learned from nor scored.
    """
    if isinstance(text, ParsedText):
        return text
    corpus = read_corpus(text)
    if has_trees(corpus):
        return ParsedText(corpus, corpus.tags, *_read_trees(corpus))
    heads = column_of(text, "head")
    relations = [_plain_relation(str(relation)) for relation in column_of(text, "relation")]
    if not len(heads) == len(relations) == len(corpus.tokens) or set(heads) == {NO_HEAD}:
        cure = "give CoNLL-U with HEAD and DEPREL, or a table with the columns `head` and `relation`"
        raise UserError(f"{corpus.source}: has no trees; {cure}")
    return ParsedText(corpus, corpus.tags, _checked_heads(heads, corpus), np.array(relations, object))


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
            yield numbers[head], _plain_relation(fields[DEPREL])


def _checked_heads(heads: list[object], corpus: Corpus) -> np.ndarray:
    """A table's heads [token] as an array. Refuses one that is not in its sentence."""
    for start, stop in pairwise(corpus.starts.tolist()):
        for number, head in enumerate(heads[start:stop], 1):
            if not isinstance(head, Real) or head not in range(NO_HEAD, stop - start + 1) or head == number:
                problem = f"head '{head}' is not another word of the sentence"
                raise UserError(f"the table, row {start + number}: {problem}; mend it, or write {NO_HEAD}")
    return np.array(heads, np.int32)


def _plain_relation(relation: str) -> str:
    """The relation in lower case and without its subtype, or _ if it is empty."""
    return sys.intern(relation.partition(":")[0].strip().lower() or "_")
