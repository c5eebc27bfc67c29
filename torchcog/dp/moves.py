"""The four bits, called a move, that each cell of an affine-gap alignment leaves for the traceback.

Rows belong to the first word, so a "down" gap skips sounds of that word and an "across" gap sounds of the
second. On a tie a match beats a gap, down beats across, and opening a gap beats extending one, on any device.
"""

ENDS_IN_GAP = 1  # the best alignment up to this cell ends in a gap
GAP_IS_ACROSS = 2  # the best that ends in a gap ends in an across gap
DOWN_EXTENDS = 4  # the best down gap continues one from the cell above
ACROSS_EXTENDS = 8  # the best across gap continues one from the cell to the left

# The two kinds of gap, as the low bits of a move.
DOWN = ENDS_IN_GAP
ACROSS = ENDS_IN_GAP | GAP_IS_ACROSS
