defaults:
  - common
  - corpora
  - _self_
  - model: transfer

checkpoint: null # a run's folder; without it, the model learns from the text
output: auto # or conllu, slashed, columns
ask: null # a new file for the words most worth asking a speaker about
confidence: false # whether to write each tag's probability
