"""`letters=` on the command line, and in stored models."""

import pytest

TEXT = "ti 7ka: 'Kunam salet'.\n"
WORDS = ["ti", "7ka:", "'Kunam", "salet'", "."]
LETTERS = "letters=':7"


def forms(conllu):
    return [line.split("\t")[1] for line in conllu.split("\n") if "\t" in line]


def test_tag(run, write):
    write(TEXT, "text.txt")
    assert forms(run("tag text.txt", LETTERS).out) == WORDS


@pytest.mark.parametrize(
    ("verb", "training"),
    [
        ("names output=conllu", "model=name_tagger tags=none data=names.txt"),
        ("parse", "model=parser parents=parent.conllu data=child.conllu"),
    ],
)
def test_a_downstream_model_keeps_its_letters(run, write, toy_names, toy_treebank, verb, training):
    toy_names()
    toy_treebank("parent.conllu")
    toy_treebank("child.conllu", seed=1, suffix="zzz")
    write(TEXT, "text.txt")
    run(f"train {training} steps=1 out=run", LETTERS)
    verb, *options = verb.split()
    assert forms(run(f"{verb} text.txt checkpoint=run", *options).out) == WORDS
    others = forms(run(f"{verb} text.txt checkpoint=run letters=:", *options).out)
    assert others == ["ti", "7ka:", "'", "Kunam", "salet", "'", "."]
