# @package _global_
model: sca
gap: -2.0 # the score of a gap, before it is weighted by prosodic context
context_bonus: 0.3 # a match in the same prosodic context scores this share more
_target_: torchcog.cognates.models.sca.SCA
