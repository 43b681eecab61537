"""Where a table may come from: text, a file, a DataFrame or a list of dicts."""

import os
from collections.abc import Mapping
from itertools import chain
from typing import Any

from timesim.errors import InputError, shown
from timesim.formats import delimited
from timesim.formats.cells import MAX_COLUMNS, MAX_ROWS, Sheet, numbered
from timesim.formats.decoding import decode
from timesim.formats.files import read_bytes
from timesim.language import say

SUFFIXES = (".csv", ".tsv", ".xlsx", ".ods", ".md")


def sheets(source: Any) -> list[Sheet]:
    """The ways to read the source. A file's kind is told by its content, not by its name."""
    if isinstance(source, os.PathLike):
        data = read_bytes(source)
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(say("is an old or locked Excel file. Save it as XLSX or CSV."))
        if data.startswith(b"PK\x03\x04"):
            from timesim.formats import workbooks  # most games need none

            return workbooks.sheets(data)
        return delimited.sheets(decode(data))
    if isinstance(source, str):
        if "\n" not in source and source.lower().endswith(SUFFIXES):
            raise InputError(
                say(
                    "must be the table itself. For the file {name}, add _file to this name.",
                    name=shown(source),
                )
            )
        return delimited.sheets(source)
    if hasattr(source, "itertuples"):  # a DataFrame, told without importing pandas
        return [_frame(source.head(MAX_ROWS + 1).iloc[:, :MAX_COLUMNS])]
    if isinstance(source, list) and all(isinstance(row, Mapping) for row in source):
        header = list(dict.fromkeys(name for row in source for name in row))[:MAX_COLUMNS]
        return [Sheet(numbered(chain([header], (map(row.get, header) for row in source))))]
    raise InputError(say("must be a table as CSV text, not {value}.", value=shown(source)))


def _frame(frame: Any) -> Sheet:
    headings = list(map(_heading, frame.columns))
    if any(frame.index.names) or list(frame.index) != list(range(len(frame))):  # it may be dates
        headings = [*frame.index.names, *headings]
        frame = frame.reset_index(allow_duplicates=True)
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    return Sheet(numbered(chain([headings], rows)))


def _heading(label: object) -> object:
    """Of several rows of headings, as `read_html` gives them, the lowest that says something."""
    levels = label if isinstance(label, tuple) else (label,)
    said = [level for level in levels if level != "" and not str(level).startswith("Unnamed: ")]
    return said[-1] if said else ""
