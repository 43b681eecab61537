"""A kit game as the catalogue holds it: its engine, and a plain stand-in for every other part."""

from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from timesim import catalog
from timesim.bots.holdings import digest, holdings
from timesim.engine.description import Description
from timesim.errors import InputError, located, shown
from timesim.kit import plan
from timesim.kit.declarations import Verb
from timesim.kit.engine import KitEngine
from timesim.kit.game import Game

if TYPE_CHECKING:
    from timesim.engine.workshop import Workshop
    from timesim.lab.run.measuring import Watcher
    from timesim.ui.figures import Painter

G = TypeVar("G", bound=type[Game])


class _Described(Description):
    def __reduce__(self) -> tuple[Any, ...]:
        # The engine's class is made at run time, so a worker makes its own.
        assert issubclass(self.engine, KitEngine)
        return _in_a_worker, (self.engine.game, self.engine.edition)


def _in_a_worker(game: type[Game], edition: str) -> Description:
    catalog.add(described := describe(game, edition))
    return described


def _workshop(game: type[Game]) -> "Workshop":
    from timesim.kit.plain.workshop import PlainWorkshop

    return PlainWorkshop(game)


def _watcher(game: type[Game]) -> "type[Watcher]":
    from timesim.kit.plain.metrics import watcher_of

    return watcher_of(game)


def _painter() -> "Painter":
    from timesim.kit.plain import painter

    return painter


def _edition(game: type[Game]) -> str:
    """A digest of its code, with the helpers and constants that this refers to."""
    own = [vars(base) for base in game.__mro__ if base not in Game.__mro__]
    members = [
        (name, member.play if isinstance(member, Verb) else member)
        for each in own
        for name, member in sorted(each.items())
        if not name.startswith("__") and name != "Rules"
    ]
    return digest(holdings([*members, repr(game.Rules.SHELF)]))


def describe(game: type[Game], edition: str = "") -> Description:
    """Raises `InputError` with all that is wrong with the class."""
    with located(f"{game.__name__}: "):
        if faults := list(plan.faults(game)):
            raise InputError(*faults)
    about = {name: getattr(game, name) for name in ("name", "title", "player_range", "score_unit")}
    about |= {"game": game, "rules_model": game.Rules, "edition": edition or _edition(game)}
    return _Described(
        type(game.__name__, (KitEngine,), about),
        workshop=partial(_workshop, game),
        watcher=partial(_watcher, game),
        painter=_painter,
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
