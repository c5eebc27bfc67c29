"""The choice between CPU and GPU."""

import os
import shutil
import subprocess
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

import torch

from torchcog.core.errors import UserError, check_choice
from torchcog.core.progress import log

DEVICES = ("auto", "cpu", "cuda")
# Starting CUDA and loading Triton takes about this long, so shorter jobs are faster on the CPU.
GPU_START_SECONDS = 3.0

_compiler_lock = Lock()  # so that only one thread warns


def check_device(setting: str) -> None:
    """Refuse a value of `device=` that is unknown, or that names a GPU which is not there."""
    check_choice("device", setting, DEVICES)
    if setting == "cuda" and not torch.cuda.is_available():
        raise UserError("device=cuda: PyTorch finds no CUDA GPU here; use device=cpu or device=auto")


def choose_device(setting: str, cpu_seconds: float) -> torch.device:
    """The device that `device=` names. For "auto", the faster one for work of `cpu_seconds` on the CPU."""
    check_device(setting)
    if setting != "auto":
        return torch.device(setting)
    gpu_is_faster = cpu_seconds > GPU_START_SECONDS and torch.cuda.is_available()
    # Where Triton is not installed, as on Windows, the networks still gain from a GPU.
    uses_gpu = gpu_is_faster and (not find_spec("triton") or triton_can_start())
    return torch.device("cuda" if uses_gpu else "cpu")


def triton_can_start() -> bool:
    """Whether Triton is installed and can compile its C stubs. If it cannot, the first call says why."""
    with _compiler_lock:
        return _triton_can_start()


@cache
def _triton_can_start() -> bool:
    if not find_spec("triton"):
        return False
    if problem := _compiler_problem():
        log.warning(f"Triton cannot start, so its work runs on the CPU: {problem}")
    return not problem


def _compiler_problem() -> str | None:
    """Why Triton could not compile its C stubs here, and the cure; or None if it could.

    This builds an empty extension module with the compiler and the headers that Triton would take. Starting
    Triton itself would tell as much, but with the compiler's errors all over the terminal.
    """
    compiler = os.environ.get("CC", shutil.which("gcc") or shutil.which("clang"))
    if compiler is None:
        return "it finds no C compiler; install gcc or clang, or name one in CC"
    if not shutil.which(compiler):
        return f"CC={compiler} is no C compiler; name one in CC, or unset it"
    scheme = sysconfig.get_default_scheme().replace("posix_local", "posix_prefix")  # Debian's own scheme
    headers = sysconfig.get_paths(scheme=scheme)["include"]
    try:
        with TemporaryDirectory() as folder:
            source = Path(folder, "stub.c")
            source.write_text("#include <Python.h>\n")
            command = [compiler, str(source), "-shared", "-fPIC", f"-I{headers}", "-o", f"{folder}/stub.so"]
            subprocess.run(command, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        if not Path(headers, "Python.h").is_file():
            return f"Python.h is not in {headers}; install Python's headers, such as the package python3-dev"
        return f"the C compiler {compiler} cannot build a Python module; reinstall it, or name another in CC"
    return None
