"""A kit game as the catalogue holds it: its engine, and a plain stand-in for every other part."""

import pickle
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4
from weakref import WeakValueDictionary

from timesim import catalog
from timesim.engine.description import Description
from timesim.errors import InputError, located, shown
from timesim.kit import plan
from timesim.kit.engine import KitEngine
from timesim.kit.game import Game
from timesim.kit.sending import packed

if TYPE_CHECKING:
    from timesim.bots.features import Features
    from timesim.engine.workshop import Workshop
    from timesim.lab.run.measuring import Watcher
    from timesim.ui.figures import Painter

G = TypeVar("G", bound=type[Game])


@dataclass(frozen=True, eq=False)
class KitDescription(Description):
    #: Names it in all processes.
    token: str = ""

    def __reduce__(self) -> tuple[Any, ...]:
        # The engine's class is made at run time, so a worker makes its own.
        assert issubclass(self.engine, KitEngine)
        return _received, (self.token, packed(self.engine.game))


_made_here = WeakValueDictionary[str, Description]()


@lru_cache(maxsize=16)  # a worker is sent it with every batch
def _described_once(game: Any, token: str) -> Description:
    return _described(game, token)


def _received(token: str, content: bytes) -> Description:
    # To unpack a class where it was written would cut its methods off from their notebook.
    if not (described := _made_here.get(token)):
        catalog.add(described := _described_once(pickle.loads(content), token))
    return described


def _workshop(game: type[Game]) -> "Workshop":
    from timesim.kit.plain.workshop import PlainWorkshop

    return PlainWorkshop(game)


def _watcher(game: type[Game]) -> "type[Watcher]":
    from timesim.kit.plain.metrics import watcher_of

    return watcher_of(game)


def _features() -> "type[Features]":
    from timesim.kit.features import KitFeatures

    return KitFeatures


def _painter() -> "Painter":
    from timesim.kit.plain import painter

    return painter


def describe(game: type[Game]) -> Description:
    """Raises `InputError` with all that is wrong with the class."""
    with located(f"{game.__name__}: "):
        if faults := list(plan.faults(game)):
            raise InputError(*faults)
    token = uuid4().hex
    described = _made_here[token] = _described(game, token)
    return described


catalog.DESCRIBERS[Game] = describe


def _described(game: type[Game], token: str) -> Description:
    about = {name: getattr(game, name) for name in ("name", "title", "player_range", "score_unit")}
    about |= {"game": game, "rules_model": game.Rules}
    return KitDescription(
        type(game.__name__, (KitEngine,), about),
        workshop=partial(_workshop, game),
        watcher=partial(_watcher, game),
        features=_features,
        painter=_painter,
        token=token,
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
