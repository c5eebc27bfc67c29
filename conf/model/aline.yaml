_target_: torchcog.cognates.models.aline.ALINE
