# @package _global_
model: online_phmm
m: 256 # pairs per minibatch
alpha: 0.7 # step k has the size (k + 2) ** -alpha
passes: 5
separate_start: false # whether the begin state has transitions of its own
prior: 0.13 # the share of synonyms taken to be cognate; the paper has 0.5
smoothing: 0.01 # the share of imagined data, which gives unheard sounds their scores
_target_: torchcog.cognates.models.pair_hmm.OnlinePHMM
