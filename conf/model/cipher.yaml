# @package _global_
defaults:
  - cipher_avg
  - _self_

model: cipher
parent: perplexity # or wals, own, a language or a tagged file
_target_: torchcog.tagging.models.cipher.model.Cipher
