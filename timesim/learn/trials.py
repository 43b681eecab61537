"""One bot against a table of another, from every seat in turn and on the same deals."""

from contextlib import closing
from typing import Any

from timesim.bots.base import Bot
from timesim.bots.weights import Trial
from timesim.engine.contract import Engine
from timesim.lab.run.challenge import Challenge
from timesim.lab.run.match import Match
from timesim.lab.run.parts import joined
from timesim.lab.run.workers import Workers


def split(games: range, pool: Workers, most: int) -> list[range]:
    """A run of games for each worker, or more where one would be longer than `most`."""
    count = min(max(pool.size, -(-len(games) // most)), len(games))
    return [games[len(games) * n // count : len(games) * (n + 1) // count] for n in range(count)]


def trial(
    engine: Engine[Any],
    bot: Bot,
    others: Bot,
    games: int,
    seed: int,
    pool: Workers,
    trained: int = 0,
) -> Trial:
    """How `bot` does in so many games, rounded up so that it has each seat equally often."""
    from timesim.lab.stats.intervals import Sample  # with scipy, which `simulate` does without

    deals = -(-games // engine.players)
    job = Challenge(Match(engine, (others,) * engine.players, seed), deals, {"": bot})
    with closing(pool.map(map(job.call, split(range(deals), pool, job.batch_size)))) as parts:
        played = joined(list(parts)).columns
    rate, low, high = map(float, Sample.of(played["won "]).interval(share=True))
    games, lead = deals * engine.players, float(played["lead "].mean())
    return Trial(trained=trained, games=games, win_rate=rate, low=low, high=high, lead=lead)
