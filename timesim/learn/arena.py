"""Many games in which one seat waits for a learner, and bots play the others."""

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


class Arena:
    """Each of its places holds one game after the other. Place i begins with the seed's deal i.

    Parameters
    ----------
    opponents
        Those of the seats after the learner's, round the table.
    seat
        The learner's, from 0. With `None` it differs by place, and moves on with each game.
    """

    def __init__(
        self, engine: Engine[Any], opponents: tuple[Bot, ...], places: int, seat: int | None
    ) -> None:
        self.engine, self.every = engine, np.arange(places)
        self._opponents, self._seat = opponents, seat
        self.reseed(chance.choose_seed(None))
        self.state = engine.start(chance.keys(self.seed, self.every))
        self._decisions, self._idle = np.zeros((2, places), np.int64)  # [place]
        keep_freed_memory()

    def reseed(self, seed: int) -> None:
        self.seed, self._played = seed, np.full(len(self.every), -1)  # [place] earlier games

    @property
    def deals(self) -> Ints:
        """[place] each game's number, as in a study of this seed."""
        return self._played * len(self.every) + self.every

    @property
    def seats(self) -> Ints:
        """[place] the learner's."""
        if self._seat is None:
            return (self._played + self.every) % self.engine.players
        return np.full(len(self.every), self._seat)

    def restart(self, places: Ints) -> None:
        """Deal the next game there, and play it up to the learner's first decision."""
        for _ in range(_MOST_REDEALS):
            self._played[places] += 1
            self._decisions[places] = self._idle[places] = 0
            fresh = self.engine.start(chance.keys(self.seed, self.deals[places]))
            for name, array in vars(self.state).items():
                if isinstance(array, np.ndarray):
                    array[..., places] = getattr(fresh, name)
            self._let_bots_play(places)
            if not (places := places[self.engine.over(self.state)[places]]).size:
                return
        raise InputError("seat: under these rules, the games end before the learner has a move.")

    def play(self, moves: Ints) -> tuple[Mask, Mask]:
        """The learner's legal moves, and the bots' replies. Returns [place] (over, given up)."""
        self._step(self.every, moves)
        stuck = self._idle > MOST_IDLE
        self._let_bots_play(where(~stuck))
        return self.engine.over(self.state).copy(), stuck

    def outcome(self, places: Ints) -> tuple[Array, Ints]:
        """The learner's part of the win, and [row, player] the scores."""
        ended = self.state.select(places)
        shares = of_player(
            win_shares(self.engine, ended), self.seats[places], np.arange(len(ended))
        )
        return shares * self.engine.over(ended), self.engine.scores(ended).T

    def _step(self, places: Ints, moves: Ints) -> None:
        self.engine.step(self.state, places, moves)
        self._decisions[places] += 1
        self._idle[places] = (self._idle[places] + 1) * self.engine.idles(moves)

    def _let_bots_play(self, places: Ints) -> None:
        engine, seats = self.engine, self.seats
        while True:
            places = places[~engine.over(self.state)[places]]
            after = (engine.decider(self.state, places) - seats[places]) % engine.players
            if not (places := places[after > 0]).size:
                return
            self._step(places, self._choose(places, after[after > 0] - 1))
            if (stuck := places[self._idle[places] > MOST_IDLE]).size:
                raise InputError(
                    f"opponents: in game {self.deals[stuck[0]]}, a bot never ends its turn."
                )

    def _choose(self, places: Ints, opponent: Ints) -> Ints:
        moves, first = (
            np.zeros(len(places), np.intp),
            [self._opponents.index(b) for b in self._opponents],
        )
        for number in set(first):
            bot, rows = self._opponents[number], where(np.array(first)[opponent] == number)
            step = Match(self.engine, (bot,), self.seed).batch_size
            for i in (rows[n : n + step] for n in range(0, len(rows), step)):
                try:
                    moves[i] = checked(
                        bot, self.engine, self.state, places[i], self._decisions[places[i]]
                    )
                except Misplay as error:
                    about = f"in game {self.deals[error.game]}, {error.bot} {error.fault}"
                    raise InputError(f"opponents: {about}") from error.__cause__
        return moves
