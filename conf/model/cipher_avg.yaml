# @package _global_
defaults:
  - clusters
  - _self_

model: cipher_avg
rare: 3
parents: default # or all, paper, or a list of those, languages and tagged files
restarts: 70 # of EM, for each parent
iterations: 500 # at most
tolerance: 1.0e-6 # a run stops when its perplexity falls by less than this share
prune: true # whether to drop the least likely restarts along the way
max_tokens: 200000 # EM sees a sample of this size
smoothing: 1.0 # added to the count of every pair of tags
rules: true # whether numerals become NUM, and punctuation, but no word, PUNCT
_target_: torchcog.tagging.models.cipher.model.CipherAvg
