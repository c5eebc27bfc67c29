import argparse
import logging
from importlib import import_module

import torch

SUITES = (
    "cpu",
    "gpu",
    "infomap",
    "commands",
    "sound_classes",
    "adaptive",
    "workflow",
    "trees",
    "tagging",
    "tag_commands",
    "transfer",
    "downstream",
    "translation",
    "startup",
    "scale",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Time torchcog beside its peers.")
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
suites = parser.parse_args().suites or SUITES
if unknown := set(suites) - set(SUITES):
    parser.error(f"no suite called {unknown.pop()}")

logging.disable(logging.WARNING)  # ours about the data, and LingPy's thousands of lines
n_threads = torch.get_num_threads()
print(f"{n_threads} cores, {torch.cuda.get_device_name() if torch.cuda.is_available() else 'no GPU'}")
for suite in suites:
    torch.set_num_threads(n_threads)
    import_module(f"benchmarks.{suite}").run()
