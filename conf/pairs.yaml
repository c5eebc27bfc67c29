# The word pairs that train.py learns cognates from.
max_ldn: 0.5 # words of a word list that are this close count as probable cognates
families: [] # the families to learn from, such as [Indo-European,Mayan]; by default all
leave_out: [] # families not to learn from
max_pairs: null # learn from a sample of this many word pairs
