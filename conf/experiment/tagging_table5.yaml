# @package _global_
# The parser with both kinds of embeddings and each kind of tags. Add size=paper for its full size.
defaults:
  - tagging_table4
  - _self_

hydra:
  sweeper:
    params:
      embeddings: guo,muse
