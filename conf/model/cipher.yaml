_target_: torchcog.tagging.models.cipher.model.Cipher
