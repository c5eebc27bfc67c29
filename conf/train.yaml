defaults:
  - run
  - pairs
  - _self_
  - model: online_pmi
  - experiment: null
  - override hydra/sweeper: one_process
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

eval: null # what to score; by default `data`, if that has cognate sets or tags
