"""The taggers that decipher word clusters, and their choice of parent languages."""
