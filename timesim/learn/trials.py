"""One bot against a table of another, from every seat in turn and on the same deals."""

from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from timesim.bots.base import Bot
from timesim.bots.features import lead
from timesim.bots.weights import Trial
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, of_player, where
from timesim.engine.contract import Engine, Json
from timesim.lab.run.match import Match
from timesim.lab.run.workers import Workers
from timesim.lab.stats.intervals import Sample


@dataclass(frozen=True, eq=False, repr=False)
class _Rotation(Bot):
    """Plays every seat of a batch, so that all seatings share one batch and its overhead."""

    bot: Bot
    others: Bot
    seats: Ints  # [game] the bot's

    def describe(self) -> Json:
        return self.bot.describe()

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        moves, own = (
            np.zeros(len(games), np.intp),
            engine.decider(state, games) == self.seats[games],
        )
        for player, i in ((self.bot, where(own)), (self.others, where(~own))):
            if i.size:
                moves[i] = player.choose(engine, state, games[i], decisions[i])
        return moves


def _play(engine: Engine[Any], bot: Bot, others: Bot, seed: int, games: range) -> Array:
    """[2, game] the bot's share of the win, and its final lead."""
    deals, seats = np.divmod(np.array(games), engine.players)
    state = engine.start(chance.keys(seed, deals))
    Match(engine, (_Rotation(bot, others, seats),) * engine.players, seed).finish(state, games)
    winners = engine.winners(state)
    shares = of_player(winners, seats, np.arange(len(seats))) / np.maximum(winners.sum(axis=0), 1)
    return np.array([shares, lead(engine.scores(state), seats)])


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
    games = -(-games // engine.players) * engine.players
    runs = split(range(games), pool, Match(engine, (bot, others), seed).batch_size)
    with closing(pool.map(partial(_play, engine, bot, others, seed, run) for run in runs)) as parts:
        shares, leads = np.concatenate(list(parts), axis=1)
    rate, low, high = map(float, Sample.of(shares).interval(share=True))
    return Trial(
        trained=trained, games=games, win_rate=rate, low=low, high=high, lead=float(leads.mean())
    )
