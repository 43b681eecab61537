"""Who sits where: the players' names, and the bots."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from timesim.engine.contract import Engine
from timesim.errors import InputError, shown, suggest
from timesim.language import say
from timesim.language.english import player_names

MAX_LENGTH = 40


def read_names(names: object, players: int) -> dict[str, str]:
    """By seat, from a user's dict or list. An empty name leaves a seat without one."""
    seats = player_names(players)
    if isinstance(names, list | tuple) and len(names) <= players:
        names = dict(zip(seats, names, strict=False))
    if not isinstance(names, Mapping):
        raise InputError(
            f"names: must be a dict like {{'p1': 'Red'}}, or a list of up to {players}, "
            f"not {shown(names)}."
        )
    for seat, name in names.items():
        if seat not in seats:
            raise _no_seat("names", seat, seats)
        if not isinstance(name, str) or len(name.strip()) > MAX_LENGTH:
            cause = say("must be a text of up to {n} characters.", n=MAX_LENGTH)
            raise InputError(f"names.{seat}: {cause}")
    return {seat: " ".join(name.split()) for seat, name in names.items() if name.strip()}


def check_bots(bots: object, engine: Engine[Any]) -> None:
    """Raise `InputError` unless this gives some of the game's seats to bots that can play it."""
    if not isinstance(bots, Mapping):
        raise InputError(f"bots: must be a dict like {{'p2': 'greedy'}}, not {shown(bots)}.")
    seats = player_names(engine.players)
    for seat, bot in bots.items():
        if seat not in seats:
            raise _no_seat("bots", seat, seats)
        import_module("timesim.bots").seat(bot, engine)  # bots build on this layer


def storable(bot: object) -> bool:
    """Whether a file may hold it: a name, or one with numbers. A text could name another file."""
    if not isinstance(bot, Mapping):
        return isinstance(bot, str)
    return all(isinstance(v, str if key == "name" else int | float) for key, v in bot.items())


def read_bots(bots: Mapping[str, Any], engine: Engine[Any]) -> dict[str, Any]:
    """A file's bots by seat, checked."""
    if seat := next((seat for seat, bot in bots.items() if not storable(bot)), None):
        cause = say("must be a bot's name, or a table of its name and numbers.")
        raise InputError(f"bots.{seat[:60]}: {cause}")
    check_bots(bots, engine)
    return dict(bots)


def _no_seat(place: str, seat: object, seats: list[str]) -> InputError:
    return InputError(f"{place}: {say('{it} is no seat.', it=shown(seat))} {suggest(seat, seats)}")
