# @package _global_
# Each parent alone, their mean, and the language's own tag model.
defaults:
  - /protocol: [four_languages]

report: parents

hydra:
  sweeper:
    params:
      model: cipher_avg,cipher
      parent: own
