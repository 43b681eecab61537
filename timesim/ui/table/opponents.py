"""The bots that a board offers, and how those in its seats are named and stored."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from timesim import bots as bot_library
from timesim.bots import titles
from timesim.engine.contract import Engine, Json
from timesim.errors import InputError, shown
from timesim.play import seating

#: Gives the hints, unless a player picks another.
ADVISER = "expert"
#: Takes the seat of a user's own bot in a saved game, since a file holds no code.
STAND_IN = "medium"


def offered(game: str) -> list[str]:
    """The names in a board's menus: the three levels, and then the lab's bots."""
    return [*bot_library.LEVELS, *bot_library.names(game)]


def check(bots: object, engine: Engine[Any]) -> None:
    """Raise `InputError` unless this gives some of the game's seats to bots that can play it."""
    if not isinstance(bots, Mapping):
        raise InputError(f"bots: must be a dict like {{'p2': 'greedy'}}, not {shown(bots)}.")
    seating.check_seats("bots", bots, engine.players)
    for bot in bots.values():
        bot_library.seat(bot, engine)


def name(bot: Any, engine: Engine[Any]) -> str:
    """What a menu knows it by."""
    return bot if bot in offered(engine.name) else bot_library.seat(bot, engine)[0].name


def menu(names: list[str]) -> dict[str, Json]:
    """By name: its title and its meaning, in the spoken language."""
    return {each: {"title": titles.title(each), "meaning": titles.meaning(each)} for each in names}


def written(bot: Any, engine: Engine[Any]) -> str | Json:
    """As a saved game holds it."""
    if isinstance(bot, str):
        return bot
    seated = bot_library.seat(bot, engine)[0]
    with suppress(InputError, TypeError):
        if seating.storable(told := seated.describe()) and bot_library.bot(**told) == seated:
            return told
    return STAND_IN


def choose(engine: Engine[Any], state: Any, bot: Any, decisions: int) -> str:
    """The bot's move as text. Its arguments can be sent to another process."""
    return engine.write(bot_library.suggest(engine, state, bot, decisions))
