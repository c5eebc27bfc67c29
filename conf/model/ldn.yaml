# @package _global_
model: ldn
_target_: torchcog.cognates.models.ldn.LDN
