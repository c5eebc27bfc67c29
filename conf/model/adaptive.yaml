_target_: torchcog.cognates.models.adaptive.model.Adaptive
