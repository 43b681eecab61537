"""Playing many games with bots."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from timesim.bots import Player
from timesim.formats.files import FilePath
from timesim.lab.run.own_metrics import Metrics
from timesim.lab.run.request import MAX_STUDY_GAMES, Request
from timesim.lab.run.workers import Workers
from timesim.lab.studies.designs import Design, seed_for
from timesim.lab.studies.results import Results

MAX_GAMES = 100_000_000


def simulate(
    game: str,
    players: int = 2,
    games: int = 1000,
    bots: Player | Sequence[Player] = "random",
    seed: int | None = None,
    workers: Any = 1,
    *,
    out: FilePath | None = None,
    setup: Mapping[str, Any] | None = None,
    metrics: Metrics | None = None,
    progress: bool | None = None,
    **rules: Any,
) -> Results:
    """Play many games with bots. Game i depends on the seed, i, the rules and the bots alone.

    Parameters
    ----------
    game, players
        The game's name, and the number of seats.
    games
        How many to play.
    bots
        One for all seats or one for each: a name, a `Bot`, or a function from a game to a move.
    seed
        Without one, a fresh one is drawn and recorded. A folder keeps its own.
    workers
        A number of processes, -1 for all cores, or a Dask `Client`.
    out
        A folder for the games, the tables and `report.html`. The same call resumes it.
    setup
        A start position, as in `timesim.new`.
    metrics
        Your own, by name: functions from a finished game to a number.
    progress
        Whether to show a bar. By default there is one in notebooks and terminals.
    **rules
        Rule parameters.

    Examples
    --------
    >>> results = timesim.simulate("khronos", players=3, games=500, seed=1, travel_cost=2)
    >>> print(results.verdict)
    """
    request = Request(game, players, games, bots, seed_for(out, seed), rules, setup, metrics)
    return run(request, workers, progress, out)


def design(request: Request, stored: bool = True) -> Design[Results]:
    """Watching slows a game down, so it waits until someone asks, unless the games are stored."""
    match = request.check(MAX_STUDY_GAMES if stored else MAX_GAMES)
    measured = stored or bool(request.metrics)
    return Design(Results, {"as set": match}, request.games, {}, request.metrics, measured)


def run(
    request: Request, workers: object, progress: bool | None = None, out: FilePath | None = None
) -> Results:
    """`simulate`, from a request."""
    began = time.perf_counter()
    asked, pool = design(request, out is not None), Workers(workers)
    results = asked.run(pool, progress, out)
    results.seconds, results.cores = time.perf_counter() - began, pool.cores
    return results
