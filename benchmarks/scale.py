"""How time and memory grow when the input is ten times as large."""

import tempfile
from pathlib import Path

import numpy as np

import torchcog
from benchmarks.tagging import RAW_ENGLISH
from benchmarks.timing import run_python


def word_list(folder: Path, n_words: int) -> Path:
    """ASJP's first doculects, which are compared as one family."""
    asjp, path = torchcog.read_wordlist("asjp20"), folder / f"{n_words}_words.tsv"
    rows = zip(asjp.doculects[:n_words], asjp.concepts, map(" ".join, asjp.segments), strict=False)
    path.write_text("DOCULECT\tCONCEPT\tASJP\n" + "".join("\t".join(row) + "\n" for row in rows), "utf-8")
    return path


def text(folder: Path, n_copies: int) -> Path:
    """Raw English. In each further copy a tenth of the words are respelled, so the vocabulary grows too."""
    corpus, path = torchcog.read_corpus(RAW_ENGLISH), folder / f"{n_copies}_copies.txt"
    with path.open("w", encoding="utf-8") as file:
        for copy in range(n_copies):
            is_new = np.random.default_rng(copy).random(len(corpus.words)) < 0.1 * bool(copy)
            words = [
                x + chr(97 + copy) * (new and x.isalpha())
                for x, new in zip(corpus.words, is_new.tolist(), strict=True)
            ]
            spelled = torchcog.Corpus(words, corpus.tokens, corpus.starts, corpus.tags)
            file.writelines(" ".join(sentence) + "\n" for sentence in spelled)
    return path


def run() -> None:
    print("\nWhole commands")
    with tempfile.TemporaryDirectory() as name:
        lists = [word_list(Path(name), n) for n in (10_000, 100_000)]
        commands = [
            ("cluster", x, "out.tsv", f"model={m}") for m in ("adaptive", "online_pmi") for x in lists
        ]
        commands += [("tag", text(Path(name), n), "out.conllu", "format=text") for n in (1, 12)]
        for verb, path, output, setting in commands:
            used = run_python("-m", "torchcog", verb, str(path), "-o", output, setting)
            print(
                f"  {used.seconds:6.1f} s {used.gigabytes:5.1f} GB  {verb} {path.name} {setting}", flush=True
            )
