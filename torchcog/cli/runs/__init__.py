"""What train.py and evaluate.py do: a module for each task, and the folder that a run is written to."""
