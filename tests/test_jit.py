"""The cache of compiled loops, seen from fresh processes."""

import os
import subprocess
import sys

LOOP = """
import logging, sys
from torchcog.core.jit import compiled

@compiled
def doubled(x):
    return x + x

logging.basicConfig(level="INFO")
print(*(doubled(kind(2)) for kind in map(eval, sys.argv[1:])))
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
