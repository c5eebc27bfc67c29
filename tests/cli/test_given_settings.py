"""A setting counts as it was typed."""

import json
from pathlib import Path

import pytest
from command_lines import jobs_of
from omegaconf import OmegaConf

import torchcog

TEXTS = ["run${seed}x", "a${", "a\\${b}", "Tupí", "K'iche'", "a b (1)", "nan", "true", "1e5", "007", "a=b"]


@pytest.mark.parametrize("text", TEXTS)
def test_text_reaches_the_command_letter_for_letter(text):
    overrides = [f"{key}={text}" for key in ("out", "data", "sheet")] + [f"families=[{text}, {text}]"]
    for sweep in ([], ["-m"]):
        [job] = jobs_of("train", overrides + sweep)
        assert [job[key] for key in ("out", "data", "sheet", "families")] == [text, text, text, [text, text]]


@pytest.mark.parametrize("letters", ["'", '"', "',7", ":", "7", "[]"])
def test_any_character_can_be_a_letter(letters):
    assert jobs_of("tag", [f"letters={letters}"])[0]["letters"] == letters


def test_names_can_be_swept():
    jobs = jobs_of("train", ["-m", "sheet=nan,inf", "leave_out=[Tupí],['A, B',Ḉ]"])
    assert [(job["sheet"], job["leave_out"]) for job in jobs] == [
        (sheet, families) for sheet in ("nan", "inf") for families in (["Tupí"], ["A, B", "Ḉ"])
    ]


def test_a_language_s_code_is_no_number():
    assert [job["lang"] for job in jobs_of("train", ["-m", "model=transfer", "lang=nan,inf"])] == [
        "nan",
        "inf",
    ]


def test_a_run_goes_to_the_folder_that_was_named(run, write):
    write("DOCULECT\tFAMILY\tCONCEPT\tIPA\nA\tTupí\tx\tmaŋa\nB\tTupí\tx\tmaŋo\nC\tJê\tx\tko\n")
    run("train data=words.tsv families=[Tupí] out=run${seed}x")
    config = OmegaConf.load("run${seed}x/config.yaml")
    assert (config.out, config.families) == ("run${seed}x", ["Tupí"])


def test_a_default_value_counts_beside_a_checkpoint(run):
    torchcog.OnlinePHMM.load().changed(prior=0.9).save("lenient")
    shipped = run("cluster sample model=online_phmm").out
    assert run("cluster sample model=online_phmm checkpoint=lenient").out != shipped
    assert run("cluster sample model=online_phmm checkpoint=lenient prior=0.13").out == shipped

    run("evaluate -m model=online_phmm checkpoint=lenient prior=0.13,0.9 out=sweep")
    assert [OmegaConf.load(f"sweep/{job}/config.yaml").prior for job in (0, 1)] == [0.13, 0.9]
    scores = [json.loads(Path(f"sweep/{job}/metrics.json").read_text())["mean"]["f"] for job in (0, 1)]
    assert scores[0] == torchcog.cluster("sample", "online_phmm").score().f != scores[1]


def test_a_default_value_that_needs_new_training_is_refused(run):
    run("train m=32 out=run")
    assert (
        "m=256: is set in training"
        in run("cluster sample model=online_pmi checkpoint=run m=256", status=1).err
    )
    run("cluster sample model=online_pmi checkpoint=run m=32")
