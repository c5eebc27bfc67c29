# @package _global_
# The PMI table that `adaptive` starts from: ASJP 17 without any family that it is fitted or scored on.
defaults:
  - override /model: pmi_lang

data: asjp17
leave_out: [Afro-Asiatic, Ainu, Arawakan, Austro-Asiatic, Austronesian, Chapacuran, Hmong-Mien, Indo-European,
  Japonic, Koreanic, Mayan, Mixe-Zoquean, Pama-Nyungan, Sino-Tibetan, Tai-Kadai, Torricelli, Trans-NewGuinea,
  Turkic, Uralic]
