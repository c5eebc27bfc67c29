import json
from pathlib import Path

import pytest

import torchcog


def accuracy(folder):
    return json.loads(Path(folder, "metrics.json").read_text())["mean"]["accuracy"]


def test_the_commands_encoding_is_that_of_the_hints(run, write):
    write("čtyři/X psi/INTJ\n".encode("cp1250"), "text.txt")
    write("čtyři\tX\npsi\tINTJ\n".encode("cp1250"), "h.tsv")
    assert "čtyři/X" in run("tag text.txt hints=h.tsv encoding=cp1250 output=slashed").out
    for script in ("train", "evaluate"):
        run(f"{script} model=transfer data=text.txt hints=h.tsv encoding=cp1250 out={script}")
        assert accuracy(script) == 1

    write("čtyři psi\n", "new.txt")
    write("čtyři\tSYM\n", "h.tsv")
    assert "čtyři/SYM" in run("tag new.txt checkpoint=train hints=h.tsv output=slashed").out
    for more in ("", "checkpoint=train"):
        assert "h.tsv was read as cp1250" in run(f"tag text.txt hints=h.tsv encoding=cp1250 {more}").err


def test_hints_beside_a_checkpoint_hold_as_the_file_now_is(run, write):
    hints = write("the\tX\nriver\tX\n", "h.tsv")
    write("the/DET river/INTJ zorgle/SYM\n", "new.txt")
    run("train model=transfer data=sample hints=h.tsv out=run")
    hints.write_text("river\tINTJ\nzorgle\tSYM\n")
    result = run("tag new.txt checkpoint=run hints=h.tsv output=slashed")
    assert result.out == "the/DET river/INTJ zorgle/SYM\n"
    assert "hints for 2 word(s)" in result.err
    run("evaluate model=transfer checkpoint=run data=new.txt hints=h.tsv out=scores")
    assert accuracy("scores") == 1
    hints.unlink()
    assert run("tag new.txt checkpoint=run encoding=cp1250 output=slashed").out.startswith("the/X river/X")


def test_each_job_of_a_sweep_learns_with_its_own_hints(run, write):
    write("the\tX\n", "a.tsv")
    write("river\tX\n", "b.tsv")
    run("train -m model=transfer data=sample hints=a.tsv,b.tsv out=sweep")
    alone = torchcog.tag("sample", torchcog.Transfer(hints="b.tsv"), lang="en")
    assert torchcog.load_tagger("sweep/1").tag("sample").confidences.tolist() == alone.confidences.tolist()


def test_a_cipher_refuses_hints(run, write, cases):
    write("the\tX\n", "h.tsv")
    checkpoint = f"checkpoint={cases / 'tagger_format_1.safetensors'}"
    assert "only model=transfer" in run("tag sample hints=h.tsv", checkpoint, status=1).err


@pytest.mark.parametrize(
    ("model", "stored", "default"),
    [
        ("model=transfer", "context=0", "context=0.5"),
        ("model=cipher_avg", "rules=false restarts=1 iterations=3 clusters=10", "rules=true"),
    ],
)
def test_a_default_that_is_typed_beside_a_checkpoint_counts(run, model, stored, default):
    run(f"train {model} data=sample {stored} out=other")
    run(f"train {model} data=sample {default} {stored.partition(' ')[2]} out=default")
    expected = run("tag sample checkpoint=default confidence=true").out
    assert run("tag sample checkpoint=other confidence=true").out != expected
    assert run(f"tag sample checkpoint=other confidence=true {model} {default}").out == expected


def test_a_typed_default_that_a_runs_networks_did_not_have_is_refused(run, toy):
    toy("parent.txt", seed=1)
    run("train model=transfer data=sample parents=[parent.txt] clusters=9 members=1 steps=1 out=run")
    assert "fitted with clusters=9" in run("tag sample weights=run clusters=216", status=1).err


def test_a_parser_keeps_the_hints_of_its_tagger(run, write, toy_treebank):
    toy_treebank("parent.conllu")
    hints = write("zorgle\tINTJ\n", "h.tsv")
    run("train model=transfer data=sample hints=h.tsv out=tagger")
    hints.unlink()
    run("train model=parser data=sample parents=[parent.conllu] tagger=tagger steps=2 out=run")
    assert torchcog.Parser.load("run").parse([["Zorgle"]])[0][0].tag == "INTJ"
