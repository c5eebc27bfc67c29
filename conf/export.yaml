# torchcog export. A setting that is added here, as key: value, becomes its default.
defaults:
  - command_settings # from their declarations in the code
  - _self_
  - model: null
