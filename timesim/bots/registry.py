"""The built-in bots by name. A game adds its styles of `greedy` through its tactics."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from timesim import catalog
from timesim.bots.base import Bot, Random
from timesim.bots.greedy import Greedy
from timesim.bots.handicaps import WithMistakes
from timesim.bots.learned import Expert, Learned
from timesim.bots.planner import BUDGET, Search
from timesim.bots.solver import Perfect
from timesim.bots.tactics import tactics
from timesim.bots.weights import Weights
from timesim.engine.parameters import plain, whole_number
from timesim.errors import InputError, located, shown, suggest
from timesim.language import sayable

MAX_BUDGET = 100_000
MAX_WEIGHT = 1000

Settings = Mapping[str, Any]


class Kind(NamedTuple):
    title: str
    meaning: str
    #: From the bot's name and a user's settings.
    make: Callable[[str, Settings], Bot]


def _fixed(made: Callable[[], Bot], name: str, settings: Settings) -> Bot:
    if settings:
        raise InputError(f"{name}.{next(iter(settings))}: this bot has no settings.")
    return made()


def _level(bot: Callable[[], Bot], mistakes: int, name: str, settings: Settings) -> Bot:
    return WithMistakes(_fixed(bot, name, settings), mistakes, name)


def _refuse_unknown(name: str, settings: Settings, known: list[str]) -> None:
    if unknown := [each for each in settings if each not in known]:
        raise InputError(*(f"{name}.{n}: unknown name. {suggest(n, known)}" for n in unknown))


def _budget(name: str, settings: Settings) -> int | None:
    if "budget" not in settings:
        return None
    return whole_number(f"{name}.budget", settings["budget"], 1, MAX_BUDGET)


def _greedy(name: str, settings: Settings, style: str = "", own: tuple[str, ...] = ()) -> Greedy:
    """`own` are the settings that are no weights."""
    numbers = {key: plain(value) for key, value in sorted(settings.items()) if key not in own}
    if problems := [
        f"{name}.{key}: must be a number from {-MAX_WEIGHT} to {MAX_WEIGHT}, not {shown(value)}."
        for key, value in numbers.items()
        if type(value) not in (int, float) or abs(value) > MAX_WEIGHT or math.isnan(value)
    ]:
        raise InputError(*problems)
    made = Greedy(style or name, tuple((key, float(value)) for key, value in numbers.items()))
    if numbers and not made.games():
        games = Greedy(made.style).games()
        known = [key for game in games for key in tactics(game).Weights.model_fields]
        _refuse_unknown(name, numbers, [*own, *known])
        raise InputError(f"{name}: these weights belong to different games.")
    return made


def _search(name: str, settings: Settings) -> Bot:
    return Search(_budget(name, settings) or BUDGET, _greedy(name, settings, "greedy", ("budget",)))


def _learned(name: str, settings: Settings, own: tuple[str, ...] = ()) -> Learned:
    _refuse_unknown(name, settings, ["weights", *own])
    given = settings.get("weights", Learned())
    with located(f"{name}.weights: "):
        return given if isinstance(given, Learned) else Learned(Weights.load(given))


def _expert(name: str, settings: Settings) -> Bot:
    return Expert(_learned(name, settings, ("budget",)), _budget(name, settings))


KINDS = {
    "random": Kind(
        sayable("Random"),
        sayable("Picks any legal move, each with the same chance."),
        partial(_fixed, Random),
    ),
    "greedy": Kind(
        sayable("Greedy"), sayable("Takes what looks best right now, like a beginner."), _greedy
    ),
    "search": Kind(
        sayable("Planner"), sayable("Plays its best moves out before it chooses one."), _search
    ),
    "learned": Kind(
        sayable("Self-taught"), sayable("Has learned the game by playing against itself."), _learned
    ),
    "expert": Kind(
        sayable("Expert"), sayable("Has learned the game, and also plans ahead."), _expert
    ),
    "perfect": Kind(
        sayable("Perfect"),
        sayable("Has worked out every position, and never makes a mistake."),
        partial(_fixed, Perfect),
    ),
    "easy": Kind(
        sayable("Easy"),
        sayable("An opponent for a first game. It often slips."),
        partial(_level, Greedy, 30),
    ),
    "medium": Kind(
        sayable("Medium"),
        sayable("An opponent for someone who knows the rules."),
        partial(_level, Learned, 10),
    ),
    "hard": Kind(
        sayable("Hard"), sayable("An opponent for a practised player."), partial(_level, Expert, 0)
    ),
}
#: The opponents for people.
LEVELS = ("easy", "medium", "hard")


def _styles(game: str) -> dict[str, Kind]:
    styles = tactics(game).STYLES if catalog.find(game).tactics else {}
    return {name: Kind(style.title, style.meaning, _greedy) for name, style in styles.items()}


def _all_styles() -> dict[str, Kind]:
    return {name: style for game in catalog.BUILT_IN for name, style in _styles(game).items()}


def kind(name: str) -> Kind | None:
    return KINDS.get(name) or _all_styles().get(name)


def names(game: str) -> list[str]:
    """The built-in bots that play a game under any rules."""
    return ["random", "greedy", "search", *_styles(game), "learned", "expert"]


def bot(name: str, **settings: Any) -> Bot:
    """A built-in bot with other settings.

    Parameters
    ----------
    name
        `"random"`, `"greedy"` or one of its styles, `"search"`, `"learned"`, `"expert"`,
        `"perfect"`, or one of the opponents `"easy"`, `"medium"` and `"hard"`.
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
    word = "_".join(name.lower().replace("-", " ").split()) if isinstance(name, str) else ""
    if (found := kind(word)) is None:
        raise InputError(f"{shown(name)} is not known. {suggest(name, [*KINDS, *_all_styles()])}")
    return found.make(word, settings)
