# @package _global_
# How pure the clusters of each clusterer are.
data: ud
report: purity

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: clusters
      clusterer: brown,exchange,anchor_hmm,kmeans
      lang: en,de,fr,ru,fa,sw
