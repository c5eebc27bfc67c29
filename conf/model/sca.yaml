_target_: torchcog.cognates.models.sca.SCA
