_target_: torchcog.tagging.models.clusters.Clusters
