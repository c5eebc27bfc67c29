_target_: torchcog.cognates.models.pair_hmm.OnlinePHMM
