# How train.py and evaluate.py sweep, unless an experiment chooses another sweeper.
defaults:
  - swept_settings # filled by the callback below
  - _self_
  - override hydra/sweeper: one_process

hydra:
  sweep:
    dir: ${out}
  callbacks:
    prepare_sweep:
      _target_: torchcog.cli.config.composing.PrepareSweep
