"""Language codes."""

# ISO 639-3 for the two-letter codes of the `ud` data, and for macrolanguages the variety that it holds.
_CODES = """af:afr ar:arb ara:arb cs:ces cy:cym de:deu en:eng es:spa eu:eus fa:pes fas:pes fi:fin fr:fra
ga:gle ha:hau he:heb hi:hin hu:hun id:ind it:ita ja:jpn lg:lug lv:lav mt:mlt pt:por ro:ron ru:rus rw:kin
si:sin sv:swe sw:swh swa:swh ta:tam tr:tur ug:uig ur:urd vi:vie wo:wol yo:yor zh:cmn zho:cmn zu:zul"""
ISO_CODES = {code: iso for code, _, iso in (pair.partition(":") for pair in _CODES.split())}
_FAMILIES = {
    "Indo-European": "af cs cy de en es fa fr ga hi it lv pt ro ru si sv ur",
    "Afro-Asiatic": "ar cop ha he mt",
    "Niger-Congo": "lg rw sw wo yo zu",
    "Uralic": "fi hu",
    "Turkic": "tr ug",
    **{"Austroasiatic": "vi", "Austronesian": "id", "Basque": "eu", "Dravidian": "ta"},
    **{"Japonic": "ja", "Sino-Tibetan": "zh"},
}


def iso_code(lang: str) -> str:
    return ISO_CODES.get(lang.lower(), lang.lower())


def family_of(lang: str) -> str:
    """Of a language in the `ud` data, or else ""."""
    return next(
        (name for name, langs in _FAMILIES.items() if iso_code(lang) in map(iso_code, langs.split())), ""
    )
