"""The data for the report on cognate sets, which cognates.js draws."""

from pathlib import Path
from typing import Any

import numpy as np

from torchcog.cognates.analysis.alignments import GAP_MARK, segment_classes
from torchcog.cognates.analysis.metrics import b_cubed_against
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.io.sets.stored_sets import expert_sets
from torchcog.report.html.page import report_page

MAX_DOCULECTS_IN_TREE = 2000


def cognate_report(sets: CognateSets, tree: str = "nj", expert: str | None = None) -> str:
    """An HTML page with the sets and their alignments, the sound correspondences and a tree.

    Args:
        sets: The cognate sets to show.
        tree: The method that builds the tree, "nj" or "upgma".
        expert: The column of experts' codes to compare with; by default the word list's own codes.
    """
    wordlist = sets.wordlist
    segments = sorted(set(" ".join(sets.alignments).split()) - {GAP_MARK})
    doculects = wordlist.doculect_names
    concepts = wordlist.concept_names
    data = {
        "doculects": doculects,
        "concepts": concepts,
        "classes": list(zip(segments, segment_classes(segments, wordlist.transcription), strict=True)),
        "words": {
            "row": list(wordlist.origin.rows),
            "id": list(wordlist.column("id")),
            "doculect": wordlist.doculect_ids.tolist(),
            "concept": wordlist.concept_ids.tolist(),
            "form": wordlist.spellings,
            "alignment": sets.alignments,
            "set": sets.ids.tolist(),
            "label": sets.labels,
            "confidence": np.nan_to_num(sets.confidences, nan=-1).round(2).tolist(),
            "loan": wordlist.loans.astype(int).tolist(),
        },
        "expert": _comparison(sets, expert_sets(sets, expert)),
        "tree": _tree(sets, tree) if 1 < len(doculects) <= MAX_DOCULECTS_IN_TREE else None,
    }
    summary = f"{sets} (column {sets.title}); {len(doculects):,} doculects, {len(concepts):,} concepts."
    return report_page(f"Cognate sets of {Path(wordlist.source).name}", summary, "cognates.js", data)


def _comparison(sets: CognateSets, expert: CognateSets | None) -> dict[str, Any] | None:
    """The experts' set for each word and the B-cubed scores against those, if some word has both codes."""
    if expert is None or not ((sets.ids > 0) & (expert.ids > 0)).any():
        return None
    codes = expert.codes.select(sets.ids[expert.codes.words] > 0)
    score = b_cubed_against(codes, sets.ids, sets.wordlist.concept_ids)
    return {"title": expert.title, "set": expert.ids.tolist(), "label": expert.labels, **score._asdict()}


def _tree(sets: CognateSets, method: str) -> dict[str, Any]:
    """The tree of the doculects, as each node's children and branch length. The leaves come first."""
    tree = sets.tree(method)
    lengths = tree.lengths.round(5).tolist()
    return {"method": method, "names": tree.names, "children": tree.children(), "lengths": lengths}
