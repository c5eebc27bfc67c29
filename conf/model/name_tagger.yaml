# @package _global_
defaults:
  - /downstream@_global_
  - _self_

model: name_tagger
dev: null # labelled text that chooses among the weights; by default a file of `data` with dev in its name
_target_: torchcog.downstream.names.model.NameTagger
