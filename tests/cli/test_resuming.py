"""Sweeps and trainings that are stopped, and sweeps in other processes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from torchcog import Adaptive, Clusters, NameTagger
from torchcog.cli.runs import cognates, workers
from torchcog.downstream import training
from torchcog.downstream.names.network import NameNetwork

SWEEPS = {
    "cognates": ("train -m m=8,16,32 threads=1", cognates, "_score"),
    "trainings": ("train -m model=adaptive steps=1,2,3", Adaptive, "fit_with_held_out"),
    "tags": ("train -m model=clusters clusters=4,5,6", Clusters, "fit"),
    "names": ("train -m model=name_tagger data=names.txt tags=none steps=3 seed=0,1,2", NameTagger, "fit"),
}


def results(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != "config.yaml")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def hidden():
    return list(Path().glob(".*"))


@pytest.fixture
def stop_at(monkeypatch):
    """Interrupts a function's nth call, and returns the list of its calls."""

    def stop_at(owner, name, nth):
        function, calls = getattr(owner, name), []

        def stopping(*arguments):
            calls.append(name)
            if len(calls) == nth:
                signal.raise_signal(signal.SIGTERM)
            return function(*arguments)

        monkeypatch.setattr(owner, name, stopping)
        return calls

    return stop_at


@pytest.mark.parametrize("task", SWEEPS)
def test_a_stopped_sweep_does_only_the_rest(run, toy_names, stop_at, task):
    toy_names()
    command, owner, name = SWEEPS[task]
    run(f"{command} out=whole")
    calls = stop_at(owner, name, 3)
    assert "run the same command with out=run" in run(f"{command} out=run", status=130).err
    assert not Path("run").exists()
    assert "2 job(s) are finished" in run(f"{command} out=run").err
    assert len(calls) == 4
    assert results("run") == results("whole")
    assert not hidden()


def test_nothing_is_taken_over_once_the_data_has_changed(run, toy_names, stop_at):
    toy_names()
    command, owner, name = SWEEPS["names"]
    calls = stop_at(owner, name, 3)
    run(f"{command} out=run", status=130)
    toy_names(seed=1)
    run(f"{command} out=run")
    assert len(calls) == 6
    assert not hidden()


def test_a_stopped_training_goes_on_to_the_same_weights(run, toy_names, stop_at, monkeypatch):
    toy_names()
    command = "train model=name_tagger data=names.txt tags=none steps=12 threads=1"
    run(f"{command} out=whole")
    monkeypatch.setattr(training, "SECONDS_PER_SNAPSHOT", 0)
    calls = stop_at(NameNetwork, "loss", 15)
    run(f"{command} out=run", status=130)
    assert "going on after step 7" in run(f"{command} out=run").err
    assert len(calls) == 15 + 2 * 5
    assert results("run") == results("whole")
    assert not hidden()


@pytest.mark.parametrize("launcher", ["joblib hydra.launcher.n_jobs=2", "submitit_local"])
def test_a_launcher_gives_the_same_results(run, monkeypatch, launcher):
    pytest.importorskip(f"hydra_plugins.hydra_{launcher.split()[0].removesuffix('_local')}_launcher")
    run("train -m m=8,16 out=whole")
    monkeypatch.setattr(cognates, "_score", None)  # this process scores nothing
    assert "launching 2 job(s)" in run(f"train -m m=8,16 hydra/launcher={launcher}", "out=a, é (1)").err
    assert results("a, é (1)") == results("whole")
    assert sorted(path.name for path in Path().iterdir()) == ["a, é (1)", "whole"]


def test_mistakes_are_found_before_anything_is_launched(run):
    pytest.importorskip("hydra_plugins.hydra_joblib_launcher")
    [line] = run("train -m m=8,0 hydra/launcher=joblib", status=1).err.splitlines()
    assert "m=0" in line
    assert not list(Path().iterdir())


def test_a_dead_worker_gets_a_message(tmp_path):
    pytest.importorskip("hydra_plugins.hydra_joblib_launcher")
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\nif 'LokyProcess' in str(sys.orig_argv): os._exit(9)"
    )
    settings = ["train", "-m", "m=8,16", "hydra/launcher=joblib", "hydra.launcher.n_jobs=2", "out=run"]
    done = subprocess.run(
        [sys.executable, "-m", "torchcog", *settings],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("error: a worker died")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(("visible", "taken"), [(None, "1"), ("4,7,9", "9"), ("3", "3"), ("", "")])
def test_workers_spread_over_the_gpus(monkeypatch, visible, taken):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.setattr(os, "environ", {} if visible is None else {"CUDA_VISIBLE_DEVICES": visible})
    workers.take_gpu(5)
    workers.take_gpu(6)
    assert os.environ["CUDA_VISIBLE_DEVICES"] == taken
