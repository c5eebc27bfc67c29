# @package _global_
model: batch_pmi
passes: 30 # at most
tolerance: 0.0001 # stop once a pass moves the mean score by less
gap_open: -2.5
gap_extend: -1.75
pseudocount: 0.005 # added to the count of every pair of sounds
_target_: torchcog.cognates.models.pmi.BatchPMI
