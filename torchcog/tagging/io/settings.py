"""What a user can say about a text that the file itself does not settle."""

from dataclasses import dataclass

from torchcog.core.errors import UserError
from torchcog.core.settings import Settings, encoding_setting, setting
from torchcog.core.text import check_encoding
from torchcog.tagging.io.formats import TEXT_FORMATS


@dataclass(frozen=True)
class TextReading(Settings):
    """Reading a text"""

    format: str = setting("auto", "The text's format", choices=("auto", *TEXT_FORMATS))
    encoding: str | None = encoding_setting()
    letters: str | None = setting(
        None,
        "Characters that are letters in this language, such as an apostrophe; by default a checkpoint's",
        commas_sweep="never",
    )

    def __post_init__(self) -> None:
        if isinstance(self.letters, list | tuple | set):
            raise UserError(f'letters={self.letters}: give the characters as one string, as in letters="\'7"')
        super().__post_init__()
        check_encoding(self.encoding)
