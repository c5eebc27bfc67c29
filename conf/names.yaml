defaults:
  - common
  - _self_

checkpoint: null # a run of train.py model=name_tagger
format: auto
letters: null
output: auto # or columns, conllu, slashed
