defaults:
  - run
  - _self_
  - model: null
  - experiment: null
  - override hydra/sweeper: one_process
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

model: null # the checkpoint's, or else adaptive
checkpoint: null # a run's folder; without it, the shipped weights or what a tagger learns from `data`
