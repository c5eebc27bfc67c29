"""`letters=` on the command line, and in stored models."""

import pytest

import torchcog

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


@pytest.mark.parametrize("model", ["transfer", "cipher_avg restarts=2 iterations=5 parents=[fr]"])
def test_a_stored_tagger_keeps_its_letters(run, write, model):
    path = write(TEXT, "text.txt")
    run(f"train model={model} data=text.txt out=run", LETTERS)
    assert forms(run("tag text.txt checkpoint=run").out) == WORDS
    tagger = torchcog.load_tagger("run")
    for tagged in (tagger.tag(path), torchcog.tag(path, tagger)):
        assert [word for word, _ in tagged[0]] == WORDS
    with pytest.raises(torchcog.UserError, match="without letters="):
        tagger.tag(torchcog.read_corpus(path))


def test_a_mark_that_is_a_letter_is_tagged_like_any_letter(write):
    text = "\n".join(map(" ".join, torchcog.read_corpus("sample")))
    usual = torchcog.tag(write(text.replace("e", "ʔ"), "usual.txt"))
    marked = torchcog.tag(write(text.replace("e", "@"), "marked.txt"), letters="@")
    assert (usual.tags == marked.tags).mean() > 0.97
