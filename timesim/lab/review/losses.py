"""What each decision of a game cost, judged from what its player could know."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from timesim.bots.features import lead
from timesim.bots.guesses import guess
from timesim.bots.judge import Judge
from timesim.bots.ratings import Ratings
from timesim.bots.search import STEPS
from timesim.bots.solver import Solution, solve
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, runs, where
from timesim.engine.contract import Engine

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
    chance: Array  # of winning
    #: What is lost beyond the luck of the guesses, in the usual spread of a final lead.
    gravity: Array


def losses(
    judge: Judge, positions: Batch, played: Ints, seed: int, advance: Callable[[int], object]
) -> Losses:
    """`positions` has one game for each decision, as it stood before the move."""
    parts, solution = [], solve(judge.engine)
    for first in range(0, len(played), _AT_ONCE):
        numbers = np.arange(first, min(first + _AT_ONCE, len(played)))
        some, luck = positions.select(numbers), chance.keys(seed, numbers)
        if solution:
            parts.append(_exact(judge.engine, solution, some, played[numbers], luck))
        else:
            parts.append(_Trial(judge, some, luck).losses(played[numbers]))
        advance(len(numbers))
    return Losses(*map(np.concatenate, zip(*parts, strict=True)))


def _exact(
    engine: Engine[Any], solution: Solution, positions: Batch, played: Ints, luck: chance.Keys
) -> Losses:
    """Only a move that changes the result is a fault, and then it is a blunder."""
    every = np.arange(len(played))
    seats, best = engine.decider(positions, every), solution.rate(positions, every).best(luck)
    outcomes = []
    for moves in (best, played):
        engine.step(state := positions.copy(), every, moves)
        shares = solution.chances(state)[seats, every]
        while (going := where(~engine.over(state))).size:
            engine.step(state, going, solution.rate(state, going).best(luck[going]))
        outcomes.append(np.array([lead(engine.scores(state), seats), shares]))
    lost_lead, lost_chance = outcomes[0] - outcomes[1]
    fault = lost_chance > 0
    return Losses(np.where(fault, best, played), lost_lead * fault, lost_chance, fault * 1.0)


class _Trial:
    """The true position's key decides the hidden cards, so only `luck` is used."""

    def __init__(self, judge: Judge, positions: Batch, luck: chance.Keys) -> None:
        self._judge, self._engine = judge, judge.engine
        self._positions, self._luck, self._all = positions, luck, np.arange(len(positions))
        self._seats = self._engine.decider(positions, self._all)
        judge.play_on(ahead := self._guessed(self._all, 0), luck, ENDGAME * self._engine.players)
        self._late = self._engine.over(ahead)

    def _guessed(self, rows: Ints, number: Ints | int) -> Any:
        state = self._positions.select(rows)
        state.key = self._luck[rows]
        return guess(self._engine, state, np.arange(len(rows)), rows * 0, number)

    def _outcomes(self, rows: Ints, moves: Ints, guesses: Sequence[int]) -> Array:
        """[lead and chance, move, guess] what to expect. All moves meet the same guesses."""
        judge, (i, nth) = self._judge, runs(np.full(len(rows), len(guesses)))
        state, rows = self._guessed(rows[i], np.array(guesses)[nth]), rows[i]
        moves, seats, luck, found = (
            moves[i],
            self._seats[rows],
            self._luck[rows],
            np.zeros((2, len(i))),
        )
        if (i := where(~self._late[rows])).size:
            found[:, i] = judge.try_out(state.select(i), moves[i], luck[i])
        if (i := where(self._late[rows])).size:
            self._engine.step(state := state.select(i), every := np.arange(len(i)), moves[i])
            judge.play_on(state, luck[i], 4 * ENDGAME * self._engine.players)
            found[:, i] = np.array([judge.leads(state), judge.chances(state)])[:, seats[i], every]
        return found.reshape(2, -1, len(guesses))

    def losses(self, played: Ints) -> Losses:
        judge, seen = self._judge, self._guessed(self._all, 0)
        picking = max(LEAST_GUESSES, 3 * judge.features.guesses)
        rows, moves, _ = judge.guide.propose(seen, self._luck).shortlist(RIVALS)
        i = where(moves != played[rows])
        rows, moves = np.concatenate([self._all, rows[i]]), np.concatenate([played, moves[i]])
        merits = judge.merit(*self._outcomes(rows, moves, range(1, 1 + picking))).mean(axis=1)
        merits[: len(played)] += 0.5 / STEPS  # among equals, the move that was played
        better = Ratings(rows, moves, merits).best()

        # The guesses that picked a move flatter it.
        lost, (merit, error) = np.zeros((2, len(played))), np.zeros((2, len(played)))
        if (i := where(better != played)).size:
            fresh = range(1 + picking, 1 + 3 * picking)
            both = self._outcomes(np.tile(i, 2), np.concatenate([played[i], better[i]]), fresh)
            was, could = np.split(both, 2, axis=1)
            lost[:, i], gains = (could - was).mean(axis=2), judge.merit(*could - was)
            merit[i], error[i] = gains.mean(axis=1), gains.std(axis=1, ddof=1) / np.sqrt(len(fresh))
        lost = np.maximum(lost, 0) * (merit > 0)
        gravity = (merit - 2 * error) / judge.spread
        return Losses(np.where(merit > 0, better, played), lost[0], lost[1], gravity)
