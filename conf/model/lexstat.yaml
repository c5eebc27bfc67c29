_target_: torchcog.cognates.models.lexstat.model.LexStat
