"""The model `adaptive`, which describes each pair of words by features of its list, and weighs them.

Start at model.py. A family is divided into blocks (dividing.py), whose words are paired (block.py), described
(pair_features.py) and scored (network.py). The sets of different blocks are then joined (joining.py).
"""
