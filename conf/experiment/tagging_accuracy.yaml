# @package _global_
# cipher_avg with the paper's parents and the shipped ones, with and without the rules.
defaults:
  - /protocol: [four_languages]

report: accuracy

hydra:
  sweeper:
    params:
      parents: paper,default
      rules: true,false
