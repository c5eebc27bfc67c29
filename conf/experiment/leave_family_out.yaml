# @package _global_
# Each list of `eval`, or else of `data`, is scored with weights that were fitted on no list of its family.
defaults:
  - override /model: adaptive

data: cleaned
unseen: true
