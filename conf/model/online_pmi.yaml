# @package _global_
model: online_pmi
m: 256 # pairs per minibatch
alpha: 0.7 # step k has the size (k + 2) ** -alpha
passes: 5
gap_open: -2.5
gap_extend: -1.75
pseudocount: 0.005 # added to the count of every pair of sounds
_target_: torchcog.cognates.models.pmi.OnlinePMI
