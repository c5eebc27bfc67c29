# @package _global_
defaults:
  - /downstream@_global_
  - _self_

model: parser
parents: default # en, de, fr, es, it, pt and sv; or a list of that, languages and treebanks
embeddings: auto # guo where there is parallel text, else none; or muse, or a folder of aligned .vec files
parallel: null # for guo: [ENGLISH,TRANSLATION], a sentence a line
decoder: null # mst or projective; by default a checkpoint's, or else mst
_target_: torchcog.downstream.parsing.model.Parser
