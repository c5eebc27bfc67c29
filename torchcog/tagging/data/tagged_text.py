"""A text with its tags."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from torchcog.tagging import metrics
from torchcog.tagging.data.labelled import LabelledText
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.io.output import as_target, choose_output, write_labelled
from torchcog.tagging.io.sentence import Labels

TAG_NAMES = np.array([*TAGS, "_"], object)  # UNTAGGED is the last


@dataclass(frozen=True, eq=False, repr=False)
class TaggedText(LabelledText):
    """A sequence of sentences, each a list of (word, tag). The arrays have an item for each token."""

    tags: np.ndarray  # places in TAGS
    confidences: np.ndarray
    clusters: np.ndarray

    def columns(self, tokens: slice) -> dict[str, np.ndarray]:
        return {"tag": TAG_NAMES[self.tags[tokens]]}

    def to_frame(self) -> Any:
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
        """Write `conllu`, `slashed` (word/TAG) or `columns`; by default what the file's suffix suggests.

        `overwrite` allows replacing a file that torchcog did not write, or that was edited since.
        """

        def labels(tokens: slice) -> Labels:
            cells = {"UPOS": TAG_NAMES[self.tags[tokens]].tolist()}
            if confidence:
                cells["Confidence"] = [f"{x:.3f}" for x in self.confidences[tokens].tolist()]
            return cells

        target = as_target(target)
        output = choose_output(self.corpus, target, output, confidence)
        write_labelled(self.corpus, labels, target, output, overwrite)

    def confusion(self) -> np.ndarray:
        """[gold tag, given tag]: tokens."""
        return metrics.contingency(self.corpus.gold(), self.tags)

    def score(self) -> dict[str, float]:
        """The accuracy of the tags, and the many-to-one and one-to-one scores of the clusters under them."""
        return {"accuracy": metrics.accuracy(self.confusion())} | metrics.purity(
            self.corpus.gold(), self.clusters
        )
