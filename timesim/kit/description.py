"""A kit game as the catalogue holds it: its engine, and a plain stand-in for every other part."""

import pickle
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4
from weakref import WeakValueDictionary

from timesim import catalog
from timesim.engine.description import Description
from timesim.errors import InputError, located, shown
from timesim.formats import card_tables
from timesim.kit import plan
from timesim.kit.card_sheet import OwnTable, Tables, columns_read, rules_with, sheets_of
from timesim.kit.engine import KitEngine
from timesim.kit.features import KitFeatures
from timesim.kit.game import Game
from timesim.kit.plain.hints import KitHints
from timesim.kit.plain.metrics import watcher_of
from timesim.kit.plain.workshop import PlainWorkshop
from timesim.kit.sending import packed

if TYPE_CHECKING:
    from timesim.ui.figures import Painter

G = TypeVar("G", bound=type[Game])


@dataclass(frozen=True, eq=False)
class KitDescription(Description):
    #: Names it in all processes.
    token: str = ""
    tables: Tables = ()
    #: By what the files of its cards hold, the latest description.
    edits: dict[tuple[bytes | None, ...], Description] = field(default_factory=dict)

    @property
    def game(self) -> type[Game]:
        assert issubclass(self.engine, KitEngine)
        return self.engine.game

    def current(self) -> Description:
        if not self.edits:
            return self
        now, (latest,) = _contents(self.game), self.edits.values()
        # A spreadsheet program may take the file away for a moment while it saves.
        if now not in self.edits and None not in now:
            latest = describe(self.game)
            self.edits.clear()
            self.edits[now] = latest
        return latest

    def __reduce__(self) -> tuple[Any, ...]:
        # The engine's class is made at run time, so a worker makes its own.
        return _received, (self.token, packed(self.game), self.tables)


def _contents(game: type[Game]) -> tuple[bytes | None, ...]:
    files = (sheet for sheet in sheets_of(game).values() if isinstance(sheet.source, Path))
    return tuple(sheet.content() for sheet in files)


_made_here = WeakValueDictionary[str, Description]()


@lru_cache(maxsize=16)  # a worker is sent it with every batch
def _described_once(game: Any, token: str, tables: Tables) -> Description:
    return _described(game, token, tables)


def _received(token: str, content: bytes, tables: Tables) -> Description:
    # To unpack a class where it was written would cut its methods off from their notebook.
    if not (described := _made_here.get(token)):
        catalog.add(described := _described_once(pickle.loads(content), token, tables))
    return described


def _painter() -> "Painter":
    from timesim.kit.plain import painter  # with matplotlib, which is slow to load

    return painter


def describe(game: type[Game]) -> Description:
    """Raises `InputError` with all that is wrong with the class."""
    with located(f"{game.__name__}: "):
        if faults := list(plan.faults(game)):
            raise InputError(*faults)
    token, contents, tables = uuid4().hex, _contents(game), []
    for name, sheet in sheets_of(game).items():
        needed = columns_read(game, name)
        table, notes = card_tables.read(sheet.source, needed)
        tables.append(OwnTable(name, table.written(), needed, tuple(notes)))
    described = _made_here[token] = _described(game, token, tuple(tables))
    if contents:
        described.edits[contents] = described
    return described


catalog.DESCRIBERS[Game] = describe


def _described(game: type[Game], token: str, tables: Tables) -> KitDescription:
    about = {name: getattr(game, name) for name in ("name", "title", "player_range", "score_unit")}
    about |= {"game": game, "rules_model": rules_with(game.Rules, tables)}
    return KitDescription(
        type(game.__name__, (KitEngine,), about),
        workshop=partial(PlainWorkshop, game),
        watcher=partial(watcher_of, game),
        features=lambda: KitFeatures,
        painter=_painter,
        hints=lambda: KitHints,
        token=token,
        tables=tables,
    )


def add(game: G) -> G:
    """Make a game known by its name in this process and its workers, without a package.

    It takes the place of an earlier one of that name, so a notebook's cell can be run again.

    Parameters
    ----------
    game
        A subclass of `kit.Game`. It is returned, so that this can be a decorator.

    Examples
    --------
    >>> @kit.add
    ... class Race(kit.Game): ...
    >>> timesim.new("race")
    """
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise InputError(f"game: {shown(game)} is no subclass of kit.Game.")
    catalog.add(describe(game))
    return game
