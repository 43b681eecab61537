"""Playing many games with bots."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from timesim.bots import Player
from timesim.lab.run import scheduling
from timesim.lab.run.jobs import Job, Metrics, is_random
from timesim.lab.run.parts import joined
from timesim.lab.run.request import Request
from timesim.lab.run.workers import Workers
from timesim.lab.studies.results import Results

MAX_GAMES = 100_000_000
#: Up to so many games keep their moves, so that no bot has to think twice.
MOST_KEPT = 100_000


def simulate(
    game: str,
    players: int = 2,
    games: int = 1000,
    bots: Player | Sequence[Player] = "random",
    seed: int | None = None,
    workers: Any = 1,
    *,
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
        Without one, a fresh one is drawn and recorded.
    workers
        A number of processes, -1 for all cores, or a Dask `Client`.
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
    return run(Request(game, players, games, bots, seed, rules, setup, metrics), workers, progress)


def run(request: Request, workers: object, progress: bool | None = None) -> Results:
    """`simulate`, from a request."""
    began = time.perf_counter()
    match, pool = request.check(MAX_GAMES), Workers(workers)
    keeps_moves = not is_random(match) and request.games <= MOST_KEPT
    job = Job(match, keeps_moves, bool(request.metrics), request.metrics)
    part = joined(scheduling.play([job], request.games, pool, progress)[0])
    return Results(match, part, time.perf_counter() - began, pool.cores)
