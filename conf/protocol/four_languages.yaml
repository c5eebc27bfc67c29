# @package _global_
# The tagging paper's child languages and parents (section 3.3). Add prune=false for all of its restarts.
data: ud

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: cipher_avg
      parents: paper
      lang: en,fr,fa,sw
