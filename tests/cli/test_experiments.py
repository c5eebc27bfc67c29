"""Every model through the commands, and the cognate paper's experiments."""

import csv
import json
from pathlib import Path

import pytest
from command_lines import jobs_of
from omegaconf import OmegaConf

from torchcog.core.catalogue import model_names

ON_THE_SAMPLE = "data=sample eval=sample leave_out=[] m=32,64 alpha=0.5 out=run"


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines(), delimiter="\t"))


def f_of(folder):
    return json.loads(Path(folder, "metrics.json").read_text())["mean"]["f"]


@pytest.mark.parametrize("name", model_names("cognates"))
def test_every_model_trains_saves_evaluates_and_clusters(run, name):
    trained = run(f"train model={name} out=run").out
    assert f_of("run") > 0.7
    assert run("evaluate checkpoint=run out=again").out == trained
    assert f"model {name}" in run("cluster sample -o own.tsv checkpoint=run").err
    assert f"model {name}" in run(f"cluster sample -o shipped.tsv model={name}").err
    assert len(rows_of("own.tsv")) == len(rows_of("shipped.tsv")) == 480


def test_a_checkpoint_brings_its_model_s_threshold_and_settings(run):
    run("train model=sca gap=-1 out=run")
    run("evaluate checkpoint=run out=scored")
    config = OmegaConf.load("scored/config.yaml")
    assert (config.partition, config.threshold, config.gap) == ("average", 0.45, -1)


@pytest.mark.parametrize(
    "setting", ["lexstat weight=0.1", "lexstat seed=5", "aline skip=0", "online_phmm prior=0.9"]
)
def test_settings_that_need_no_training_take_effect(run, setting):
    assert run(f"cluster sample model={setting}").out != run(f"cluster sample model={setting.split()[0]}").out


def test_a_matrix_stands_in_for_training_and_its_run_outlives_it(run, write):
    path = write(",a,e\na,3,2\ne,2,3\n", "scores, new.csv")
    given = "model=pmi_lang", f"matrix={path.name}", "gap_open=-2"
    trained = run("train out=run", *given)
    assert "training" not in trained.err
    assert run("evaluate out=a", *given).out == trained.out != run("evaluate model=pmi_lang out=b").out
    assert f"weights from {path.name}" in run("cluster sample", *given).err
    assert "leave one out" in run("cluster sample checkpoint=run", *given, status=1).err
    path.unlink()
    assert run("evaluate checkpoint=run out=c").out == trained.out


def test_in_a_sweep_each_model_takes_the_settings_that_it_has(run):
    run("train -m model=ldn,online_phmm,sca m=8,16 prior=0.2 out=run")
    assert [(row["model"], row["m"], row["prior"]) for row in rows_of("run/sweep.tsv")] == [
        ("ldn", "", ""),
        ("online_phmm", "8", "0.2"),
        ("online_phmm", "16", "0.2"),
        ("sca", "", ""),
    ]
    assert "prior: no such setting" in run("train -m model=ldn,sca prior=0.2", status=1).err


def test_tables_3_and_4_hold_each_model_s_best_job(run):
    assert (
        "chosen on the test labels" in run(f"train experiment=cognates_table3 trials=0 {ON_THE_SAMPLE}").out
    )
    jobs, (row, mean) = rows_of("run/sweep.tsv"), rows_of("run/report.tsv")
    assert list(row) == ["dataset", *dict.fromkeys(job["model"] for job in jobs)] and len(jobs) == 10
    for name in list(row)[1:]:
        assert (
            row[name] == mean[name] == f"{max(float(job['f']) for job in jobs if job['model'] == name):.4f}"
        )

    run(f"train experiment=cognates_table4 overwrite=true {ON_THE_SAMPLE}")
    [row] = rows_of("run/report.tsv")
    best = max((job for job in jobs if job["model"] == "online_pmi"), key=lambda job: job["f"])
    assert (row["online_pmi_m"], row["online_pmi_alpha"]) == (best["m"], "0.5")


def test_table_2_and_figure_3(run, write):
    rows = "A,x,ma,1", "B,x,maŋa,1", "C,x,lipat,2", "A,y,ku,1", "B,y,ki,1"
    write("\n".join(["DOCULECT,CONCEPT,IPA,COGID", *rows]), "few.csv")
    run("train experiment=cognates_figure3 data=few.csv out=run")
    assert rows_of("run/report.tsv")[0]["mean_difference"] == "1.00"  # (2 + 3 + 1) / 3 and 0
    assert Path("run/report.png").read_bytes().startswith(b"\x89PNG")
    run("train experiment=cognates_table2 data=few.csv out=run overwrite=true")
    assert list(rows_of("run/report.tsv")[0].values()) == ["few", "2", "3", "1.5000", "1.7500"]
    assert not Path("run/report.png").exists()


@pytest.mark.parametrize(("name", "n_jobs"), [("table3", 248), ("table4", 242), ("figure2", 121)])
def test_the_out_of_family_experiments_have_the_paper_s_size(name, n_jobs):
    jobs = jobs_of("train", [f"experiment=cognates_{name}"])
    assert len(jobs) == n_jobs
    assert {(job["data"], job["max_pairs"], len(job["leave_out"])) for job in jobs} == {
        ("asjp17", 1_151_178, 13)
    }


def test_table_5_and_figure_2_on_the_public_data(run, real_data):
    run("train experiment=cognates_table5 m=256 alpha=0.7 max_pairs=90000 passes=2 out=five")
    rows = rows_of("five/report.tsv")
    assert [row["dataset"] for row in rows] == ["ielex", "ielex", "mayan", "mayan", "abvd", "abvd"]
    assert (rows[4]["trained_on"], rows[5]["trained_on"]) == (
        "90,000 pairs from asjp17",
        "84,311 pairs from abvd",
    )
    assert all(float(row["online_phmm_f"]) > 0.6 for row in rows)
    run("train experiment=cognates_figure2 m=256 alpha=0.7 passes=1 out=two")
    assert list(rows_of("two/sweep.tsv")[0])[-2:] == ["f_ielex", "f_abvd"]
