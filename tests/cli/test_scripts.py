import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from omegaconf import OmegaConf

from torchcog.cli.runs import wordlist_loader
from torchcog.cognates.models.pmi import OnlinePMI

ROOT = Path(__file__).parents[2]
RUN_FILES = ["config.yaml", "metrics.json", "model.safetensors"]


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


def metrics(folder):
    return json.loads(Path(folder, "metrics.json").read_text())


def sweep_rows(folder):
    return list(csv.DictReader(Path(folder, "sweep.tsv").read_text().splitlines(), delimiter="\t"))


def test_the_demo_needs_no_data_and_evaluate_repeats_its_score(tmp_path):
    environment = {key: value for key, value in os.environ.items() if key != "TORCHCOG_DATA"}

    def script(name, *settings):
        command = [sys.executable, ROOT / name, *settings]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True).stdout

    printed = script("train.py", "model=online_pmi", "m=256", "alpha=0.7")
    [folder] = (tmp_path / "runs").iterdir()
    assert files_in(tmp_path) == [f"runs/{folder.name}/{name}" for name in RUN_FILES]
    found = metrics(folder)
    assert found["datasets"] == {"sample": found["mean"]}
    assert list(found["mean"]) == ["precision", "recall", "f"]
    assert 0.75 < found["mean"]["f"] < 1
    assert script("evaluate.py", f"checkpoint={folder}") == printed


def test_a_run_records_its_settings(run):
    run("train m=9 gap_open=-3 seed=2 out=run")
    run("evaluate checkpoint=run out=scored")
    for folder in ("run", "scored"):
        config = OmegaConf.load(f"{folder}/config.yaml")
        assert (config.model, config.m, config.gap_open, config.out) == ("online_pmi", 9, -3, folder)
        assert OnlinePMI.load(folder).seed == 2


def test_data_without_labels_is_trained_on_and_eval_is_scored(run, write):
    write("maNa\tmata\n", "pairs.txt")
    assert run("train data=pairs.txt out=plain").out == ""
    assert metrics("plain") == {"mean": {}, "datasets": {}}
    run("train data=pairs.txt eval=sample out=scored")
    assert list(metrics("scored")["datasets"]) == ["sample"]


def test_a_sweep_is_one_batch_and_each_job_gets_its_own_result(run, monkeypatch):
    reads, batches = [], []
    read_data, fit_together = wordlist_loader.read_data, OnlinePMI.fit_together
    monkeypatch.setattr(
        wordlist_loader, "read_data", lambda *request: reads.append(request) or read_data(*request)
    )
    monkeypatch.setattr(
        OnlinePMI, "fit_together", lambda ms, *rest: batches.append(ms) or fit_together(ms, *rest)
    )
    result = run("train m=8,64 -m alpha=0.5,1.0 seed=0,1 out=sweep")
    assert (len(reads), list(map(len, batches))) == (1, [8])
    assert "chosen on the test labels" in result.out
    assert Path("sweep/sweep.png").read_bytes().startswith(b"\x89PNG")
    rows = sweep_rows("sweep")
    assert len({(row["m"], row["alpha"], row["seed"]) for row in rows}) == len(rows) == 8
    for row in rows:
        job, alone = Path("sweep", row["job"]), Path("alone", row["job"])
        run(f"train m={row['m']} alpha={row['alpha']} seed={row['seed']} out={alone}")
        assert (job / "model.safetensors").read_bytes() == (alone / "model.safetensors").read_bytes()
        assert metrics(job) == metrics(alone)
        assert float(row["f"]) == float(row["f_sample"]) == metrics(alone)["mean"]["f"]


def test_any_setting_can_be_swept(run):
    run("evaluate -m model=ldn,batch_pmi threshold=range(0.3,0.6,0.2) out=a")
    assert [(row["model"], row["threshold"]) for row in sweep_rows("a")] == [
        (model, threshold) for model in ("ldn", "batch_pmi") for threshold in ("0.3", "0.5")
    ]
    run("train -m model=ldn,batch_pmi,online_pmi out=b")
    assert [row["m"] for row in sweep_rows("b")] == ["", "", "256"]


def test_the_grid_experiment(run):
    run("train experiment=grid data=sample eval=sample alpha=0.7 out=grid")
    assert [int(row["m"]) for row in sweep_rows("grid")] == [2**s for s in range(5, 16)]


def test_an_earlier_run_is_replaced_only_on_request_and_other_files_stay(run):
    run("train -m m=8,16 out=run")
    Path("run/1/notes.txt").write_text("mine")
    before = files_in("run")
    assert "overwrite=true" in run("train out=run", status=1).err
    assert files_in("run") == before
    run("train out=run overwrite=true")
    assert files_in("run") == ["1/notes.txt", *RUN_FILES]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_nothing(run, monkeypatch, stop):
    run("train out=earlier")
    before = {name: Path(name).read_bytes() for name in files_in(".")}
    monkeypatch.setattr(
        OmegaConf, "save", lambda *arguments: signal.raise_signal(stop)
    )  # after the model file
    for out in ("new", "earlier"):
        assert run(f"train m=8 out={out} overwrite=true", status=130).err.endswith("interrupted\n")
    assert {name: Path(name).read_bytes() for name in files_in(".")} == before
    assert [path.name for path in Path().iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train m=0", "m=0: give a whole number"),
        ("train m=2.5", "m=2.5: give a whole number"),
        ("train alpha=7", "alpha=7: give a number from 0.5 to 1"),
        ("train alpha=nan", "alpha=nan: give a number"),
        ("train gap_open=-1", "gap_open=-1: give a number"),
        ("train model=magic", "model=magic: choose one of adaptive, aline, batch_phmm, batch_pmi, cipher"),
        ("train device=cuda", "device=cuda: PyTorch finds no CUDA GPU"),
        ("train device=tpu", "device=tpu: choose one of"),
        ("train threads=0", "threads=0"),
        ("train alhpa=0.7", "alhpa: no such setting"),
        ("train m=8,16", "sweep them with train.py -m"),
        ("train -m m=8,0", "m=0"),
        ("train -m m=interval(1,9)", "needs a list or a range"),
        ("train ~seed", "cannot be removed"),
        ("train data=missing.tsv", "missing.tsv: no such file"),
        ("train data=table9", "no such file or dataset"),
        ("train eval=empty.tsv", "empty.tsv: the file is empty"),
        ("train leave_out=[Mayan]", "names no families"),
        ("train families=5", "names no families"),
        ("train max_pairs=0", "max_pairs=0"),
        ("train report=all", "report=all: choose one of"),
        ("train model=batch_phmm separate_start=2", "choose one of true, false"),
        ("train model=pmi_lang matrix=uncoded.tsv", "no row of sounds"),
        ("cluster sample model=lexstat shuffles=0", "shuffles=0"),
        ("evaluate model=online_phmm separate_start=true", "is set in training"),
        ("evaluate model=pmi_lang gap_open=-3", "is set in training"),
        ("train out=empty.tsv/run", "not a folder"),
        ("evaluate data=uncoded.tsv", "no cognate sets to score against"),
        ("evaluate checkpoint=missing", "no such checkpoint"),
        ("evaluate checkpoint=model.safetensors", "damaged"),
        ("evaluate model=online_pmi m=8", "is set in training"),
        ("cluster missing.tsv", "no such file"),
        ("cluster empty.tsv -o out.tsv", "the file is empty"),
        ("cluster sample model=magic", "model=magic"),
        ("cluster sample threshold=2", "threshold=2"),
        ("cluster sample by=family", "add a FAMILY column"),
        ("cluster sample -o out.pdf", "name a .tsv, .csv or .xlsx file"),
        ("cluster sample oops", "oops: no such file"),
        ("cluster", "required: words"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(run, write, monkeypatch, command, message):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    write("", "empty.tsv")
    write("no tensors", "model.safetensors")
    write("DOCULECT,CONCEPT,IPA\nAka,eye,ma\n", "uncoded.tsv")
    result = run(command, status=1)
    [line] = result.err.splitlines()
    assert message in line
    assert result.out == ""
    assert len(list(Path().iterdir())) == 3


@pytest.mark.parametrize("allocate", [bytearray, torch.empty])
def test_a_lack_of_memory_gets_one_line(run, monkeypatch, allocate):
    monkeypatch.setattr(wordlist_loader, "read_data", lambda *_: allocate(2**58))
    assert run("train", status=1).err.startswith("error: out of memory")
