"""What a user waits for on a small input: on the very first run, and from then on."""

import os
import tempfile
from statistics import median
from unittest.mock import patch

from benchmarks.timing import run_python

WORDS = "cleaned/mixe_zoque"  # 961 words
COMMANDS = {
    "torchcog --help": ["-m", "torchcog", "--help"],
    "import torch": ["-c", "import torch"],
    "torchcog cluster": ["-m", "torchcog", "cluster", WORDS, "-o", "out.tsv"],
    "torchcog.cluster": ["-c", f"import torchcog; torchcog.cluster('{WORDS}').write('out.tsv')"],
    "torchcog evaluate": ["-m", "torchcog", "evaluate", f"data={WORDS}"],
    "torchcog train": ["-m", "torchcog", "train", f"data={WORDS}"],
    "torchcog tag": ["-m", "torchcog", "tag", "sample", "-o", "out.conllu"],
    "torchcog.tag": ["-c", "import torchcog; torchcog.tag('sample').write('out.conllu')"],
    "torchcog evaluate, tags": ["-m", "torchcog", "evaluate", "model=transfer"],
}


def run() -> None:
    print("\nSeconds: the first run, and the median of the next five")
    for title, arguments in COMMANDS.items():
        with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
            first, *later = (run_python(*arguments).seconds for _ in range(6))
        print(f"  {first:5.2f} {median(later):5.2f}  {title}", flush=True)
