# Settings of every command.
seed: 0
device: auto # auto, cpu or cuda
threads: null # all cores
