"""PMI-LANG, and the distances between doculects that it is trained on."""
