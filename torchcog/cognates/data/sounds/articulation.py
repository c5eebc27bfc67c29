"""Articulatory features of phones, on the scales of Kondrak's ALINE."""

from collections import defaultdict
from functools import cache

import torch
from torch import Tensor

from torchcog.cognates.data.sounds.phones import ASPIRATED, LETTERS, LONG, N_PHONES, NASAL

# Each manner's value, and its voiceless and voiced letters, with a | between them.
_MANNERS = (
    (1.0, "p t ʈ c ȶ k q ʡ ʔ ɂ ǃ ǀ ǁ ǂ ʘ ! | b ɓ d ɗ ɖ ɟ ʄ ȡ g ɡ ɠ ɢ ʛ m ɱ n̪ n ɳ ɲ ȵ ñ ŋ η ɴ"),  # stop, nasal
    (0.9, "ts ʦ ƛ tʂ ʈʂ tʃ ʧ č tɕ ʨ | dz ʣ dʐ ɖʐ dʒ ʤ ǰ ǯ dʑ ʥ"),  # affricate
    (0.8, "ɸ f θ þ s ɬ ʂ ʃ š ɧ ɕ ç x χ ħ ʜ h | β v ð đ z ɮ ʐ ʒ ž ʑ ʝ ɣ ǥ γ ʁ ʕ ʢ ɦ"),  # fricative
    (0.7, "| ʙ r ʀ"),  # trill
    (0.65, "| ⱱ ɾ ɺ ɽ"),  # tap
    (0.6, "ʍ | w ʋ ɹ l ɫ ł ɻ ɭ j ɥ ʎ ȴ ɰ ʟ"),  # approximant
)
_RETROFLEX = "ʈ ɖ ɳ tʂ ʈʂ dʐ ɖʐ ʂ ʐ ɽ ɻ ɭ"
# Each place's value, and its letters.
_PLACES = (
    (1.0, "p b ɓ m ɸ β ʙ w ʍ ʘ"),  # bilabial
    (0.95, "f v ɱ ʋ ⱱ"),  # labiodental
    (0.9, "θ þ ð đ n̪ ǀ"),  # dental
    (0.85, "t d ɗ n ts ʦ dz ʣ ƛ s z ɬ ɮ r ɾ ɺ ɹ l ɫ ł ǃ ǁ !"),  # alveolar
    (0.8, _RETROFLEX),
    (0.75, "tʃ ʧ č dʒ ʤ ǰ ǯ ʃ š ɧ ʒ ž"),  # palato-alveolar
    (0.7, "c ȶ ɟ ʄ ȡ ɲ ȵ ñ tɕ ʨ dʑ ʥ ɕ ç ʑ ʝ j ɥ ʎ ȴ ǂ"),  # palatal
    (0.6, "k g ɡ ɠ ŋ η x ɣ ǥ γ ɰ ʟ"),  # velar
    (0.5, "q ɢ ʛ ɴ χ ʁ ʀ"),  # uvular
    (0.3, "ħ ʕ ʜ ʢ ʡ"),  # pharyngeal
    (0.1, "ʔ ɂ h ɦ"),  # glottal
)
# High, mid and low; in each, front, central and back.
_VOWELS = (
    ("i ɪ ɩ y ʏ", "ɨ ı ʉ ɿ ʅ ʮ ʯ", "ɯ u ʊ ɷ"),
    ("e ᴇ ɛ ε ø œ", "ə ǝ ɘ ɜ ɚ ɝ ɵ ɞ", "ɤ ʌ o ɔ"),
    ("æ ɶ", "a ᴀ ɐ", "ɑ α ɒ"),
)
# The letters for which a feature is 1 rather than 0.
_BINARY = {
    "nasal": "m ɱ n̪ n ɳ ɲ ȵ ñ ŋ η ɴ",
    "lateral": "l ɫ ł ɭ ʎ ȴ ʟ ɬ ɮ ɺ ƛ ǁ",
    "retroflex": f"{_RETROFLEX} ɚ ɝ ʅ ʯ",
    "round": "y ʏ ʉ ʮ ʯ u ʊ ɷ ø œ ɵ ɞ o ɔ ɶ ɒ",
}


@cache
def articulatory_features() -> dict[str, Tensor]:
    """By the name of each feature, its values [phone] from 0 to 1. A tone is known by its place of 0."""
    # Each is [marks, letter], which flattens to the order of the phones.
    values: dict[str, Tensor] = defaultdict(lambda: torch.zeros(N_PHONES // len(LETTERS), len(LETTERS)))

    def assign(letters: str, **feature_values: float) -> None:
        for name, value in feature_values.items():
            values[name][:, [LETTERS.index(letter) for letter in letters.split()]] = value

    for manner, letters in _MANNERS:
        voiceless, voiced = letters.split("|")
        assign(voiceless, manner=manner)
        assign(voiced, manner=manner, voice=1)
    for place, letters in _PLACES:
        assign(letters, place=place)
    for high, row in zip((1, 0.5, 0), _VOWELS, strict=True):
        for back, letters in zip((1, 0.5, 0), row, strict=True):  # on ALINE's scale, a front vowel has 1
            assign(letters, syllabic=1, voice=1, high=high, back=back)
            # Compared with a consonant, a vowel counts as an open palatal or velar.
            assign(letters, manner=0.4 * high, place=0.6 + 0.1 * back)
    for name, letters in _BINARY.items():
        assign(letters, **{name: 1})
    for name, mark in (("aspirated", ASPIRATED), ("nasal", NASAL), ("long", LONG)):
        values[name][(torch.arange(len(values[name])) & mark) > 0] = 1
    return {name: value.flatten() for name, value in values.items()}
