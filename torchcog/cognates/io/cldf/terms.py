"""The names of CLDF's tables and columns, and of the methods under which torchcog publishes its sets."""

import re

TERMS_URL = "http://cldf.clld.org/v1.0/terms.rdf#"
VALID_ID = re.compile(r"[a-zA-Z0-9_-]+")

FORMS = "FormTable"
LANGUAGES = "LanguageTable"
CONCEPTS = "ParameterTable"
COGNATES = "CognateTable"
COGNATE_SETS = "CognatesetTable"
BORROWINGS = "BorrowingTable"

# In a table with a row per word, these start the titles of the columns that describe its language or concept.
TITLE_PREFIXES = {FORMS: "", LANGUAGES: "LANGUAGE_", CONCEPTS: "PARAMETER_"}

# Columns of the CognateTable.
SLICE = "Segment_Slice"
DOUBT = "Doubt"
DOUBT_COLUMN = {"name": DOUBT, "datatype": "boolean"}
METHOD = "Cognate_Detection_Method"  # Lexibank's column, which tells torchcog's rows from those of experts

# Values of METHOD.
TORCHCOG_METHOD = "torchcog"
TORCHCOG_PARTIAL_METHOD = "torchcog partial"
MANUAL_METHOD = "manual"  # for a word that a person has placed in one of torchcog's sets


def is_torchcog_judgement(method: str, set_id: str) -> bool:
    """Whether a row of the CognateTable belongs to a result of torchcog, corrected or not."""
    is_correction = method == MANUAL_METHOD and set_id.startswith(TORCHCOG_METHOD)
    return is_correction or method.startswith(TORCHCOG_METHOD)
