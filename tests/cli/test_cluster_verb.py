import os
import subprocess
import sys

import pytest

from torchcog.cognates.io import output

WORDS = "DOCULECT\tCONCEPT\tIPA\nAka\teye\tmata\nBeo\teye\tmaŋa\n"


def test_results_go_to_stdout_and_messages_to_stderr(run, write):
    write(WORDS)
    result = run("cluster words.tsv")
    assert [line.split("\t")[2:5] for line in result.out.splitlines()] == [
        ["IPA", "COGID", "ALIGNMENT"],
        ["mata", "1", "m a t a"],
        ["maŋa", "1", "m a ŋ a"],
    ]
    assert "read as IPA" in result.err
    assert "adaptive, shipped weights" in result.err


def test_paths_may_hold_any_letters(run, write, tmp_path):
    name = "Wörter (1), a=b 'x'"
    write(WORDS, f"{name}.tsv")
    run("train", f"data={name}.tsv", f"out={name}")
    result = run("cluster", f"{name}.tsv", f"checkpoint={name}", "-o", f"new/{name}.csv", "threshold=0")
    assert f"weights from {name}" in result.err
    assert "Beo,eye,maŋa,2," in (tmp_path / "new" / f"{name}.csv").read_text(encoding="utf-8")


def test_the_input_is_never_overwritten(run, write):
    path = write(WORDS)
    assert "is the input" in run("cluster words.tsv -o", str(path), status=1).err
    assert path.read_text(encoding="utf-8") == WORDS


def test_doculects_in_no_family_are_named(run, write):
    write("DOCULECT,CONCEPT,IPA,FAMILY\nAka,eye,ma,X\nBeo,eye,ma,\n")
    assert "left uncoded: Beo" in run("cluster words.tsv by=family").err


@pytest.mark.parametrize(("fault", "status"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left"), 1)])
def test_a_failure_while_writing_keeps_the_earlier_output(run, write, tmp_path, monkeypatch, fault, status):
    def fail_midway(*arguments):
        yield "half a"
        raise fault

    earlier = write("earlier", "out.tsv")
    monkeypatch.setattr(output, "join_rows", fail_midway)
    run("cluster sample -o out.tsv overwrite=true", status=status)
    assert list(tmp_path.iterdir()) == [earlier]
    assert earlier.read_text() == "earlier"


def test_help_does_not_wait_for_pytorch():
    command = [sys.executable, "-X", "importtime", "-m", "torchcog", "cluster", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "threshold=null" in result.stdout and "by default 0.5" in result.stdout
    assert "torch\n" not in result.stderr


def test_the_output_is_utf8_whatever_the_terminal(write):
    command = [sys.executable, "-m", "torchcog", "cluster", write(WORDS)]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "maŋa".encode() in subprocess.run(command, capture_output=True, check=True, env=environment).stdout
