"""LingPy's cognate sets for a word list, scored like ours."""

import csv
import tempfile
from pathlib import Path

import numpy as np

import torchcog
from benchmarks.timing import run_python
from torchcog.cognates.data.sounds import phones

SCRIPT = str(Path(__file__).with_name("run_lingpy.py"))


def lingpy_f_and_seconds(method: str, wordlist: torchcog.WordList) -> tuple[float, float]:
    """LingPy reads only IPA, so it gets lists in ASJP as the letters that torchcog hears in them."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "words.tsv"), Path(folder, "found.tsv")
        lines = ["ID\tDOCULECT\tCONCEPT\tIPA\tTOKENS"]
        for word in np.flatnonzero(wordlist.groups() >= 0):
            tokens = wordlist.segments[word]
            if wordlist.transcription == "asjp":
                heard = (phone for token in tokens for phone in phones.of_segment(token, "asjp"))
                tokens = [phones.LETTERS[phone % len(phones.LETTERS)] for phone in heard]
                tokens = [{"tʃ": "ʧ", "dʒ": "ʤ"}.get(token, token) for token in tokens]
            cells = (
                word + 1,
                wordlist.doculects[word],
                wordlist.concept_ids[word],
                "".join(tokens),
                " ".join(tokens),
            )
            lines.append("\t".join(map(str, cells)))
        source.write_text("\n".join(lines), encoding="utf-8")
        seconds = run_python(SCRIPT, method, str(source), str(result)).cpu_seconds
        ids = np.zeros(len(wordlist), np.int64)
        rows = (line for line in result.read_text(encoding="utf-8").splitlines() if line and line[0] != "#")
        for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE):
            ids[int(row["ID"]) - 1] = int(row["FOUND"])
    return torchcog.CognateSets(wordlist, ids, np.ones(len(ids))).score().f, seconds
