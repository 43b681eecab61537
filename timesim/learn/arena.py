"""Many games in which one seat waits for a learner, and bots play the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from timesim.bots.base import Bot, Misplay, checked
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, Mask, keep_freed_memory, of_player, where
from timesim.engine.contract import Engine
from timesim.errors import InputError
from timesim.lab.run.match import MOST_IDLE, Match

_MOST_REDEALS = 100  # in a row, of games that end before the learner has moved


def win_shares(engine: Engine[Any], state: Batch) -> Array:
    """[player, game] of finished games: the reward of both environments."""
    won = engine.winners(state)
    shares: Array = won / won.sum(axis=0)
    return shares


@dataclass
class _Games:
    """One game for each place. All arrays are [place]."""

    state: Batch
    number: Ints  # how many games the place has had before, or -1 before the first
    decisions: Ints
    idle: Ints  # moves in a row that used nothing up

    def take_over(self, places: Ints, state: Batch, number: Ints, decisions: Ints | int) -> None:
        for name, array in vars(self.state).items():
            if isinstance(array, np.ndarray):
                array[..., places] = getattr(state, name)
        self.number[places], self.decisions[places], self.idle[places] = number, decisions, 0


class Arena:
    """Each of its places holds one game after the other. Place i begins with the seed's deal i.

    The `opponents` have the seats after the learner's, round the table. Without a `seat`, the
    learner's differs by place, and moves on with each game.
    """

    def __init__(
        self, engine: Engine[Any], opponents: tuple[Bot, ...], places: int, seat: int | None
    ) -> None:
        self.engine, self.every = engine, np.arange(places)
        self._opponents, self._seat = opponents, seat
        self.reseed(chance.choose_seed(None))
        keep_freed_memory()

    def reseed(self, seed: int) -> None:
        """The next games will be the first of this seed."""

        def unplayed() -> _Games:
            decisions, idle = np.zeros((2, len(self.every)), np.int64)
            state = self.engine.start(chance.keys(seed, self.every))
            return _Games(state, np.full(len(self.every), -1), decisions, idle)

        # A few games end at nearly every step, and to open a few costs as much as to open many.
        # So each place has its next game waiting.
        self.seed, self._now, self._next = seed, unplayed(), unplayed()

    @property
    def state(self) -> Batch:
        return self._now.state

    @property
    def deals(self) -> Ints:
        """[place] each game's number, as in a study of this seed."""
        return self._deals(self._now.number, self.every)

    @property
    def seats(self) -> Ints:
        """[place] the learner's."""
        return self._seats(self._now.number, self.every)

    def _deals(self, number: Ints, places: Ints) -> Ints:
        return number * len(self.every) + places

    def _seats(self, number: Ints, places: Ints) -> Ints:
        if self._seat is None:
            return (number + places) % self.engine.players
        return np.full(len(places), self._seat)

    def restart(self, places: Ints) -> None:
        """Go on to the next game there, at the learner's first decision."""
        now, waiting = self._now, self._next
        if (used := waiting.number <= now.number)[places].any():
            self._open(where(used))
        fresh = waiting.state.select(places)
        now.take_over(places, fresh, waiting.number[places], waiting.decisions[places])

    def _open(self, places: Ints) -> None:
        games, number = self._next, self._now.number[places]
        try:
            for _ in range(_MOST_REDEALS):
                keys = chance.keys(self.seed, self._deals(number + 1, places))
                games.take_over(places, self.engine.start(keys), number + 1, 0)
                self._let_bots_play(games, places)
                if not (places := places[self.engine.over(games.state)[places]]).size:
                    return
                number = games.number[places]
            raise InputError("seat: under these rules, games end before the learner has a move.")
        except BaseException:
            games.number[:] = -1  # none of them is ready
            raise

    def play(self, places: Ints, moves: Ints) -> tuple[Mask, Mask]:
        """The learner's legal moves, and the bots' replies. Returns [place] (over, given up)."""
        if places.size:
            self._step(self._now, places, moves)
        stuck = self._now.idle > MOST_IDLE
        self._let_bots_play(self._now, where(~stuck))
        return self.engine.over(self.state).copy(), stuck

    def outcome(self, places: Ints) -> tuple[Array, Ints]:
        """The learner's part of the win, and [row, player] the scores."""
        ended, rows = self.state.select(places), np.arange(len(places))
        shares = of_player(win_shares(self.engine, ended), self.seats[places], rows)
        return shares * self.engine.over(ended), self.engine.scores(ended).T

    def _step(self, games: _Games, places: Ints, moves: Ints) -> None:
        self.engine.step(games.state, places, moves)
        games.decisions[places] += 1
        games.idle[places] = (games.idle[places] + 1) * self.engine.idles(moves)

    def _let_bots_play(self, games: _Games, places: Ints) -> None:
        engine, seats = self.engine, self._seats(games.number, self.every)
        while True:
            places = places[~engine.over(games.state)[places]]
            after = (engine.decider(games.state, places) - seats[places]) % engine.players
            if not (places := places[after > 0]).size:
                return
            try:
                self._step(games, places, self._choose(games, places, after[after > 0] - 1))
            except Misplay as error:
                deal = self._deals(games.number, self.every)[error.game]
                fault = f"opponents: in game {deal}, {error.bot} {error.fault}"
                raise InputError(fault) from error.__cause__
            if (stuck := places[games.idle[places] > MOST_IDLE]).size:
                deal = self._deals(games.number[stuck], stuck)[0]
                raise InputError(f"opponents: in game {deal}, a bot never ends its turn.")

    def _choose(self, games: _Games, places: Ints, opponent: Ints) -> Ints:
        first = np.array([self._opponents.index(bot) for bot in self._opponents])
        moves = np.zeros(len(places), np.intp)
        for number in np.unique(first).tolist():
            bot, rows = self._opponents[number], where(first[opponent] == number)
            most = Match(self.engine, (bot,), self.seed).batch_size
            for i in (rows[n : n + most] for n in range(0, len(rows), most)):
                some = places[i]
                moves[i] = checked(bot, self.engine, games.state, some, games.decisions[some])
        return moves
