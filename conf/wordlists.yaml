# Settings of the commands on word lists.
transcription: auto # auto, ipa or asjp
by: auto # within families if the list names several; or family, world
loans: together # marked loans are clustered among themselves; or apart, ignore
classification: wals # the families of ASJP data: wals, ethnologue or glottolog
partition: null # infomap, average or components; by default the model's own
threshold: null # words further apart than this are not linked; by default the model's own
partial: null # whether to find the sets of morphemes too; in cluster, by default if they are marked

# For a file that is not understood by itself.
layout: auto # or long, languages_as_rows, languages_as_columns
sheet: null # of a workbook
profile: null # an orthography profile
doculect: null # this and the following are titles of columns
concept: null
form: null
tokens: null
cognates: null
loan: null
family: null
ignore: []
