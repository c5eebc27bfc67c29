# @package _global_
# The parser with guo embeddings and each kind of tags. Add size=paper for its full size.
defaults:
  - override /model: parser

data: ud
report: trees

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      embeddings: guo
      lang: de,fr,es,it,pt,sv
      tags: gold,none,cipher_avg,transfer
