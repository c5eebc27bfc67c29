_target_: torchcog.cognates.models.pmi.OnlinePMI
