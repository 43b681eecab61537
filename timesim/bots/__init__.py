"""Players that are programs. A bot chooses for many games at once."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from timesim import catalog, errors
from timesim.bots.base import Bot, Random
from timesim.bots.function import Function
from timesim.bots.greedy import Greedy, Settings
from timesim.bots.search import BUDGET, Search
from timesim.bots.tactics import tactics
from timesim.engine.batch import ONLY, Batch
from timesim.engine.contract import Engine
from timesim.engine.parameters import plain, whole_number
from timesim.errors import InputError, located, shown

__all__ = ["Bot", "Player", "bot", "names", "seat", "suggest"]

#: What may take a seat: a built-in bot's name, a bot, or a function from a game to a move.
Player = str | Bot | Callable[[Any], str]

MAX_BUDGET = 100_000
MAX_WEIGHT = 1000


def names(game: str) -> list[str]:
    """The built-in bots that play a game."""
    greedy, *styles = tactics(catalog.find(game).name).STYLES
    return ["random", greedy, "search", *styles]


def bot(name: str, **settings: float) -> Bot:
    """A built-in bot with other settings: `bot("greedy", income=2)`, `bot("search", budget=200)`.

    `bot("warlord").weights()` and `bot("greedy").weights("khronos")` show what can be set.
    """
    word = "_".join(name.lower().replace("-", " ").split()) if isinstance(name, str) else None
    if word == "random":
        if settings:
            raise InputError(f"random.{next(iter(settings))}: this bot has no settings.")
        return Random()
    if word == "search":
        budget = whole_number("search.budget", settings.pop("budget", BUDGET), 1, MAX_BUDGET)
        return Search(budget, _greedy("greedy", settings, "search", "budget"))
    if word != "greedy":
        known = dict.fromkeys(each for game in catalog.BUILT_IN for each in names(game))
        if word not in known:
            raise InputError(f"{shown(name)} is not known. {errors.suggest(name, known)}")
    return _greedy(str(word), settings, str(word))


def _greedy(style: str, settings: Mapping[str, object], place: str, *others: str) -> Greedy:
    """`place` is the bot's name in an error, and `others` are its settings that are no weights."""
    made = Greedy(style, _numbers(place, settings))
    if settings and not made.games():
        styled = Greedy(style).games()
        known = [*others, *(name for game in styled for name in tactics(game).Weights.model_fields)]
        problems = [
            f"{place}.{name}: unknown name. {errors.suggest(name, known)}"
            for name in settings
            if name not in known
        ]
        raise InputError(*problems or [f"{place}: these weights belong to different games."])
    return made


def _numbers(style: str, settings: Mapping[str, object]) -> Settings:
    numbers = {name: plain(value) for name, value in sorted(settings.items())}
    if problems := [
        f"{style}.{name}: must be a number from {-MAX_WEIGHT} to {MAX_WEIGHT}, not {shown(value)}."
        for name, value in numbers.items()
        if type(value) not in (int, float) or abs(value) > MAX_WEIGHT or math.isnan(value)
    ]:
        raise InputError(*problems)
    return tuple((name, float(value)) for name, value in numbers.items())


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
    return player


def suggest(engine: Engine[Any], state: Batch, bot: Player, decisions: int = 0) -> int:
    """That bot's move for a batch of one, in which so many decisions have been made."""
    chosen = _seated(bot, engine)
    if engine.over(state)[0]:
        raise InputError("The game is over, so there is no move to suggest.")
    return int(chosen.choose(engine, state, ONLY, np.reshape(decisions, 1))[0])
