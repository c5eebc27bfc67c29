_target_: torchcog.cognates.models.pmi.BatchPMI
