"""Score a model on coded word lists or labelled text.

usage: torchcog evaluate [key=value ...]
       torchcog evaluate -m threshold=0.4,0.5    a job for every combination
       torchcog evaluate experiment=NAME         a file of conf/experiment, unless it needs training
"""

from torchcog.cli.config.command import Command
from torchcog.cli.settings import Checkpoint, General, Run

COMMAND = Command("evaluate", (Run, Checkpoint, General), default_model="adaptive")
