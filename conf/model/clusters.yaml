# @package _global_
model: clusters
clusterer: brown # or exchange, anchor_hmm, kmeans
clusters: 500
rare: 0 # words seen this often or less are merged by their shape, unless they are plain words
_target_: torchcog.tagging.models.clusters.Clusters
