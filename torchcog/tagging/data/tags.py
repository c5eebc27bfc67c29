"""The part-of-speech tags of Universal Dependencies."""

TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
UNTAGGED = -1  # the number of a token that has no tag
TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}
TAG_NUMBERS |= {"CONJ": TAG_NUMBERS["CCONJ"], "_": UNTAGGED}  # UD 1 has CONJ
