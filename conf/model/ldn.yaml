_target_: torchcog.cognates.models.ldn.LDN
