# Settings of the name tagger and the parser.
tags: transfer # or cipher_avg, gold, none
tagger: null # a run's folder, in place of a tagger that learns from the text
size: small # or paper
steps: null # of training; by default the size's
