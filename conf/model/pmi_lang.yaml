# @package _global_
model: pmi_lang
matrix: null # a published table of scores, in place of training or the shipped weights
doculect_pairs: 1000000 # at most this many are compared
max_derc: 0.7 # doculects this close count as related
passes: 10 # re-estimations of the scores
trials: 100 # at most, in the search that starts from the next three
gap_open: -2.5
gap_extend: -1.75
min_score: 4.0 # word pairs that score this much count as probable cognates
pseudocount: 0.005 # added to the count of every pair of sounds
_target_: torchcog.cognates.models.pmi_lang.model.PMILang
