"""Whole commands with warm compile caches: start-up, reading and writing included."""

import torch

from benchmarks.timing import run_python

COMMANDS = [
    "train model=online_pmi m=256 alpha=0.7 out=run",
    "cluster cleaned/ielex -o out.tsv",
    "cluster asjp20 -o out.tsv by=family",
    "cluster asjp20 -o out.tsv by=world",
    "cluster asjp20 -o out.tsv by=family model=online_pmi",
    "cluster asjp20 -o out.tsv by=world model=online_pmi",
    "train experiment=grid out=sweep",
    *(
        f"cluster asjp20 -o out.tsv by=family model={name}"
        for name in ("online_phmm", "aline", "sca", "lexstat")
    ),
    "cluster asjp20 -o out.tsv by=world model=online_phmm",
    "train model=pmi_lang data=asjp17 out=run",
    "train model=adaptive data=cleaned out=run",
]


def run() -> None:
    print("\nWhole commands, second run")
    on_gpu = [f"{command} device=cuda" for command in COMMANDS[2:]] if torch.cuda.is_available() else []
    for command in COMMANDS + on_gpu:
        _, used = (run_python("-m", "torchcog", *command.split()) for _ in range(2))
        print(f"  {used.seconds:6.1f} s {used.gigabytes:5.1f} GB  torchcog {command}", flush=True)
