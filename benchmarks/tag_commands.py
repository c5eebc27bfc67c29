"""Whole commands on running text, with warm compile caches."""

import tempfile
from itertools import accumulate, takewhile
from pathlib import Path

import torchcog
from benchmarks.tagging import RAW_ENGLISH
from benchmarks.timing import run_python
from torchcog.core.text import read_lines

TEXTS = RAW_ENGLISH.parent.resolve()


def run() -> None:
    print("\nWhole commands on text")
    run_python("-m", "torchcog", "tag", "sample")
    with tempfile.TemporaryDirectory() as folder:
        swahili, tagger = Path(folder, "swahili.txt"), Path(folder, "tagger")
        lines = read_lines(TEXTS / "sw" / "lacuna-swa.txt.xz")
        n_lines = len(list(takewhile(lambda n: n < 92_000, accumulate(len(line.split()) for line in lines))))
        swahili.write_text("\n".join(lines[:n_lines]), "utf-8")
        print(f"  {torchcog.read_corpus(swahili)}")
        for command in (
            ["tag", "sample"],
            ["tag", swahili, "-o", "out.conllu"],
            ["tag", TEXTS / "en", "-o", "out.conllu", f"corpus={TEXTS / 'sw'}"],
            ["tag", swahili, "-o", "out.conllu", "model=cipher_avg"],
            ["train", "model=cipher_avg", f"data={TEXTS / 'en'}", f"out={tagger}"],
            ["tag", TEXTS / "en", "-o", "out.conllu", f"checkpoint={tagger}"],
            ["train", "model=clusters", f"data={TEXTS / 'rw'}"],
            ["train", "model=clusters", f"data={TEXTS / 'rw'}", "clusterer=exchange"],
        ):
            used = run_python("-m", "torchcog", *map(str, command))
            shown = " ".join(map(str, command)).replace(f"{TEXTS.parent}/", "").replace(f"{folder}/", "")
            print(f"  {used.seconds:6.1f} s {used.gigabytes:5.1f} GB  torchcog {shown}", flush=True)
