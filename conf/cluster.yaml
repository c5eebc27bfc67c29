defaults:
  - common
  - wordlists
  - outputs
  - _self_
  - model: null

model: null # the checkpoint's, or else adaptive
checkpoint: null # a run's folder; without it, the weights that ship with torchcog
keep: false # whether to keep the list's own cognate sets, and place only the other words
