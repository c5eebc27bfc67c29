# @package _global_
# The effect of the number of clusters on their purity. Add model=cipher_avg report=accuracy for that on tags.
data: ud
report: purity

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: clusters
      clusters: 17,50,100,200,500
      lang: en,fr,fa,sw
