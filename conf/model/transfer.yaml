_target_: torchcog.tagging.models.transfer.model.Transfer
