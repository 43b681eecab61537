"""What each decision of a game cost, judged from what its player could know."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from timesim.bots.guides import STEPS, LearnedGuide
from timesim.bots.judge import Judge
from timesim.bots.ratings import Ratings
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, Mask, runs, where

#: Moves that are tried beside the one that was played.
RIVALS = 3
#: Guesses at the hidden cards that pick the best of them. Twice as many measure its gain.
LEAST_GUESSES = 8
#: With so many decisions a player left, or fewer, a move is played out to the end of the game.
ENDGAME = 8
#: Decisions that are judged at once, between two reports of progress.
_AT_ONCE = 60


class Losses(NamedTuple):
    """[decision] A `better` move that is the one played means that none was found."""

    better: Ints
    lead: Array  # of the final lead
    error: Array  # the standard error of that
    chance: Array  # of winning


def losses(
    judge: Judge, positions: Batch, played: Ints, seed: int, advance: Callable[[int], object]
) -> Losses:
    """`positions` has one game for each decision, as it stood before the move."""
    parts = []
    for first in range(0, len(played), _AT_ONCE):
        numbers = np.arange(first, min(first + _AT_ONCE, len(played)))
        trial = _Trial(judge, positions.select(numbers), chance.keys(seed, numbers))
        parts.append(trial.losses(played[numbers]))
        advance(len(numbers))
    return Losses(*map(np.concatenate, zip(*parts, strict=True)))


class _Trial:
    """The true position's key decides the hidden cards, so only `luck` is used."""

    def __init__(self, judge: Judge, positions: Batch, luck: chance.Keys) -> None:
        self._judge, self._guide = judge, LearnedGuide(judge)
        self._positions, self._luck, self._all = positions, luck, np.arange(len(positions))
        self._seats = judge.engine.decider(positions, self._all)
        self._late = self._play_on(self._guessed(self._all, self._all * 0), luck, ENDGAME)

    def _guessed(self, rows: Ints, number: Ints) -> Any:
        keys = chance.bits(self._luck[rows], chance.Stream.GUESSES, number)
        return self._judge.engine.resample(self._positions.select(rows), self._seats[rows], keys)

    def _leads(self, rows: Ints, moves: Ints, guesses: Sequence[int]) -> Array:
        """[move, guess] the final lead to expect. All moves meet the same guesses."""
        i, nth = runs(np.full(len(rows), len(guesses)))
        state, rows = self._guessed(rows[i], np.array(guesses)[nth]), rows[i]
        moves, seats, luck, leads = moves[i], self._seats[rows], self._luck[rows], np.zeros(len(i))
        if (i := where(~self._late[rows])).size:
            leads[i] = self._guide.judge(state.select(i), moves[i], seats[i], luck[i]) / STEPS
        if (i := where(self._late[rows])).size:
            self._judge.engine.step(state := state.select(i), np.arange(len(i)), moves[i])
            self._play_on(state, luck[i], 4 * ENDGAME)
            leads[i] = self._judge.outlook(state, seats[i])[0]
        return leads.reshape(-1, len(guesses))

    def _play_on(self, state: Batch, luck: chance.Keys, most: int) -> Mask:
        """Up to so many decisions a player. Returns which games are then over."""
        engine = self._judge.engine
        for _ in range(most * engine.players):
            if not (going := where(~engine.over(state))).size:
                break
            engine.step(state, going, self._judge.decide(state, going, luck[going])[0])
        return engine.over(state)

    def losses(self, played: Ints) -> Losses:
        seen = self._guessed(self._all, self._all * 0)
        picking = max(LEAST_GUESSES, 3 * self._judge.features.guesses)
        doubt = self._judge.spread(seen, self._seats)
        rows, moves, _ = self._guide.propose(seen, self._luck).shortlist(RIVALS)
        i = where(moves != played[rows])
        rows, moves = np.concatenate([self._all, rows[i]]), np.concatenate([played, moves[i]])
        leads = self._leads(rows, moves, range(1, 1 + picking)).mean(axis=1)
        leads[: len(played)] += 0.5 / STEPS  # among equals, the move that was played
        better = Ratings(rows, moves, leads).best()

        # The guesses that picked a move flatter it.
        lead, error, lost_chance = np.zeros((3, len(played)))
        if (i := where(better != played)).size:
            fresh = range(1 + picking, 1 + 3 * picking)
            both = self._leads(np.tile(i, 2), np.concatenate([played[i], better[i]]), fresh)
            was, could = np.split(both, 2)
            lead[i] = (could - was).mean(axis=1)
            error[i] = (could - was).std(axis=1, ddof=1) / np.sqrt(len(fresh))
            lost_chance[i] = ndtr(could.mean(axis=1) / doubt[i]) - ndtr(was.mean(axis=1) / doubt[i])
        gains = lead > 0
        return Losses(
            np.where(gains, better, played), *np.where(gains, [lead, error, lost_chance], 0)
        )
