"""Tables as CSV or TSV text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from timesim.errors import InputError
from timesim.formats.cells import MAX_COLUMNS, Faulty, Sheet, check_size, tidy
from timesim.formats.decoding import plain_lines, unfenced

MAX_LINES = 100_000
_ROW_LINES = 50  # a quote that is open for longer was never meant to be

#: A spreadsheet takes these for formulas, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+@-]")


def sheets(text: str) -> list[Sheet]:
    """The text as each of the separators would split it."""
    _check_size(text)
    text = unfenced(plain_lines(text))
    if text.rstrip(",;\t| \n").count("\n") >= MAX_LINES:
        raise InputError(f"has more than the limit of {MAX_LINES:,} lines.")
    lines = list(islice(io.StringIO(text), MAX_LINES))
    return [Sheet(_rows(lines, separator), separator=separator) for separator in ",;\t|"]


def write(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table that `sheets` reads back the same, which holds it to the limit on size."""
    text = "".join(map(csv_line, chain([header], rows)))
    _check_size(text)
    return text


def csv_line(cells: Iterable[object]) -> str:
    """One row of CSV, in which each text stays one cell and is no formula. None is empty."""
    guarded = (f"'{c}" if isinstance(c, str) and _FORMULA.match(c.lstrip()) else c for c in cells)
    line = io.StringIO()
    # The writer quotes only those line breaks that it ends its own lines with.
    csv.writer(line, lineterminator="\r\n").writerow(guarded)
    return line.getvalue()[:-2] + "\n"


def _check_size(text: str) -> None:
    check_size(len(text))
    check_size(len(text.encode(errors="replace")))


def _rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    number = line = 0
    while line < len(lines):
        number += 1
        ahead = lines[line : line + _ROW_LINES]
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            fields = next(reader) if lines[line].strip(f"{separator} \n") else []
            line += max(reader.line_num, 1)
        except csv.Error:
            fields = _typed_by_hand(lines[line], separator)
            line += 1
        if any(cells := [_unguarded(tidy(field)) for field in fields[:MAX_COLUMNS]]):
            yield number, cells


def _typed_by_hand(line: str, separator: str) -> list[str]:
    """One line whose quotes break the rules of CSV, such as: 1963,"I have a dream" speech"""
    end = re.escape(separator)
    fields: list[str] = []
    quoted_or_not = rf' *+"((?:[^"]|"")*+)" *{end}|([^{end}]*+){end}'
    for field in re.finditer(quoted_or_not, line.rstrip("\n") + separator):
        if field[1] is not None:
            fields.append(field[1].replace('""', '"'))
        elif field[2].lstrip().startswith('"') and field[2].count('"') % 2:
            fields.append(Faulty("has a quote that is not closed."))
        else:
            fields.append(field[2])
        if len(fields) == MAX_COLUMNS:
            break
    return fields


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
