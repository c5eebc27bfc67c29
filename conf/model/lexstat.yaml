# @package _global_
model: lexstat
shuffles: 5 # how many random words of the other doculect each word is aligned with
weight: 0.67 # of the learned correspondences; SCA's scores get the rest
pseudocount: 1.0 # added to the attested and the expected count of every correspondence
gap: -2.0 # the score of a gap, before it is weighted by prosodic context
context_bonus: 0.3 # a match in the same prosodic context scores this share more
_target_: torchcog.cognates.models.lexstat.model.LexStat
