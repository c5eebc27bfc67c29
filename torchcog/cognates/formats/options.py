"""What a user can say about a word list that the file itself does not settle."""

from dataclasses import dataclass
from pathlib import Path

from torchcog.cognates.sounds.transcription import check_transcription
from torchcog.core.errors import UserError, check_choice
from torchcog.core.text import check_encoding

LANGUAGES_AS_ROWS, LANGUAGES_AS_COLUMNS = "languages_as_rows", "languages_as_columns"
LAYOUTS = ("auto", "long", LANGUAGES_AS_ROWS, LANGUAGES_AS_COLUMNS)
NAMEABLE = ("doculect", "concept", "form", "tokens", "cognates", "loan", "family")


@dataclass(frozen=True)
class Reading:
    transcription: str = "auto"
    encoding: str | None = None  # of text that is not Unicode
    layout: str = "auto"
    sheet: str | None = None
    profile: str | Path | None = None  # an orthography profile
    # The titles of columns.
    doculect: str | None = None
    concept: str | None = None
    form: str | None = None
    tokens: str | None = None
    cognates: str | None = None
    loan: str | None = None
    family: str | None = None
    ignore: tuple[str, ...] = ()  # kept, but given no meaning
    # How a published benchmark is read: cognate ids are plain labels, and loans are words like any other.
    as_published: bool = False
    needs_sounds: bool = True  # a tree can be made from cognate sets whose forms cannot be read

    def __post_init__(self) -> None:
        check_transcription(self.transcription)
        check_encoding(self.encoding)
        check_choice("layout", self.layout, LAYOUTS)
        if self.profile is not None and self.transcription == "asjp":
            raise UserError("profile: it turns spellings into IPA; leave out transcription=asjp")
        titles = [self.ignore] if isinstance(self.ignore, str) else self.ignore or ()
        object.__setattr__(self, "ignore", tuple(map(str, titles)))

    @property
    def named(self) -> dict[str, str]:
        """The title that was given for each meaning."""
        return {key: str(getattr(self, key)) for key in NAMEABLE if getattr(self, key) is not None}
