# @package _global_
model: adaptive
block: 250 # at most this many doculects are compared with all the evidence; their sets are then joined
steps: 1000 # of training
decay: 0.001 # of the network's weights
without: [] # parts of the evidence to do without
unseen: false # whether train.py scores each list with weights fitted on no list of its family
_target_: torchcog.cognates.models.adaptive.model.Adaptive
