"""Players that are programs. A bot chooses for many games at once."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from timesim import catalog, errors
from timesim.bots.base import Bot, Misplay, Random, checked
from timesim.bots.function import Function
from timesim.bots.greedy import Greedy, Settings
from timesim.bots.judge import guess
from timesim.bots.learned import Expert, Learned, Learning, load_bot
from timesim.bots.levels import LEVELS, level
from timesim.bots.plain import seated
from timesim.bots.search import BUDGET, Search
from timesim.bots.tactics import tactics
from timesim.engine.batch import ONLY, Batch, where
from timesim.engine.contract import Engine
from timesim.engine.parameters import plain, whole_number
from timesim.errors import InputError, located, shown

__all__ = [
    "LEVELS",
    "Bot",
    "Player",
    "bot",
    "chances",
    "names",
    "prepare",
    "remarks",
    "seat",
    "suggest",
]

#: What may take a seat: a built-in bot's name, a bot, or a function from a game to a move.
Player = str | Bot | Callable[[Any], str]

MAX_BUDGET = 100_000
MAX_WEIGHT = 1000
_CHANCE_GUESSES, _CHANCE_MOVES = 24, 3


def names(game: str) -> list[str]:
    """The built-in bots that play a game."""
    found = catalog.find(game)
    greedy, *styles = tactics(found.name).STYLES if found.tactics else ["greedy"]
    return ["random", greedy, "search", *styles, "learned", "expert"]


def bot(name: str, **settings: Any) -> Bot:
    """A built-in bot with other settings.

    Parameters
    ----------
    name
        `"random"`, `"greedy"` or one of its styles, `"search"`, `"learned"`, `"expert"`, or one of
        the opponents `"easy"`, `"medium"` and `"hard"`.
    **settings
        The weights of `greedy` and `search`, which `bot("greedy").weights("khronos")` lists. The
        `budget` of `search` and `expert`, in simulations a decision. For `learned` and `expert`,
        the `weights` to play by: a trained bot, or its file.

    Examples
    --------
    >>> timesim.bot("greedy", income=2)
    <bot greedy(income=2.0)>
    >>> timesim.bot("search", budget=200)
    <bot search(budget=200)>
    """
    word = "_".join(name.lower().replace("-", " ").split()) if isinstance(name, str) else None
    if word == "random" or word in LEVELS:
        if settings:
            raise InputError(f"{word}.{next(iter(settings))}: this bot has no settings.")
        return Random() if word == "random" else level(word)
    if word in ("learned", "expert"):
        return _learning(word, settings)
    if word == "search":
        budget = whole_number("search.budget", settings.pop("budget", BUDGET), 1, MAX_BUDGET)
        return Search(budget, _greedy("greedy", settings, "search", "budget"))
    if word != "greedy":
        known = dict.fromkeys(each for game in catalog.BUILT_IN for each in (*names(game), *LEVELS))
        if word not in known:
            raise InputError(f"{shown(name)} is not known. {errors.suggest(name, known)}")
    return _greedy(str(word), settings, str(word))


def _learning(word: str, settings: dict[str, Any]) -> Bot:
    known = ["weights", "budget"] if word == "expert" else ["weights"]
    if unknown := [name for name in settings if name not in known]:
        raise InputError(
            *(f"{word}.{name}: unknown name. {errors.suggest(name, known)}" for name in unknown)
        )
    given = settings.get("weights", Learned())
    with located(f"{word}.weights: "):
        learned = given if isinstance(given, Learned) else load_bot(given)
    if word == "learned":
        return learned
    if "budget" not in settings:
        return Expert(learned)
    return Expert(learned, whole_number("expert.budget", settings["budget"], 1, MAX_BUDGET))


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
        chosen = seated(player, engine.variant.game)
        chosen.check(engine.name)
    return chosen


def prepare(
    bots: Iterable[Bot],
    engine: Engine[Any],
    workers: Any = 1,
    progress: bool | None = None,
    folder: Path | None = None,
) -> None:
    """Let the bots that learn find or train their weights for these rules, as a study must.

    Without this they play by the nearest weights at hand. A `folder` keeps the weights that are
    used, and is asked first.
    """
    for each in bots:
        if isinstance(each, Learning):
            each.prepare(engine, workers, progress, folder)


def remarks(bots: Iterable[Bot], engine: Engine[Any]) -> list[str]:
    """Sentences on those of the bots whose training has not got them past `greedy`."""
    learning = (each for each in bots if isinstance(each, Learning))
    return list(dict.fromkeys(text for each in learning for text in each.remarks(engine.variant)))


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
        for _ in range(_CHANCE_MOVES):
            if (going := where(~engine.over(state))).size:
                engine.step(state, going, judge.decide(state, going, state.key[going])[0])
    return [float(chance) for chance in judge.chances(state).mean(axis=1)]
