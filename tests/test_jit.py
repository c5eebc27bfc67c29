"""The cache of compiled loops, seen from fresh processes."""

import os
import subprocess
import sys

import pytest

LOOP = """
import logging, sys
from torchcog.core.jit import compiled

@compiled
def added(x, y):
    return x + y

@compiled
def doubled(x):
    return added(x, x)

logging.basicConfig(level="INFO")
print(*(doubled(kind(2)) for kind in map(eval, sys.argv[1:])))
"""

# No file can grow beyond this many bytes. An index of Numba's is about 1 kB, and a file of code over 8 kB.
FULL_DISK = """
import os, resource
if "ROOM" in os.environ:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(os.environ["ROOM"]),) * 2)
"""
# Prints whether the folder is locked each time that Numba puts a file in place.
WATCHED = """
import sys
from pathlib import Path
from filelock import FileLock, Timeout

def print_lock():
    try:
        with FileLock(Path(__file__).parent / "__pycache__" / "numba.lock", timeout=0):
            print("free")
    except Timeout:
        print("locked")

def watch(event, arguments):
    if event == "os.rename" and Path(arguments[1]).match("loop.*.nb[ic]"):
        print_lock()

sys.addaudithook(watch)
"""


def start(script, *kinds, **environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, script, *kinds], env=os.environ | environment, **pipes)


def test_first_runs_at_once_say_so_and_leave_a_sound_cache(write):
    script, kinds = write(LOOP, "loop.py"), ("int", "float", "complex")
    for process in [start(script, kind) for kind in kinds]:
        assert "compiling" in process.communicate()[1]
    assert start(script, *kinds).communicate() == ("4 4.0 (4+0j)\n", "")


def test_it_runs_where_no_cache_can_be_written(write):
    script, blocked = write(LOOP, "loop.py"), str(write("", "__pycache__"))
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), blocked)
    assert start(script, "int", **folders).communicate() == ("4\n", "")


def test_numba_saves_only_under_the_lock(write):
    output = start(write(WATCHED + LOOP + "print_lock()", "loop.py"), "int").communicate()[0]
    assert output.split() == ["locked"] * 4 + ["4", "free"]


def test_a_read_only_install_uses_the_users_cache(write, tmp_path):
    script = write(LOOP, "loop.py")
    write("", "__pycache__")
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path / "home"))
    assert start(script, "int", **folders).communicate()[1].count("compiling") == 1
    assert start(script, "int", **folders).communicate() == ("4\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room", ["0", "4096"])
def test_a_full_disk_costs_the_cache_and_brings_no_old_code_back(write, room):
    script = write(FULL_DISK + LOOP, "loop.py")
    assert start(script, "int").communicate()[0] == "4\n"
    write(FULL_DISK + LOOP.replace("x + y", "x + y + 1"), "loop.py")
    assert start(script, "int", ROOM=room).communicate()[0] == "5\n"
    output, messages = start(script, "int").communicate()
    assert output == "5\n"
    assert "compiling" in messages


def test_it_runs_with_the_compiler_turned_off(write):
    assert start(write(LOOP, "loop.py"), "int", NUMBA_DISABLE_JIT="1").communicate() == ("4\n", "")
