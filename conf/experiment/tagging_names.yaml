# @package _global_
# Section 5.2: the name tagger with and without tags, over three seeds. Add size=paper for its full size.
defaults:
  - override /model: name_tagger

report: names

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      tags: none,cipher_avg,transfer
      seed: 0,1,2
    grids:
      - { data: masakhaner1, lang: "rw,sw" }
      - { data: multiner, lang: si }
