"""A kit game's cards, from the designer's spreadsheet. The table is a rule parameter."""

import os
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import BeforeValidator, PrivateAttr, ValidationInfo, create_model

from timesim.engine.batch import Array
from timesim.engine.identity import steps_of
from timesim.engine.parameters import parameter
from timesim.errors import InputError, suggest
from timesim.formats import card_tables
from timesim.formats.card_tables import CardTable, card_id, word
from timesim.formats.files import read_bytes
from timesim.kit.rules import Rules
from timesim.language import say, say_number

CARD = "card"
_COSTS = {"cost", "price", "costs", "kosten", "preis", "costo", "prezzo"}


class Words(np.ndarray[Any, Any]):
    """A column of words. It equals a word in any spelling: "Action card" or "action_card"."""

    def __eq__(self, other: object) -> Any:
        return np.asarray(self) == (word(other) if isinstance(other, str) else np.asarray(other))

    def __ne__(self, other: object) -> Any:
        return ~(self == other)


class Cards:
    """What `self.cards` is: each column as a [card] array, by its heading."""

    def __init__(self, table: CardTable) -> None:
        self._table = table
        self._ids = tuple(map(card_id, table.names))

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, name: str) -> Array:
        table = self._table
        if heading := table.heading(name):
            cells = table.columns[heading]
        elif name in _OF_EVERY_CARD:
            cells = table.names
        else:
            hint = suggest(name, map(word, table.columns))
            raise InputError(f"cards: {say('the header has no column {name}.', name=name)} {hint}")
        if isinstance(cells[0], int):
            values = np.array(cells, np.int64)
        else:
            values = np.array([word(str(cell)) for cell in cells]).view(Words)
        values.setflags(write=False)  # all games share it
        return values

    def __getattr__(self, name: str) -> Array:
        if name.startswith("__") or name == "_table":
            raise AttributeError(name)
        values = vars(self)[name] = self[name]
        return values


_OF_EVERY_CARD = ("name", "id")


@lru_cache(maxsize=64)
def cards_of(text: str) -> Cards:
    return Cards(card_tables.stored(text))


def cost_headings(table: CardTable) -> list[str]:
    """Of the columns that say what a card costs."""
    numbers = filter(table.holds_numbers, table.columns)
    return [heading for heading in numbers if {*word(heading).split("_")} & _COSTS]


class Sheet:
    """What `kit.cards` declares."""

    def __init__(self, source: object, axis: str, name: str = "") -> None:
        self.source, self.axis, self.name = source, axis, name

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, state: Any, owner: type | None = None) -> Any:
        return self if state is None else cards_of(getattr(state.rules, self.name))

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker is sent the table itself, and where the file lies is no part of an edition.
        return Sheet, (None, self.axis, self.name)

    def content(self) -> bytes | None:
        """Of its file, to tell whether that has been edited. None if there is none to read."""
        try:
            return read_bytes(self.source) if isinstance(self.source, Path) else None
        except InputError:
            return None


def cards(source: object, axis: str = CARD) -> Any:
    """Declares the game's cards: a table with a row for each, and a column of their names.

    It gives the game an axis, and each column as an array along it. Each cell is a rule parameter,
    such as `cards.golden_goose.cost`.

    Parameters
    ----------
    source
        A CSV, XLSX or ODS file beside the game's own file; or the table as text or a DataFrame.
    axis
        The name of the axis, for a game with a second table.

    Examples
    --------
    >>> cards = kit.cards("market_cards.csv")
    >>> self.coins[self.mover] -= self.cards.cost[card]
    """
    if isinstance(source, os.PathLike) or (isinstance(source, str) and "\n" not in source):
        beside = Path(sys._getframe(1).f_globals.get("__file__") or "cell").parent
        source = (beside / os.path.expanduser(source)).absolute()
    return Sheet(source, axis)


def sheets_of(game: type) -> dict[str, Sheet]:
    members = {name: m for base in reversed(game.__mro__) for name, m in vars(base).items()}
    return {name: member for name, member in members.items() if isinstance(member, Sheet)}


def columns_read(game: type, name: str) -> tuple[str, ...]:
    """Those that its methods name as `self.cards.cost`, so that a faulty one is told at once."""
    members = [member for base in game.__mro__ for member in vars(base).values()]
    functions = (getattr(member, "play", member) for member in members)
    steps = (step for f in functions if hasattr(f, "__code__") for step in steps_of(f.__code__))
    found = (
        after.argval
        for step, after in pairwise(s for s in steps if s.opname != "EXTENDED_ARG")
        if step.opname == after.opname == "LOAD_ATTR" and step.argval == name
    )
    return tuple(column for column in dict.fromkeys(found) if column not in _OF_EVERY_CARD)


class CardRules(Rules):
    """The parameters of a game with tables of cards."""

    #: By table, the rows of the game's own file that are no cards.
    NOTES: ClassVar[Mapping[str, Sequence[int]]] = {}
    #: By table, the file that was given in place of the game's own, and such rows of that.
    _given: dict[str, tuple[object, list[int]]] = PrivateAttr(default_factory=dict)

    def model_post_init(self, context: Any) -> None:
        self._given = (context or {}).get("tables", {})

    def with_entry(self, name: str, path: Sequence[str | int], value: object) -> str:
        return card_tables.stored(getattr(self, name)).with_cell(path, value).written()

    def file(self, name: str) -> Path | None:
        """The file that a table was read from, if a user has given one."""
        source = self._given.get(name, [None])[0]
        return source.absolute() if isinstance(source, Path) else None

    def cells(self) -> dict[str, int]:
        tables = {name: card_tables.stored(getattr(self, name)) for name in self.TABLES}
        return {
            f"{name}.{card_id(card)}.{word(heading)}": cell
            for name, table in tables.items()
            for row, card in enumerate(table.names)
            for heading, cells in table.columns.items()
            if isinstance(cell := cells[row], int)
        }

    def remarks(self) -> list[str]:
        found = []
        for name in self.TABLES:
            if rows := self._given[name][1] if name in self._given else self.NOTES.get(name):
                text = say_number(
                    "Row {rows} of the cards is taken for a note, and not for a card.",
                    "Rows {rows} of the cards are taken for notes, and not for cards.",
                    len(rows),
                    rows=", ".join(map(str, rows)),
                )
                found.append(text)
        return [*found, *super().remarks()]


def _checked(
    needed: tuple[str, ...], numbers: tuple[str, ...], source: object, info: ValidationInfo
) -> str:
    table, notes = card_tables.read(source, needed, numbers)
    if info.context is not None:
        info.context.setdefault("tables", {})[info.field_name] = source, notes
    return table.written()


class OwnTable(NamedTuple):
    """A table as the game's own file holds it."""

    name: str
    text: str
    #: The columns that the rules read.
    needed: tuple[str, ...]
    #: The numbers of the rows that are no cards.
    notes: tuple[int, ...]


Tables = tuple[OwnTable, ...]


def rules_with(own: type[Rules], tables: Tables) -> type[Rules]:
    """A game's parameters, and among them its tables with these defaults."""
    if not tables:
        return own
    fields: dict[str, Any] = {}
    for name, text, needed, _ in tables:
        table = card_tables.stored(text)
        numbers = tuple(n for n in needed if table.holds_numbers(table.heading(n) or ""))
        kind = Annotated[str, BeforeValidator(partial(_checked, needed, numbers))]
        fields[name] = kind, parameter(text, "designer", "The cards, as CSV text.")
        fields[f"{name}_file"] = None, parameter(None, "designer", "A file to read the cards from.")
    bases = (CardRules,) if own is Rules else (own, CardRules)
    model: Any = create_model(own.__name__, __base__=bases, **fields)
    model.NOTES = {table.name: table.notes for table in tables}
    model.TABLES = tuple(model.NOTES)
    made: type[Rules] = model
    return made
