defaults:
  - common
  - _self_

checkpoint: null # a run of train.py model=name_tagger
format: auto
encoding: null
output: auto # or columns, conllu, slashed
