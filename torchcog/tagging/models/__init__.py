"""Models of running text: word clusters, and the taggers that are built on them."""
