"""Teaching a bot a variant."""

import sys
import warnings
from collections.abc import Mapping
from typing import Any

from timesim import catalog
from timesim.bots import stored
from timesim.bots.base import Bot
from timesim.bots.learned import Learned
from timesim.bots.weights import Weights
from timesim.engine import chance
from timesim.engine.contract import Engine
from timesim.engine.parameters import whole_number
from timesim.errors import InputError, located, shown
from timesim.formats.files import FilePath
from timesim.lab.run.request import Problems
from timesim.lab.run.workers import Workers
from timesim.learn.course import Course, Interrupted, effort
from timesim.learn.trained import Trained, load_bot

MAX_GAMES = 100_000_000


def train(
    game: str,
    players: int = 2,
    games: int | None = None,
    seed: int | None = None,
    workers: Any = 1,
    *,
    start: Learned | FilePath = "shipped",
    setup: Mapping[str, Any] | None = None,
    progress: bool | None = None,
    **rules: Any,
) -> Trained:
    """Let a bot learn a game by playing it against itself. Other keywords are rule parameters.

    An interrupt returns the bot as far as it has come, and the same call again goes on from there.
    A warning says so if the bot has not got past `greedy`.

    Parameters
    ----------
    game, players, setup
        As for `timesim.new`.
    games
        Of self-play. By default as many as a study trains for, which takes a minute or two.
    seed
        The same seed gives the same bot, with any workers.
    workers
        A number of processes, -1 for all cores, or a Dask `Client`.
    start
        `"shipped"` for the weights of the printed rules, `"scratch"` for none, or a trained bot
        or its file, to train that further.
    progress
        Shows a bar. By default there is one in notebooks and terminals.

    Examples
    --------
    >>> bot = timesim.train("khronos", players=2, seed=1, income="min(usual, 8)")
    >>> print(bot.verdict)
    >>> bot.save("capped.npz")
    """
    problems = Problems()
    with problems.noted():
        games = None if games is None else whole_number("games", games, 1, MAX_GAMES)
    with problems.noted():
        seed = chance.choose_seed(seed)
    with problems.noted():
        pool = Workers(workers)
    with problems.noted():
        engine = catalog.configure(game, players, rules, setup)
        engine.check()
        weights = _start(start, engine)
    problems.report()
    assert seed is not None

    course = Course(engine, weights, games or effort(engine, weights), seed)
    try:
        bot = Trained(course.run(pool, progress))
    except Interrupted as stop:
        print(
            f"Interrupted after {stop.games:,} of {course.games:,} games. "
            f"To go on, call train again in the same way, with seed={seed}.",
            file=sys.stderr,
        )
        return Trained(stop.weights)
    for remark in bot.remarks(engine.variant):
        warnings.warn(f"{remark} More games may help.", stacklevel=2)
    return bot


def _start(start: object, engine: Engine[Any]) -> Weights:
    if start == "shipped":
        return stored.shipped(engine.variant.game, engine.players)
    if start == "scratch":
        return Weights.blank(engine.name, engine.players)
    with located("start: "):
        bot = start if isinstance(start, Bot) else load_bot(start)  # type: ignore[arg-type]
        if not isinstance(bot, Learned):
            raise InputError(f"{shown(bot.name)} cannot be trained. Give a bot from timesim.train.")
        bot.check(engine.name)
    return bot.weights_for(engine.variant)
