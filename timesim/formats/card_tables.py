"""A designer's table of cards: a name, a number of copies, and any columns of numbers or words."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial

from timesim.errors import InputError, not_known, shown, suggest
from timesim.formats import copies, delimited, sheets, sources
from timesim.formats.cells import Faulty, Sheet, tidy
from timesim.formats.headers import Column, Header, Recognise, find, identifier, in_row, readable
from timesim.formats.number_columns import MAX_NUMBER
from timesim.formats.numbers import whole_number
from timesim.formats.sheets import Row
from timesim.language import numeral, say

MAX_CARDS = 2000
NAME, COPIES = "name", "copies"
#: Ends the heading of a column of results, which is no part of the game.
MEASURED = "(Timesim)"

_NOTE = re.compile(r"[#*/(=>-].*|.*:|.*: .*\.|(?i:notes?|todo|notiz|nota)\b.*:.*|(?:\S+ ){6}.*")

Cell = int | str


def card_id(name: str) -> str:
    """In lower case, with an underscore for each run of anything but letters and digits."""
    signs = unicodedata.normalize("NFC", name).lower()
    kept = (sign if unicodedata.category(sign)[0] in "LMN" else "_" for sign in signs)
    return re.sub("_+", "_", "".join(kept))


def word(text: str) -> str:
    """What two spellings of one name or heading have in common."""
    return card_id(text).strip("_")


@dataclass(frozen=True)
class CardTable:
    names: tuple[str, ...]
    #: By heading as it was typed, each card's cell. A column is all numbers or all text.
    columns: dict[str, tuple[Cell, ...]]

    def heading(self, name: str) -> str | None:
        """Of the column that is spelt so, with or without its remark in brackets."""
        if name == COPIES:
            return copies.heading(h for h in self.columns if self.holds_numbers(h))
        return _heading(name, self.columns)

    def holds_numbers(self, heading: str) -> bool:
        return isinstance(self.columns[heading][0], int)

    @property
    def numbers(self) -> list[str]:
        """The names of its columns of numbers."""
        return [
            COPIES if heading == self.heading(COPIES) else word(heading)
            for heading in filter(self.holds_numbers, self.columns)
        ]

    def written(self) -> str:
        """As a game stores it."""
        rows = zip(self.names, *self.columns.values(), strict=True)
        return delimited.write([NAME, *self.columns], rows)

    def with_cell(self, path: Sequence[str | int], value: object) -> "CardTable":
        """A path is a card and a column."""
        known = [word(name) for name in self.names]
        if len(path) != 2:
            example = f"cards.{known[0]}.{word(next(iter(self.columns)))}"
            raise InputError(say("name one cell, as in {example}.", example=example))
        card, column = (word(str(step)) for step in path)
        if card not in known:
            raise InputError(not_known(path[0], known))
        if not (heading := self.heading(column)):
            raise InputError(not_known(path[1], map(word, self.columns)))
        cell: Cell = tidy(value)
        try:
            if self.holds_numbers(heading):
                is_copies = heading == self.heading(COPIES)
                limits = (0, copies.MAX_COPIES) if is_copies else (-MAX_NUMBER, MAX_NUMBER)
                cell = whole_number(str(cell), *limits)
        except ValueError as error:
            raise InputError(str(error)) from None
        cells = list(self.columns[heading])
        cells[known.index(card)] = cell
        return CardTable(self.names, self.columns | {heading: tuple(cells)})


def _heading(name: str, headings: Iterable[str]) -> str | None:
    spellings = {identifier(each): each for each in reversed(list(headings))}
    return (spellings | {word(each): each for each in headings}).get(word(name))


def number(cell: str) -> int:
    """An empty cell and a dash are 0."""
    if cell in ("", "-", "–", "—"):
        return 0
    return whole_number(cell.strip("$€£ ") or cell, -MAX_NUMBER, MAX_NUMBER)


is_number = readable(number)

_NAMES = Column(
    NAME,
    ("card name", "cardname", "kartenname", "nome", "nome carta", "nome della carta"),
    stand_ins=("title", "card title", "titel", "titolo", "card", "karte", "carta", "bezeichnung"),
    # Without a heading that is known, the header is the row above the first number.
    fits=is_number,
)


def _first_words_are_names(header: Header) -> None:
    """Where no heading says which column names the cards, it is the first that could."""
    for place, heading in enumerate(header.words if NAME not in header.names else ()):
        cells = header.filled(place)
        texts = {cell for cell in cells if not is_number(cell)}
        if heading and 4 * len(texts) > 3 * len(cells):
            header.names[place] = NAME
            return


def _recogniser(source: object, needed: Collection[str]) -> Recognise:
    """Of a workbook's several tables, the cards are the one with the columns that are needed."""

    def only_with_those(header: Header) -> None:
        _first_words_are_names(header)
        if not all(_heading(name, header.words) for name in needed if name != COPIES):
            header.names = [""] * len(header.names)

    if isinstance(source, os.PathLike) and needed:
        with suppress(InputError):
            if find(sources.sheets(source), [_NAMES], only_with_those)[1].is_complete():
                return only_with_those
    return _first_words_are_names


def place(source: object, needed: Collection[str]) -> tuple[Sheet, list[Row]]:
    """The whole sheet that holds the cards, and their rows in it."""
    recognise = _recogniser(source, needed)
    rows = sheets.read(source, [_NAMES], _without_notes, recognise, every_row=True)
    found, every = find(sources.sheets(source), [_NAMES], recognise)[0], sources.sheets(source)
    return next(s for s in every if (s.name, s.separator) == (found.name, found.separator)), rows


def read(
    source: object, needed: Collection[str] = (), numbers: Collection[str] = ()
) -> tuple[CardTable, list[int]]:
    """The table, and the numbers of the rows that were taken for notes.

    The rules read the `needed` columns, so these must be there and have no odd cell. Those among
    `numbers` must hold numbers.
    """
    build = partial(_table, needed=needed, numbers=numbers)
    return sheets.read(source, [_NAMES], build, _recogniser(source, needed), every_row=True)


@lru_cache(maxsize=64)
def stored(text: str) -> CardTable:
    return read(text)[0]


def _without_notes(rows: list[Row]) -> list[Row]:
    """A row with one cell is a note or a heading, unless it may be a card with nothing on it."""
    cards = [row for row in rows if row.others and row.cells.get(NAME)]
    full, names = [dict(row.others) for row in cards], [row.cells[NAME] for row in cards]
    last = cards[-1].number if cards else 0
    always = [heading for heading in full[0] if all(heading in r for r in full)] if full else []
    has_words = any(not is_number(full[0][heading]) for heading in always)
    never_bare = len(always) > 1 and (has_words or copies.heading(always))

    def is_note(row: Row) -> bool:
        if not (name := row.cells.get(NAME)):
            # Between the cards it is one whose name was forgotten. Below them it may be sums.
            return row.number > last or sum(is_number(cell) for _, cell in row.others) < 2
        if row.others:
            return sheets.is_total([name, *(cell for _, cell in row.others)])
        is_heading = name.isupper() and not any(other.isupper() for other in names)
        return bool(never_bare or (full and (is_heading or _NOTE.fullmatch(name))))

    return [row for row in rows if not is_note(row)]


def _table(
    lines: list[Row], needed: Collection[str], numbers: Collection[str]
) -> tuple[CardTable, list[int]]:
    header, rows = lines[0].header, _without_notes(lines)
    if not rows:
        raise InputError(say("has no rows below its header."))
    check_number(len(rows), MAX_CARDS)
    headings = _headings(header, [name for name in needed if name != COPIES])
    names, (quantity, times) = _names(rows), copies.read(rows)
    columns: dict[str, tuple[Cell, ...]] = {}
    if not quantity and not _heading(COPIES, headings):
        columns[COPIES] = (1,) * len(rows)
    read, counted = ({_heading(name, headings) for name in own} for own in (needed, numbers))
    for heading in headings:
        if heading == quantity or (not quantity and heading == _heading(COPIES, headings)):
            columns[heading] = tuple(times.get(row.number, 1) for row in rows)
            if not quantity:
                _column(rows, heading, strict=True, counts=True)
        else:
            columns[heading] = _column(rows, heading, heading in read, heading in counted)
    notes = sorted({row.number for row in lines} - {row.number for row in rows})
    return CardTable(names, columns), notes


def check_number(cards: int, most: int) -> None:
    if cards > most:
        sizes = {"n": numeral(cards), "most": numeral(most)}
        raise InputError(say("has {n} cards, but the limit is {most}.", **sizes))


def _headings(header: Header, needed: list[str]) -> list[str]:
    """Those of the columns beside the name."""
    pairs = zip(header.words, header.names, strict=True)
    found = [text for text, name in pairs if word(text) and not name and MEASURED not in text]
    spelt = [word(heading) for heading in found]
    twice = [name for name in dict.fromkeys(spelt) if spelt.count(name) > 1]
    faults = [say("the header has two columns for {name}.", name=name) for name in twice]
    faults += [
        f"{say('the header has no column {name}.', name=name)} {suggest(name, spelt)}"
        for name in needed
        if not _heading(name, found)
    ]
    if faults:
        raise InputError(*(in_row(header.number, fault) for fault in faults))
    return found


def _names(rows: list[Row]) -> tuple[str, ...]:
    def checked(cell: str) -> str:
        if not cell:
            raise ValueError(say("is empty."))
        if not word(cell):
            raise ValueError(say("{text} needs a letter or a digit.", text=shown(cell)))
        return cell

    names, first = [row.read(NAME, checked, "") for row in rows], dict[str, int]()
    for row, name in zip(rows, names, strict=True):
        if name:
            row.claim(NAME, word(name), first)
    return tuple(names)


def _column(rows: list[Row], heading: str, strict: bool, counts: bool) -> tuple[Cell, ...]:
    """Numbers if all cells are. If most are, the rest are faults where the rules read them."""
    cells = [dict(row.others).get(heading, "") for row in rows]
    odd = [(row, cell) for row, cell in zip(rows, cells, strict=True) if not is_number(cell)]
    if not odd:
        return tuple(map(number, cells))
    with_digits = sum(any(map(str.isdigit, cell)) and " " not in cell for cell in cells)
    mostly = 2 * len(odd) <= sum(map(bool, cells)) or all(_is_fraction(cell) for _, cell in odd)
    for row, cell in odd:
        if strict and isinstance(cell, Faulty):
            row.complain(shown(heading), cell)
        elif counts or (strict and mostly and with_digits):
            try:
                number(cell)
            except ValueError as error:
                row.complain(shown(heading), str(error))
    return tuple("" if isinstance(cell, Faulty) else str(cell) for cell in cells)


def _is_fraction(cell: str) -> bool:
    return bool(re.fullmatch(r"[+-]?\d*[.,]\d+", cell))
