# @package _global_
# What each group of features adds to `adaptive`, with each family left out.
defaults:
  - override /model: adaptive

data: cleaned
unseen: true

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      without: "[],likeness,chance,relatedness,correspondences,segments,relatives,synonyms"
      eval: table2,cleaned
      seed: 0,1
