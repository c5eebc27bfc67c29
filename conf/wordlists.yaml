# Settings of the commands on word lists.
transcription: auto # auto, ipa or asjp
classification: wals # the families of ASJP data: wals, ethnologue or glottolog
partition: null # infomap, average or components; by default the model's own
threshold: null # words further apart than this are not linked; by default the model's own
