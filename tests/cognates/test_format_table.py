"""The table of file formats."""

from pkgutil import resolve_name

import pytest

from torchcog import UserError, export, read_cognates
from torchcog.cognates.io import formats


def write_labels(sets, file, writing):
    file.write(f"{writing.flavour} {len(sets.labels)}")


def test_every_row_names_functions_and_suffixes_of_its_own():
    for row in formats.FORMATS:
        assert all(callable(resolve_name(name)) for name in (row.reader, row.writer) if name)
        assert bool(row.flavours) == bool(row.writer)
    suffixes = [suffix for row in formats.FORMATS for suffix in row.suffixes]
    assert len(set(suffixes)) == len(suffixes)


def test_a_new_format_takes_a_writer_and_a_row(monkeypatch, write, tmp_path):
    row = formats.Format("labels", (".labels",), ("plain", "fancy"), f"{__name__}:write_labels")
    monkeypatch.setattr(formats, "FORMATS", (*formats.FORMATS, row))
    sets = read_cognates("sample")
    export(sets, tmp_path / "a.labels")
    assert (tmp_path / "a.labels").read_text() == "plain 480"
    with pytest.raises(UserError, match="already exists"):
        export(sets, write("mine", "b.labels"))


def test_a_format_that_is_only_read_is_not_written(tmp_path):
    with pytest.raises(UserError, match="no format has this suffix"):
        export(read_cognates("sample"), tmp_path / "a.ods")
