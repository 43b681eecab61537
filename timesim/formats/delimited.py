"""Tables as CSV or TSV text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from timesim.errors import InputError
from timesim.formats.cells import MAX_COLUMNS, Faulty, Line, Sheet, check_size, tidy
from timesim.formats.decoding import plain_lines, unfenced
from timesim.language import numeral, say

MAX_LINES = 100_000
_ROW_LINES = 50  # a quote that is open for longer was never meant to be

#: A spreadsheet takes these for formulas, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[-=+@\uff0d\uff1d\uff0b\uff20]")
#: What ends a cell in CSV, and what else does so in some spreadsheet or other.
_BREAK, _ANY_BREAK = re.compile(r'[,"\r\n]'), re.compile(r'[,;"\t-\r\x1c-\x1e\x85\u2028\u2029]')
#: In Markdown: the line below a table's header, what ends a table, and bold text and links.
_RULE = re.compile(r"(?=[^|]*\|)(?=.*(?:--|:-|-:))[-:| \t]+\n?")
_HEADING = re.compile(r"#+ [^|]|[-_*]{3,}$|\*\*[^|]*$")
_MARKUP = re.compile(r"\*\*|\[([^\[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*\)")


def sheets(text: str) -> list[Sheet]:
    """The text as each of the separators would split it."""
    _check_size(text)
    text = unfenced(plain_lines(text))
    if text.rstrip(",;\t| \n").count("\n") >= MAX_LINES:
        raise InputError(say("has more than the limit of {n} lines.", n=numeral(MAX_LINES)))
    lines = list(islice(io.StringIO(text), MAX_LINES))
    found = [Sheet(_rows(lines, separator), separator=separator) for separator in ",;\t"]
    return [*found, Sheet(_rows(_without_markdown(lines), "|"), separator="|")]


def _without_markdown(lines: list[str]) -> list[str]:
    """If there are Markdown tables, just their rows. All else becomes empty lines."""
    if not (rule := next(filter(_RULE.fullmatch, lines), "")):
        return lines
    is_framed, kept = rule.lstrip().startswith("|"), [""]
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        text = line.strip()
        has_bars = "|" in (text[:1] + text[-1:] if is_framed else text)
        goes_on = text and kept[-1] and not _HEADING.match(text)
        kept.append(line if has_bars or goes_on or _RULE.fullmatch(below) else "")
    return ["\n" if _RULE.fullmatch(line) else _MARKUP.sub(r"\1", line) for line in kept[1:]]


def write(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table in the plain form that games store and compare, and `sheets` reads back the same."""
    text = "".join(_line(row, _BREAK) for row in chain([header], rows))
    _check_size(text)
    return text


def csv_line(cells: Iterable[object], separator: str = ",") -> str:
    """One row for a spreadsheet, in which each text stays one cell and is no formula."""
    return _line(cells, _ANY_BREAK, separator)


def _line(cells: Iterable[object], breaks: re.Pattern[str], separator: str = ",") -> str:
    """`csv.writer` cannot be told what to quote, and lets a carriage return through."""
    fields = []
    for cell in cells:
        text = "" if cell is None else str(cell)
        if isinstance(cell, str) and _FORMULA.match(text.lstrip()):
            text = f"'{text}"
        fields.append('"{}"'.format(text.replace('"', '""')) if breaks.search(text) else text)
    return (separator.join(fields) or '""') + "\n"


def _check_size(text: str) -> None:
    check_size(len(text))
    check_size(len(text.encode(errors="replace")))


def _rows(lines: list[str], separator: str) -> Iterator[Line]:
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
            fields.append(Faulty(say("has a quote that is not closed.")))
        else:
            fields.append(field[2])
        if len(fields) == MAX_COLUMNS:
            break
    return fields


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
