"""The default tagger, whose networks have learned from other languages what parts of speech are like.

`model.py` runs the steps. `text_statistics.py` measures the words of a text (`word_features.py`) and links
them (`neighbour_graphs.py`). `network_inputs.py` makes features of both, from which `ensemble.py` guesses
each word's tags. `parents.py` and `training.py` fit new networks.
"""
