# Settings of the commands that write cognate sets.
flavour: null # of the output, such as edictor for a table or beast for NEXUS
sources: null # for CLDF from a table: a BibTeX file with the keys in its SOURCE column
