"""A text with the parts of speech that a tagger gave it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import numpy as np

from torchcog.tagging import metrics
from torchcog.tagging.data.labelled import LabelledText
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.io.output import as_target, choose_output, write_labelled
from torchcog.tagging.io.sentence import Labels

if TYPE_CHECKING:
    import pandas

TAG_NAMES = np.array([*TAGS, "_"], object)  # so that UNTAGGED, which is -1, gives _


@dataclass(frozen=True, eq=False, repr=False)
class TaggedText(LabelledText):
    """A sequence of sentences, each a list of (word, tag).

    Attributes:
        corpus: The text, with any tags that came with it.
        tags: `[token]` The tag that was given, as an index in `TAGS`.
        confidences: `[token]` The tagger's probability of that tag.
        clusters: `[token]` The number of the token's word cluster.
    """

    tags: np.ndarray
    confidences: np.ndarray
    clusters: np.ndarray

    def columns(self, tokens: slice) -> dict[str, np.ndarray]:
        """The names of the tags in this slice of tokens, under the key "tag"."""
        return {"tag": TAG_NAMES[self.tags[tokens]]}

    def to_frame(self) -> "pandas.DataFrame":
        """A data frame with a row for each token: sentence, id, word, tag, confidence and cluster."""
        return super().to_frame().assign(confidence=self.confidences, cluster=self.clusters)

    def __repr__(self) -> str:
        return f"{len(self.tags):,} tagged tokens in {len(self):,} sentences"

    def write(
        self,
        target: str | Path | TextIO,
        output: str = "auto",
        confidence: bool = False,
        *,
        overwrite: bool = False,
    ) -> None:
        """Write the text with its tags.

        Args:
            target: A path, which may end in .gz, .bz2 or .xz, or an open text file.
            output: "conllu", "slashed" (word/TAG) or "columns"; by default what the path's suffix suggests.
            confidence: Whether to write each tag's probability too, for which "slashed" has no place.
            overwrite: Whether to replace a file that torchcog did not write, or that was edited since.
        """

        def labels(tokens: slice) -> Labels:
            cells = {"UPOS": TAG_NAMES[self.tags[tokens]].tolist()}
            if confidence:
                cells["Confidence"] = [f"{value:.3f}" for value in self.confidences[tokens].tolist()]
            return cells

        target = as_target(target)
        output = choose_output(self.corpus, target, output, confidence)
        write_labelled(self.corpus, labels, target, output, overwrite)

    def confusion(self) -> np.ndarray:
        """`[gold tag, given tag]` The numbers of tokens, against the tags that came with the text."""
        return metrics.contingency(self.corpus.gold(), self.tags)

    def score(self) -> dict[str, float]:
        """Score against the tags that came with the text.

        Returns:
            The `accuracy` of the tags, and the `many_to_one` and `one_to_one` accuracies of the word
            clusters, each from 0 to 1.
        """
        cluster_scores = metrics.purity(self.corpus.gold(), self.clusters)
        return {"accuracy": metrics.accuracy(self.confusion()), **cluster_scores}
