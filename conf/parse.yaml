defaults:
  - common
  - _self_

checkpoint: null # a run of train.py model=parser
format: auto
letters: null
keep_tags: true # whether to use any tags that the text has
decoder: null # mst or projective; by default the checkpoint's
