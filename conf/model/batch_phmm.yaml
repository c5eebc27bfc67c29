# @package _global_
model: batch_phmm
passes: 30 # at most
tolerance: 0.0001 # stop once a pass moves the mean score by less
separate_start: false # whether the begin state has transitions of its own
prior: 0.13 # the share of synonyms taken to be cognate; the paper has 0.5
smoothing: 0.01 # the share of imagined data, which gives unheard sounds their scores
_target_: torchcog.cognates.models.pair_hmm.BatchPHMM
