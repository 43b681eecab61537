"""The games as Gymnasium vector environments, for agents that learn at the engine's speed."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from timesim import bots, catalog
from timesim.engine.contract import Engine
from timesim.engine.layout import width
from timesim.engine.parameters import whole_number
from timesim.errors import InputError, choose
from timesim.extras import need
from timesim.language.english import player_names
from timesim.learn import cache
from timesim.learn.arena import Arena

if TYPE_CHECKING:
    from timesim.learn.gymnasium import VectorEnvironment

_MODES = ("NextStep", "SameStep")
_MOST_BYTES = 2 * 10**9  # of one step's observations and masks


def vector_environment(
    game: str,
    players: int = 2,
    games: int = 4096,
    opponents: bots.Player | Sequence[bots.Player] = "random",
    *,
    seat: str | None = None,
    autoreset_mode: object = "NextStep",
    setup: Mapping[str, Any] | None = None,
    **rules: Any,
) -> "VectorEnvironment":
    """A Gymnasium `VectorEnv`: many games at once, in each of which a learner has one seat.

    The legal actions are in `info["action_mask"]`. The only reward is the learner's part of the
    win, and a finished game starts again by itself.

    Parameters
    ----------
    game, players
        As for `timesim.new`.
    games
        How many are played at once. Thousands are much quicker, for each step, than dozens.
    opponents
        Any bot that a study takes, or one for each seat after the learner's, round the table.
    seat
        The learner's, such as "p1". By default it takes all seats in turn.
    autoreset_mode
        When a finished game starts again: "NextStep", which Gymnasium's observation wrappers
        need, or "SameStep".
    setup, **rules
        As for `timesim.new`.

    Examples
    --------
    >>> env = timesim.vector_environment("trekking", games=64, opponents="greedy")
    >>> observations, info = env.reset(seed=1)
    >>> actions = info["action_mask"].argmax(axis=1)
    >>> observations, rewards, terminated, truncated, info = env.step(actions)
    """
    need("gymnasium", "learning", "timesim.vector_environment")
    from timesim.learn.gymnasium import VectorEnvironment

    engine = catalog.configure(game, players, rules, setup)
    most = min(_MOST_BYTES // (4 * width(engine.layout) + len(engine.actions)), 1_000_000)
    places, names = whole_number("games", games, 1, most), player_names(engine.players)
    number = None if seat is None else names.index(choose("seat", str(seat).lower(), names))
    mode = choose("autoreset_mode", getattr(autoreset_mode, "value", autoreset_mode), _MODES)
    seated = _seated(opponents, engine)
    cache.prepare(seated, engine)
    return VectorEnvironment(Arena(engine, seated, places, number), mode == "SameStep")


def _seated(opponents: object, engine: Engine[Any]) -> tuple[bots.Bot, ...]:
    if isinstance(opponents, str):
        opponents = [name.strip() for name in opponents.split(",")]
    given = list(opponents) if isinstance(opponents, Sequence | np.ndarray) else [opponents]
    if len(given) not in (1, others := engine.players - 1):
        raise InputError(
            f"opponents: names {len(given)}, but needs one bot, or one for each seat but the "
            f"learner's, which makes {others}."
        )
    try:
        return tuple(bots.seat([each], engine)[0] for each in given) * (others // len(given))
    except InputError as error:
        raise InputError(
            *(f"opponents: {p.removeprefix('bots: ')}" for p in error.problems)
        ) from None
