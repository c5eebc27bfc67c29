# @package _global_
model: aline
skip: -10.0 # the score of leaving a sound out
substitution: 35.0 # the most that matching two sounds scores
expansion: 45.0 # the most that matching one sound with two scores
vowel_cost: 10.0 # taken off a match for each side that is a vowel
_target_: torchcog.cognates.models.aline.ALINE
