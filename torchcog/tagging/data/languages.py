"""The codes and families of the languages in the public `ud` data."""

# ISO 639-3 for the two-letter codes of the `ud` data, and for macrolanguages the variety that it holds.
_CODES = """af:afr ar:arb ara:arb cs:ces cy:cym de:deu en:eng es:spa eu:eus fa:pes fas:pes fi:fin fr:fra
ga:gle ha:hau he:heb hi:hin hu:hun id:ind it:ita ja:jpn lg:lug lv:lav mt:mlt pt:por ro:ron ru:rus rw:kin
si:sin sv:swe sw:swh swa:swh ta:tam tr:tur ug:uig ur:urd vi:vie wo:wol yo:yor zh:cmn zho:cmn zu:zul"""
ISO_CODES = dict(pair.split(":") for pair in _CODES.split())
_FAMILIES = {
    "Indo-European": "af cs cy de en es fa fr ga hi it lv pt ro ru si sv ur",
    "Afro-Asiatic": "ar cop ha he mt",
    "Niger-Congo": "lg rw sw wo yo zu",
    "Uralic": "fi hu",
    "Turkic": "tr ug",
    "Austroasiatic": "vi",
    "Austronesian": "id",
    "Basque": "eu",
    "Dravidian": "ta",
    "Japonic": "ja",
    "Sino-Tibetan": "zh",
}


def iso_code(lang: str) -> str:
    """The ISO 639-3 code for a code of the `ud` data. Any other code is only put in lower case."""
    return ISO_CODES.get(lang.lower(), lang.lower())


def same_language(lang: str | None, other: str | None) -> bool:
    """Whether both codes are known and stand for one language, as fr and fra do."""
    return bool(lang and other and iso_code(lang) == iso_code(other))


def family_of(lang: str) -> str:
    """The family of a language in the `ud` data, or "" for any other language."""
    families = (name for name, codes in _FAMILIES.items() if iso_code(lang) in map(iso_code, codes.split()))
    return next(families, "")
