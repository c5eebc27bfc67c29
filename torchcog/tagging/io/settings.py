"""What a user can say about a text that the file itself does not settle."""

from dataclasses import dataclass

from torchcog.core.settings import Settings, encoding_setting, setting
from torchcog.tagging.io.document import TOKENISED_READERS, UNTOKENISED_READERS


@dataclass(frozen=True)
class TextReading(Settings):
    """Reading a text"""

    format: str = setting(
        "auto", "The text's format", choices=("auto", *UNTOKENISED_READERS, *TOKENISED_READERS)
    )
    encoding: str | None = encoding_setting()
    letters: str | None = setting(
        None,
        "Characters that are letters in this language, such as an apostrophe; by default a checkpoint's",
        commas_sweep="never",
    )
