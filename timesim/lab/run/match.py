"""Bots at a table: playing a batch of games to their end."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from timesim.bots.base import Bot, Misplay, checked
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, keep_freed_memory, where
from timesim.engine.contract import Engine
from timesim.errors import InputError
from timesim.language import say

#: So many idle moves in a row mean that a bot will never end its turn.
MOST_IDLE = 200


@dataclass(frozen=True)
class Match:
    """All that game number i depends on, apart from i."""

    engine: Engine[Any]
    bots: tuple[Bot, ...]
    seed: int

    @property
    def batch_size(self) -> int:
        """How many games to play at once. Slow bots want fewer, so that progress shows."""
        return min(self.engine.batch_size, *(b.batch_size or 1 << 62 for b in self.bots))

    def choose(self, state: Batch, games: Ints, decisions: Ints) -> Ints:
        """The next move of each game, by the bot of the seat that decides."""
        distinct = [bot for i, bot in enumerate(self.bots) if bot not in self.bots[:i]]
        if len(distinct) == 1:
            return checked(distinct[0], self.engine, state, games, decisions)
        moves = np.zeros(len(games), np.intp)
        decider = self.engine.decider(state, games)
        for number, bot in enumerate(distinct):
            seats = np.array([distinct.index(each) == number for each in self.bots])
            if (rows := where(seats[decider])).size:
                moves[rows] = checked(bot, self.engine, state, games[rows], decisions[rows])
        return moves

    def finish(
        self,
        state: Batch,
        deals: range,
        record: list[Ints] | None = None,
        step: Callable[[Ints, Ints], object] | None = None,
    ) -> Ints:
        """Play a batch to its end, and count each game's decisions. `deals` number its games.

        `step(games, moves)` plays the moves in the engine's place, for whoever watches them.
        """
        engine = self.engine
        step = step or partial(engine.step, state)
        keep_freed_memory()
        decisions, idle = np.zeros((2, len(state)), np.int64)
        while (games := where(~engine.over(state))).size:
            try:
                moves = self.choose(state, games, decisions[games])
            except Misplay as error:
                place = say(
                    "in game {game}, at move {n}",
                    game=deals[error.game],
                    n=decisions[error.game] + 1,
                )
                raise InputError(f"bots: {place}, {error.bot} {error.fault}") from error.__cause__
            idle[games] = run = (idle[games] + 1) * engine.idles(moves)
            if run.max() > MOST_IDLE:
                row = where(run > MOST_IDLE)[:1]
                bot = self.bots[engine.decider(state, games[row]).item()]
                raise InputError(
                    f"bots: in game {deals[games[row].item()]}, {bot.name} never ends its turn. It "
                    f"made {MOST_IDLE} moves like {engine.write(moves[row].item())!r} in a row."
                )
            step(games, moves)
            decisions[games] += 1
            if record is not None:
                record.append(moves)
        return decisions

    def play(self, deals: range, record: list[Ints] | None = None) -> tuple[Array, Array, Array]:
        """Play these games to their end: scores, winners and decisions, by game."""
        engine, most = self.engine, self.batch_size
        if len(deals) > most and record is None:
            parts = [self.play(deals[i : i + most]) for i in range(0, len(deals), most)]
            scores, winners, counts = map(np.concatenate, zip(*parts, strict=True))
            return scores, winners, counts
        state = engine.start(chance.keys(self.seed, np.array(deals)))
        decisions = self.finish(state, deals, record)
        return engine.scores(state).T.astype(np.int64), engine.winners(state).T, decisions
