"""What a user can say about a word list that the file itself does not settle."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from torchcog.cognates.data.sounds.transcription import TRANSCRIPTIONS
from torchcog.core.errors import UserError
from torchcog.core.settings import Settings, encoding_setting, setting
from torchcog.core.text import check_encoding

LANGUAGES_AS_ROWS = "languages_as_rows"
LANGUAGES_AS_COLUMNS = "languages_as_columns"
LAYOUTS = ("auto", "long", LANGUAGES_AS_ROWS, LANGUAGES_AS_COLUMNS)
# The meanings whose column a user can name, each with the setting of the same name.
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
    doculects: Sequence[str] = setting((), "The doculects to keep; by default all", commas_sweep="always")
    concepts: Sequence[str] = setting((), "The concepts to keep; by default all", commas_sweep="always")
    # Whether to read as a published benchmark does: cognate ids are plain labels, and loan marks are ignored.
    as_published: bool = False
    # Whether forms that cannot be read are a problem. A tree, for one, is made from the cognate sets alone.
    needs_sounds: bool = True
    # Whether these settings are for several lists, so that a title, sheet or layout may be meant for another.
    is_shared: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_encoding(self.encoding)
        if self.profile is not None and self.transcription == "asjp":
            raise UserError("profile: it turns spellings into IPA; leave out transcription=asjp")

    @property
    def named(self) -> dict[str, str]:
        """The title that was given for each meaning."""
        return {key: str(getattr(self, key)) for key in NAMEABLE if getattr(self, key) is not None}

    def check_no_sheet(self, source: str) -> None:
        """Refuse the setting `sheet` for a `source` that is no workbook."""
        if self.sheet is not None and not self.is_shared:
            raise UserError(f"{source}: has no sheets; leave out sheet=")
