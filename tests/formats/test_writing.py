"""What is written stays whole."""

import csv
import io
import os

import pytest

from timesim.formats.delimited import csv_line
from timesim.formats.files import remove_stale_drafts


@pytest.mark.parametrize("text", ["a\r=1+1", "a\n=1+1", "a\r\nb", 'a",=1', "a,b", ""])
def test_a_text_stays_one_cell(text):
    line = csv_line([text, -1, None])
    assert list(csv.reader(io.StringIO(line, newline=""))) == [[text, "-1", ""]]


@pytest.mark.parametrize("text", ["=1+1", "\r=1+1", "\t@x", " +1", "-1", "\uff1d1"])
def test_a_text_is_no_formula(text):
    assert next(csv.reader(io.StringIO(csv_line([text]), newline=""))) == [f"'{text}"]


@pytest.mark.parametrize("mark", ";\t\x0b\x85\u2028")
def test_what_another_spreadsheet_splits_at_is_quoted(mark):
    assert csv_line([f"a{mark}=1", 2]) == f'"a{mark}=1",2\n'


def test_only_old_drafts_are_removed(tmp_path):
    names = [".timesim-old.tmp", "old.tmp", ".timesim-new.tmp"]
    for name in names:
        (tmp_path / name).touch()
    for name in names[:2]:
        os.utime(tmp_path / name, (0, 0))
    remove_stale_drafts(tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == set(names[1:])
