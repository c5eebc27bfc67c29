defaults:
  - common
  - corpora
  - _self_
  - model: cipher_avg

checkpoint: null # a run's folder; without it, the model learns from the text
output: auto # or conllu, slashed, columns
confidence: false # whether to write each tag's probability
