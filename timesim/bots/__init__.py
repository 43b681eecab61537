"""Players that are programs. A bot chooses for many games at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from timesim.bots.base import Bot, Misplay, checked
from timesim.bots.function import Function
from timesim.bots.guesses import guess
from timesim.bots.learned import Learned
from timesim.bots.registry import LEVELS, bot, names
from timesim.engine.batch import ONLY, Batch
from timesim.engine.contract import Engine
from timesim.engine.parameters import plain
from timesim.errors import InputError, located, shown

__all__ = [
    "LEVELS",
    "Bot",
    "Player",
    "bot",
    "chances",
    "names",
    "seat",
    "suggest",
]

#: What may take a seat: a built-in bot's name, a bot, or a function from a game to a move.
Player = str | Bot | Callable[[Any], str]

_CHANCE_GUESSES, _CHANCE_MOVES = 24, 3


def seat(bots: object, engine: Engine[Any]) -> tuple[Bot, ...]:
    """A bot for each seat, from one `Player` or one per seat."""
    if isinstance(bots, str):
        bots = [name.strip() for name in bots.split(",")]
    several = isinstance(bots, Sequence | np.ndarray)
    given: list[object] = list(plain(bots)) if several else [bots]
    if len(given) not in (1, engine.players):
        raise InputError(
            f"bots: names {len(given)}, but needs one bot or one for each of "
            f"{engine.players} seats."
        )
    return tuple([_seated(each, engine) for each in given] * (engine.players // len(given)))


def _seated(player: object, engine: Engine[Any]) -> Bot:
    with located("bots: "):
        if isinstance(player, str):
            player = bot(player)
        elif isinstance(player, Mapping) and "name" in player:
            player = bot(**{str(key): value for key, value in player.items()})
        elif not isinstance(player, Bot):
            if not callable(player):
                raise InputError(
                    f"{shown(player)} is no bot. Give a function from a game to a move, "
                    f"or one of: {', '.join(names(engine.name))}."
                )
            player = Function(player)
        player.check(engine.name)
        player.check_rules(engine)
    return player


def suggest(engine: Engine[Any], state: Batch, bot: Player, decisions: int = 0) -> int:
    """That bot's move for a batch of one, in which so many decisions have been made."""
    chosen = _seated(bot, engine)
    if engine.over(state)[0]:
        raise InputError("The game is over, so there is no move to suggest.")
    try:
        return int(checked(chosen, engine, state, ONLY, np.reshape(decisions, 1))[0])
    except Misplay as error:
        raise InputError(*error.problems) from error.__cause__


def chances(engine: Engine[Any], state: Batch, decisions: int = 0) -> list[float]:
    """Each player's chance to win a batch of one, as `expert` sees it from the decider's seat.

    It guesses the hidden cards, plays a few moves on, and judges. It never trains.
    """
    judge = Learned().judge(engine)
    if not engine.over(state)[0]:
        number = np.arange(_CHANCE_GUESSES)
        state = guess(engine, state, number * 0, number * 0 + decisions, number)
        judge.play_on(state, state.key, _CHANCE_MOVES)
    return [float(chance) for chance in judge.chances(state).mean(axis=1)]
