import json

import pytest


def scores(folder):
    return json.loads((folder / "metrics.json").read_text())


def test_each_family_is_scored_by_weights_that_never_saw_it(run, real_data, tmp_path):
    lists = "data=choice([cleaned/bai,cleaned/tujia,cleaned/kadai,cleaned/kamasau]) steps=50"
    assert (
        "fitted on" not in run(f"train experiment=leave_family_out -m {lists} eval=table2/bai out=unseen").err
    )
    run(f"train -m model=adaptive {lists} leave_out=Sino-Tibetan eval=table2/bai out=apart")
    assert scores(tmp_path / "unseen/0") == scores(tmp_path / "apart/0")
    assert (
        "fitted on the cognate sets of bai"
        in run("evaluate checkpoint=unseen/0 data=table2/bai out=seen").err
    )


def test_the_experiment_reaches_its_floor(run, real_data, tmp_path):
    run("train -m experiment=leave_family_out eval=table2,cleaned out=runs")
    assert min(scores(tmp_path / "runs" / job)["mean"]["f"] for job in "01") > 0.855


def test_partial_cognates_are_scored_by_morphemes(run, cases, tmp_path):
    run("evaluate partial=true out=run", f"data={cases / 'boundary_at_edge.tsv'}")
    assert scores(tmp_path / "run")["mean"]["f"] == 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train experiment=leave_family_out data=sample", "no list of another family"),
        ("train model=adaptive leave_out=Mayan", "no list is of the family 'Mayan'"),
        ("train model=adaptive without=luck", "without=luck: choose one of likeness"),
        ("evaluate experiment=leave_family_out", "run it with train.py"),
        ("evaluate partial=true", "add a COGIDS column"),
        ("cluster sample keep=true partition=infomap", "only average linkage"),
    ],
)
def test_a_mistake_is_named(run, command, message):
    assert message in run(command, status=1).err
