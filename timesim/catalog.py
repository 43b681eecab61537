"""The games by name: our own, and those that other packages add."""

import os
import sys
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from timesim.engine.contract import Engine
from timesim.engine.description import Description
from timesim.engine.variant import Variant
from timesim.errors import InputError, located, not_known, shown
from timesim.formats.files import read_bytes
from timesim.language.english import joined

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
            if _is_game(game, base):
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
        return _OF_THIS_PROCESS[name].current()
    if load := _BUILT_IN.get(name) or _added().get(name):
        return load().current()
    for each in working_games():
        if each.title.lower() == name:
            return each
    if name.endswith(".py"):
        cause = "Timesim runs no program that a file names. Write the game's name here"
        raise InputError(f"game: {cause}, and add --game {game} to the command.")
    raise InputError(f"game: {not_known(game, installed_games())}")


def named(game: Any) -> Any:
    """What a user has typed for a game, with a `.py` file run and replaced by its game's name.

    Never call it with what a file or a page says.
    """
    is_file = isinstance(game, str | os.PathLike) and str(game).lower().endswith(".py")
    if not is_file:
        return game
    path = Path(os.path.abspath(os.path.expanduser(game)))
    with located(f"{game}: "):
        add(described := _of_file(path, read_bytes(path)))
    return described.name


@lru_cache(maxsize=16)
def _of_file(path: Path, source: bytes) -> Description:
    # Afterwards it is not among the modules, so that workers are sent its code and not its name.
    name = f"_game_{path.stem.replace('.', '_')}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except InputError:
        raise
    except Exception as error:
        lines = [f.lineno for f in extract_tb(error.__traceback__) if f.filename == str(path)]
        place = f"line {lines[-1]}: " if lines else ""
        raise InputError(f"{place}{type(error).__name__}: {error}") from error
    finally:
        del sys.modules[name]
        sys.path.remove(str(path.parent))
        sys.path += [str(path.parent)] * (str(path.parent) not in sys.path)  # for later imports
    members = vars(module).values()
    games = {m: d for m in members for base, d in DESCRIBERS.items() if _is_game(m, base)}
    own = [game for game in games if game.__module__ == name] or list(games)
    if len(own := [g for g in own if not any(g in other.__mro__[1:] for other in own)]) != 1:
        found = joined(game.__name__ for game in own) if own else "none"
        raise InputError(f"must define one subclass of kit.Game, but has {found}.")
    return games[own[0]](own[0])


def _is_game(member: object, base: type) -> bool:
    return isinstance(member, type) and issubclass(member, base) and member is not base


def configure(
    game: object, players: object, rules: Mapping[str, Any], setup: object
) -> Engine[Any]:
    """An engine from a user's values. Reports the problems of all of them at once."""
    return Variant.read(find(named(game)), players, rules, setup).engine()
