"""A user's type checker sees the public names and their signatures."""

import inspect
import re
import subprocess
import sys

import pytest

import torchcog

PROGRAM = """
import torchcog
sets: torchcog.CognateSets = torchcog.cluster("words.tsv", torchcog.OnlinePMI(m=32), threshold=0.4)
torchcog.clutser(1)
torchcog.cluster("words.tsv", treshold=0.4)
torchcog.OnlinePMI(m="many")
torchcog.dp.levenshtein("a", "b")
"""


def test_every_public_function_and_class_is_documented():
    for name in torchcog.__all__:
        value = getattr(torchcog, name)
        if inspect.isfunction(value) or inspect.isclass(value):
            assert value.__doc__ and not value.__doc__.startswith(f"{name}("), name  # as dataclasses invent
        if inspect.isfunction(value):
            assert "Args:" in value.__doc__, name


def test_mypy_finds_a_user_s_mistakes(request, write):
    pytest.importorskip("mypy")
    command = [sys.executable, "-m", "mypy", write(PROGRAM, "script.py")]
    folder = request.config.rootpath  # where `make lint` leaves its cache
    report = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    assert set(re.findall(r"script.py:(\d+): error", report)) == {"4", "5", "6", "7"}, report
