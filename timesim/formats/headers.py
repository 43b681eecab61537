"""Finding a table's header among its sheets and rows, and the columns that it names."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from statistics import mode

from timesim.errors import InputError, Offer, nearest, shown
from timesim.formats.cells import MAX_COLUMNS, Line, Sheet
from timesim.language import say, translated
from timesim.language.phrases import Listing

_HEADER_SEARCH = 30  # filled rows that may stand above the header
_SAMPLE = 100  # rows below it that tell what its columns hold


@dataclass(frozen=True)
class Column:
    name: str
    #: Other headers that mean the same.
    aliases: tuple[str, ...] = ()
    required: bool = True
    #: Headers that mean the same unless a better one is there, best first.
    stand_ins: tuple[str, ...] = ()
    #: Whether one merged cell may hold for several rows.
    spans: bool = False
    takes_dates: bool = False
    #: Whether any text will do, so that a stray piece of another cell would not be noticed.
    prose: bool = False
    #: Whether a cell looks like one of its values, and unlike a heading.
    fits: Callable[[str], bool] | None = None

    @cached_property
    def spellings(self) -> list[str]:
        return [key(word) for word in (self.name, *self.aliases)]

    @cached_property
    def other_spellings(self) -> list[str]:
        return [key(word) for word in self.stand_ins]


def readable(reader: Callable[[str], object]) -> Callable[[str], bool]:
    """For `Column.fits`: whether the reader takes a cell without a ValueError."""

    def fits(cell: str) -> bool:
        try:
            reader(cell)
        except ValueError:
            return False
        return True

    return fits


@dataclass
class Header:
    """What all rows of a table share."""

    number: int  # of its row
    names: list[str]  # by place: a column's name, or "" for one that is not known
    words: list[str]  # by place: as typed
    columns: Mapping[str, Column]
    sample: list[list[str]] = field(default_factory=list)  # the first rows below it
    #: The columns that were told by their cells.
    guessed: set[str] = field(default_factory=set)
    #: For a column that is missing, the headings of those that might be it.
    rivals: dict[str, list[str]] = field(default_factory=dict)
    #: Each with the number of its row.
    problems: list[tuple[int, str]] = field(default_factory=list)
    #: The options that would let the table load all the same.
    offers: list[Offer] = field(default_factory=list)

    def typed(self, name: str) -> str:
        """A column's heading as it stands in the table."""
        return self.words[self.names.index(name)] if name in self.names else ""

    def filled(self, place: int) -> list[str]:
        """Of the sample, that column's cells that are not empty."""
        return [row[place] for row in self.sample if place < len(row) and row[place]]

    def stands_in(self, name: str) -> bool:
        """Whether the column has another heading than one of its own."""
        return key(self.typed(name)) not in self.columns[name].spellings

    def is_complete(self) -> bool:
        return all(name in self.names for name, column in self.columns.items() if column.required)

    def join(self, words: list[str]) -> list[int | None] | None:
        """If this row heads a further table of the same kind, the place for each of its columns.

        Those that are new are added at the right.
        """
        if any(word[:1].isdigit() for word in words):
            return None
        names = _header([(0, words)], 0, list(self.columns.values())).names
        by_heading = {key(word): place for place, word in enumerate(self.words) if key(word)}
        by_name = {name: place for place, name in enumerate(self.names) if name}
        places = [by_heading.get(key(w), by_name.get(n)) for n, w in zip(names, words, strict=True)]
        known = [place for place in places if place is not None]
        needed = {by_name[name] for name, column in self.columns.items() if column.required}
        if len(known) > len(set(known)) or not needed <= set(known):
            return None
        if len(self.words) + len(places) - len(known) > 2 * MAX_COLUMNS:
            return None
        found = []
        for name, word, place in zip(names, words, places, strict=True):
            if place is None and word:
                place = len(self.words)
                self.names, self.words = [*self.names, name], [*self.words, word]
            found.append(place)
        return found

    def fit(self) -> tuple[bool, int]:
        return self.is_complete(), len(set(self.names) - {""})


#: Corrects and completes a header's names by its sample.
Recognise = Callable[[Header], None]


def key(header: str) -> str:
    """A header without its case, its punctuation and a remark in brackets."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", header[:200].casefold())


def identifier(heading: str) -> str:
    """A heading as a formula spells it, or "" if none can: 'Fame (0-5)' is fame."""
    plain = unicodedata.normalize("NFKC", heading[:200]).lower()
    name = "_".join(re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", plain)))
    return name if name.isidentifier() else ""


def in_row(number: int, cause: str) -> str:
    return f"{say('row {row}', row=number)}: {cause}"


def find(
    sheets: list[Sheet], columns: Sequence[Column], recognise: Recognise | None
) -> tuple[Sheet, Header]:
    """The sheet that holds the table, from the row below its header on, and that header."""
    tops = []
    for sheet in sheets:
        if top := list(islice(sheet.rows, _HEADER_SEARCH + _SAMPLE)):
            tops.append((sheet, top))
            if sheet.separator and _header(top, 0, columns).fit() == (True, len(columns)):
                break  # no other separator can do better
    if not tops:
        raise InputError(say("is empty."))
    found = [_by_headings(top, columns) for _, top in tops]
    if recognise:
        if not (tables := [header for header in found if header.is_complete()]):
            found = tables = [_by_cells(top, h) for (_, top), h in zip(tops, found, strict=True)]
        for header in tables:
            recognise(header)
    ranks = [(h.is_complete(), h.is_complete() and bool(h.sample), h.fit()) for h in found]
    names = [shown(s.name) for (s, _), rank in zip(tops, ranks, strict=True) if s.name and rank[1]]
    if len(names) > 1:
        raise InputError(
            say(
                "has a table in the sheets {names}. Hide all but one of them.", names=Listing(names)
            )
        )
    best = ranks.index(max(ranks))
    (sheet, top), header = tops[best], found[best]
    if not (any(header.names) and (header.is_complete() or any(header.words))):
        required = Listing(translated(column.name) for column in columns if column.required)
        raise InputError(say("has no header row with the columns {names}.", names=required))
    below = [line for line in top if line[0] > header.number]
    return replace(sheet, rows=chain(below, sheet.rows)), header


def _header(top: list[Line], place: int, columns: Sequence[Column]) -> Header:
    number, words = top[place]
    keys = [key(word) for word in words]
    known = {word: column.name for column in columns for word in column.spellings}
    names = [known.get(word, "") for word in keys]
    for column in columns:
        for word in column.other_spellings:
            if word in keys and column.name not in names:
                names[keys.index(word)] = column.name
    sample = [cells for _, cells in top[place + 1 :]]
    return Header(number, names, words, {column.name: column for column in columns}, sample)


def _by_headings(top: list[Line], columns: Sequence[Column]) -> Header:
    """The row that names most columns, unless there is a whole table above it."""
    if (first := _header(top, 0, columns)).fit() == (True, len(columns)):
        return first
    found = [_header(top, place, columns) for place in range(min(len(top), _HEADER_SEARCH + 1))]
    best = found.index(max(found, key=Header.fit))
    return next((h for h in found[: max(best - 1, 0)] if h.is_complete()), found[best])


def _by_cells(top: list[Line], named: Header) -> Header:
    """The row above the first that holds values. `named` is the one that names most columns."""
    columns = list(named.columns.values())
    tests = [column.fits for column in columns if column.required and column.fits]

    def width(cells: list[str]) -> int:
        return sum(map(bool, cells))

    def has_values(cells: list[str]) -> bool:
        return width(cells) > 1 and any(test(cell) for test in tests for cell in cells if cell)

    if any(named.names) and width(named.words) > 1 and not has_values(named.words):
        return named
    start = next(
        (i for i, (_, row) in enumerate(top[: _HEADER_SEARCH + 2]) if has_values(row)), None
    )
    if start is None:
        return named
    if above := [i for i in range(start) if width(top[i][1]) > 1]:
        return _header(top, max(above, key=lambda i: width(top[i][1])), columns)
    if len(rows := top[start:]) < 2:
        return named
    blank = [""] * mode(len(cells) for _, cells in rows)  # the table has no header
    return _header([(rows[0][0] - 1, blank), *rows], 0, columns)


def check(header: Header) -> None:
    """Refuse a header that has a column twice, lacks one, or misspells one."""
    names = header.names
    twice = [name for name in dict.fromkeys(names) if name and names.count(name) > 1]
    faults = [
        say("the header has two columns for {name}.", name=translated(name)) for name in twice
    ]
    for column in (c for c in header.columns.values() if c.name not in names):
        missing = say("the header has no column {name}.", name=translated(column.name))
        if near := header.rivals.get(column.name) or _misspelt(header, column)[:1]:
            which = Listing(map(shown, near), either=True)
            faults.append(f"{missing} {say('If {heading} is it, rename that.', heading=which)}")
        elif column.required:
            faults.append(missing)
    if faults:
        raise InputError(*(in_row(header.number, fault) for fault in faults))


def _misspelt(header: Header, column: Column) -> list[str]:
    """The unknown headings that may be this column's."""
    spellings, found = [word for word in column.spellings if len(word) > 2], []
    for place, (typed, name) in enumerate(zip(header.words, header.names, strict=True)):
        word = key(typed)
        if name or not word or word[-1].isdigit() or (word in spellings and not column.required):
            continue
        if column.required:
            found += [typed] * bool(nearest(word, spellings))
        # An optional column must not pass for left out, but House is not Hours, whatever it holds.
        elif column.fits and any(_is_slip(word, right) for right in spellings):
            cells = header.filled(place)
            found += [typed] * (2 * sum(map(column.fits, cells)) > len(cells))
    return found


def _is_slip(word: str, right: str) -> bool:
    """Whether a word is another with one slip of the finger, or two in a long one."""
    if word == right or word[0] != right[0] or not nearest(word, [right], 0.8):
        return False
    if len(right) <= 3:  # one more letter makes another word: tags, Orte
        return re.sub(r"(.)\1", r"\1", word) == right
    a, b = word, right
    for _ in range(2):  # without what they share at either end
        while a and a[-1:] == b[-1:]:
            a, b = a[:-1], b[:-1]
        a, b = a[::-1], b[::-1]
    return len(right) > 6 or max(len(a), len(b)) == 1 or a == b[::-1]
