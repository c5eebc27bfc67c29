_target_: torchcog.downstream.names.model.NameTagger
