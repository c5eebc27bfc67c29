# How train.py and evaluate.py sweep, unless an experiment chooses another sweeper.
defaults:
  - swept_settings # the keys that the sweeper's params name
  - _self_
  - override hydra/sweeper: one_process

hydra:
  sweep:
    dir: ${out}
