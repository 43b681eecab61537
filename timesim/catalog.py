"""The games by name: our own, and those that other packages add."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from timesim.engine.contract import Engine
from timesim.engine.description import Description
from timesim.engine.variant import Variant
from timesim.errors import InputError, not_known, shown

ENTRY_POINTS = "timesim.games"


def _khronos() -> Description:
    from timesim.games.khronos import GAME

    return GAME


def _trekking() -> Description:
    from timesim.games.trekking import GAME

    return GAME


_BUILT_IN = {"khronos": _khronos, "trekking": _trekking}
BUILT_IN = tuple(_BUILT_IN)
#: Those that a program has added, without a package.
_OF_THIS_PROCESS: dict[str, Description] = {}
#: By base class, what describes a class that an entry point names. The kit enters its own.
DESCRIBERS: dict[type, Callable[[Any], Description]] = {}


@cache
def _added() -> dict[str, Callable[[], Description]]:
    """Looking through all installed packages is slow, so it waits until a name is not ours."""
    from importlib.metadata import entry_points

    points = sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name)
    foreign = (point for point in points if point.name.lower() not in _BUILT_IN)
    return {point.name.lower(): cache(partial(_load, point)) for point in foreign}


def _load(point: Any) -> Description:
    place = f"game: {point.name!r}, from {point.value},"
    try:
        game = point.load()
        for base, describe in DESCRIBERS.items():
            if isinstance(game, type) and issubclass(game, base):
                game = describe(game)
    except Exception as error:
        raise InputError(f"{place} cannot be loaded: {type(error).__name__}: {error}") from error
    if not isinstance(game, Description):
        raise InputError(f"{place} is {shown(game)}, not a subclass of timesim.kit.Game.")
    if game.name != point.name.lower():
        raise InputError(f"{place} calls itself {shown(game.name)}. The two names must agree.")
    return game


def add(game: Description) -> None:
    """Make a game known in this process, in place of any other package's of that name."""
    if game.name in _BUILT_IN:
        raise InputError(f"game: the name {game.name!r} is taken. Choose another.")
    _OF_THIS_PROCESS[game.name] = game


def installed_games() -> list[str]:
    """The names of all games, with those that other packages add.

    A package adds one through the entry-point group `timesim.games`.

    Examples
    --------
    >>> timesim.installed_games()[:2]
    ['khronos', 'trekking']
    """
    return list(dict.fromkeys([*_BUILT_IN, *_added(), *_OF_THIS_PROCESS]))


def working_games() -> list[Description]:
    """All games but those whose package is broken, which fail only when they are asked for."""
    games = []
    for name in installed_games():
        try:
            games.append(find(name))
        except InputError:
            continue
    return games


def find(game: object) -> Description:
    """A game by its name or its title, in any letter case."""
    name = game.strip().lower() if isinstance(game, str) else ""
    if name in _OF_THIS_PROCESS:
        return _OF_THIS_PROCESS[name]
    if load := _BUILT_IN.get(name) or _added().get(name):
        return load()
    for each in working_games():
        if each.title.lower() == name:
            return each
    raise InputError(f"game: {not_known(game, installed_games())}")


def configure(
    game: object, players: object, rules: Mapping[str, Any], setup: object
) -> Engine[Any]:
    """An engine from a user's values. Reports the problems of all of them at once."""
    return Variant.read(find(game), players, rules, setup).engine()
