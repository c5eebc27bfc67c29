# @package _global_
defaults:
  - clusters
  - _self_

model: transfer
clusterer: exchange
clusters: 216
hints: null # a file with a word and its tag on each line; beside a checkpoint it replaces the stored hints
context: 0.5 # how much the order of the tags counts for a token, from 0 to 1
weights: null # a run that was given parents, in place of the shipped networks; it sets clusterer, clusters and rare

# Any other value of these three fits new networks, which takes minutes.
parents: default # or a list of that, languages and tagged files
unseen: language # or family: what is left out of the parents for `lang`
without: [] # parts to do without
members: 4 # new networks, whose guesses are averaged
steps: 1000 # of training, for each round of each
_target_: torchcog.tagging.models.transfer.model.Transfer
