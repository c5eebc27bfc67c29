"""A GPU machine on which Triton cannot compile its C stubs, simulated."""

import sysconfig
from types import SimpleNamespace

import pytest
import torch

from torchcog import cluster
from torchcog.core import device
from torchcog.core.device import choose_device
from torchcog.dp import backend, cpu

pytest.importorskip("triton")

CUDA_WORDS = SimpleNamespace(device=torch.device("cuda"), width=5)


@pytest.fixture(autouse=True)
def _bare_gpu_machine(monkeypatch, tmp_path):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr(device.log, "propagate", True)
    device._triton_can_start.cache_clear()
    yield
    device._triton_can_start.cache_clear()


def install_compiler(folder, name, status):
    (folder / name).write_text(f"#!/bin/sh\necho 'many lines of errors' >&2\nexit {status}\n")
    (folder / name).chmod(0o755)


def test_auto_uses_the_cpu_and_says_why_once(caplog):
    assert [choose_device("auto", 1000).type for _ in range(2)] == ["cpu", "cpu"]
    [message] = caplog.messages
    assert message == (
        "Triton cannot start, so its work runs on the CPU: "
        "it finds no C compiler; install gcc or clang, or name one in CC"
    )


def test_a_short_job_says_nothing(caplog):
    assert choose_device("auto", 0.1).type == "cpu"
    assert not caplog.messages


def test_clustering_gives_the_sets_of_the_cpu(monkeypatch):
    monkeypatch.setattr(device, "GPU_START_SECONDS", 0)
    assert cluster("sample", "ldn").ids.tolist() == cluster("sample", "ldn", device="cpu").ids.tolist()


def test_cuda_tensors_go_through_the_cpu_loops(caplog):
    assert choose_device("cuda", 0).type == "cuda"  # the networks need no Triton
    emissions = SimpleNamespace(device=torch.device("cuda"), shape=(4, 2))
    assert backend.loops_for(CUDA_WORDS) == backend.hmm_loops_for(emissions) == (cpu, torch.device("cpu"))
    assert len(caplog.messages) == 1


@pytest.mark.parametrize(("has_headers", "cause"), [(False, "Python.h is not in"), (True, "cannot build")])
def test_a_failing_compiler_is_explained_in_one_line(
    monkeypatch, tmp_path, caplog, capfd, has_headers, cause
):
    install_compiler(tmp_path, "gcc", 1)
    monkeypatch.setattr(sysconfig, "get_paths", lambda scheme: {"include": str(tmp_path)})
    if has_headers:
        (tmp_path / "Python.h").touch()
    assert choose_device("auto", 1000).type == "cpu"
    assert cause in caplog.messages[0]
    assert "many lines" not in capfd.readouterr().err


def test_cc_comes_before_gcc(monkeypatch, tmp_path, caplog):
    install_compiler(tmp_path, "gcc", 0)
    monkeypatch.setenv("CC", "missing")
    assert choose_device("auto", 1000).type == "cpu"
    assert "CC=missing" in caplog.messages[0]


@pytest.mark.parametrize("name", ["gcc", "clang"])
def test_with_a_compiler_the_gpu_is_used(tmp_path, caplog, name):
    install_compiler(tmp_path, name, 0)
    assert choose_device("auto", 1000).type == "cuda"
    assert device.triton_can_start()
    assert not caplog.messages
