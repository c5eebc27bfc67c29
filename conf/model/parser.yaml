_target_: torchcog.downstream.parsing.model.Parser
