"""Train a model and score it, or sweep its settings.

usage: torchcog train [key=value ...]
       torchcog train -m m=32,256 alpha=0.5,0.7    a job for every combination
       torchcog train experiment=NAME              a file of conf/experiment
"""

from torchcog.cli.config.command import Command
from torchcog.cli.settings import Evaluation, General, Run

COMMAND = Command("train", (Run, Evaluation, General), default_model="online_pmi")
