# Settings of the commands on running text.
lang: null # the text's language; it picks the files of data=ud, and is never a parent
corpus: null # more text to learn from
format: auto # or text, wrapped, usfm, toolbox, tokens, slashed, conllu, columns
letters: null # characters that are letters in this language, such as an apostrophe
