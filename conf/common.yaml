# Settings of every command.
encoding: null # of input that is not Unicode, such as cp1252
overwrite: false # whether to replace a file that torchcog did not write, an edited one, or an earlier run
seed: 0
device: auto # auto, cpu or cuda
threads: null # all cores
