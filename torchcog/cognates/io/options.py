"""What a user can say about a word list that the file itself does not settle."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from torchcog.cognates.data.sounds.transcription import TRANSCRIPTIONS
from torchcog.core.errors import UserError
from torchcog.core.settings import Settings, encoding_setting, setting
from torchcog.core.text import check_encoding

LANGUAGES_AS_ROWS, LANGUAGES_AS_COLUMNS = "languages_as_rows", "languages_as_columns"
LAYOUTS = ("auto", "long", LANGUAGES_AS_ROWS, LANGUAGES_AS_COLUMNS)
NAMEABLE = ("doculect", "concept", "form", "tokens", "cognates", "loan", "family")


@dataclass(frozen=True)
class Reading(Settings):
    """Reading a word list"""

    transcription: str = setting("auto", "The alphabet of the forms", choices=("auto", *TRANSCRIPTIONS))
    encoding: str | None = encoding_setting()
    layout: str = setting("auto", "A row for each word (long), or a word in each cell", choices=LAYOUTS)
    sheet: str | None = setting(None, "The sheet of a workbook; by default the one with words")
    profile: str | Path | None = setting(None, "An orthography profile, for a practical spelling")
    doculect: str | None = setting(None, "The title of the column of doculects, if it is not recognised")
    concept: str | None = setting(None, "The title of the column of concepts")
    form: str | None = setting(None, "The title of the column of forms")
    tokens: str | None = setting(None, "The title of the column of segmented forms")
    cognates: str | None = setting(
        None, "The title of the column of cognate ids; in export, of the sets to export"
    )
    loan: str | None = setting(None, "The title of the column that marks loans")
    family: str | None = setting(None, "The title of the column of families")
    ignore: Sequence[str] = setting((), "The titles of columns that are kept but not read")
    # How a published benchmark is read: cognate ids are plain labels, and loans are words like any other.
    as_published: bool = False
    needs_sounds: bool = True  # a tree can be made from cognate sets whose forms cannot be read

    def __post_init__(self) -> None:
        super().__post_init__()
        check_encoding(self.encoding)
        if self.profile is not None and self.transcription == "asjp":
            raise UserError("profile: it turns spellings into IPA; leave out transcription=asjp")

    @property
    def named(self) -> dict[str, str]:
        """The title that was given for each meaning."""
        return {key: str(getattr(self, key)) for key in NAMEABLE if getattr(self, key) is not None}
