"""Seeded random games on which a game is tested, and the quick tests that precede every study.

Each test yields what is wrong, with its likely cause.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from timesim.bots.base import Random
from timesim.engine import chance
from timesim.engine.batch import ONLY, B, Batch, Ints, joined, where
from timesim.engine.contract import Engine

_POSITIONS = 12  # of each game, at least, if it has so many
_ALONE = 48  # moves that are repeated in a batch of one


def random_moves(engine: Engine[Any], state: Batch, most: int) -> Iterator[tuple[Ints, Ints]]:
    """Plays up to `most` moves in each game. Yields the games and their moves before each step."""
    for made in range(most):
        if not (games := where(~engine.over(state))).size:
            return
        moves = Random().choose(engine, state, games, np.full(len(games), made))
        yield games, moves
        engine.step(state, games, moves)


def every_position(engine: Engine[B], keys: chance.Keys, most: int) -> tuple[B, Ints]:
    """The positions of random games as one batch, and the move that was made in each."""
    state, positions, moves = engine.start(keys), [], []
    for games, chosen in random_moves(engine, state, most):
        positions.append(state.select(games))
        moves.append(chosen)
    return joined(positions), np.concatenate(moves)


def played_out(engine: Engine[Any], state: Batch, most: int) -> Batch:
    for _ in random_moves(engine, state, most):
        pass
    return state


def differing(one: Batch, other: Batch) -> str:
    """The names of the arrays in which they differ, but for the kit's own if there are others."""
    arrays = ((name, v) for name, v in vars(one).items() if isinstance(v, np.ndarray))
    names = [name for name, values in arrays if not np.array_equal(values, getattr(other, name))]
    declared = getattr(one, "_kit_order", ())
    return ", ".join([name for name in names if name in declared] or names)


class Trial:
    """A batch of random games of up to `most` moves, with positions along the way."""

    def __init__(self, engine: Engine[Any], seed: int, games: int, most: int) -> None:
        self.engine, self.seed, self.most, self.every = engine, seed, most, np.arange(games)
        self.rng = np.random.default_rng(seed)
        self.end = engine.start(chance.keys(seed, self.every))
        self.positions: list[Batch] = []
        self.first: list[int] = []  # the moves of game 0
        stride = 1
        for made, (going, moves) in enumerate(random_moves(engine, self.end, most)):
            if made % stride == 0:
                self.positions.append(self.end.copy())
            if len(self.positions) == 2 * _POSITIONS:
                self.positions, stride = self.positions[::2], stride * 2
            self.first += moves[going == 0].tolist()
        self.positions.append(self.end)
        whole = joined(self.positions)
        #: All those positions in which somebody is to move, as one batch.
        self.running = whole.select(where(~engine.over(whole)))

    def keys(self, count: int) -> chance.Keys:
        return self.rng.integers(2**64, size=count, dtype=np.uint64)

    def seats(self, count: int) -> Ints:
        return self.rng.integers(self.engine.players, size=count)


def scoring_changes_nothing(trial: Trial) -> Iterator[str]:
    before = joined(trial.positions)
    trial.engine.scores(after := before.copy())
    if changed := differing(before, after):
        yield f"scoring changes {changed}. It must only read: write a = a + b, not a += b."


def a_game_follows_from_its_seed(trial: Trial) -> Iterator[str]:
    for one, other, games in _repeats(trial):
        scores = trial.engine.scores(one), trial.engine.scores(other)[:, games]
        if (changed := differing(one, other.select(games))) or not np.array_equal(*scores):
            yield (
                f"a game depends on more than its seed: played again, it differs in "
                f"{changed or 'the score'}. Take all chance from self.random, with where= if only "
                "some games need it. Let no sum, max or any run along the games: write max(axis=0)."
            )


def _repeats(trial: Trial) -> Iterator[tuple[Batch, Batch, Ints]]:
    """Whole games in a smaller batch, and single moves alone. Each with its place in the trial."""
    engine, some = trial.engine, trial.every[::-3]
    again = played_out(engine, engine.start(chance.keys(trial.seed, some)), trial.most)
    yield again, trial.end, some
    yield engine.start(chance.keys(trial.seed, ONLY)), trial.positions[0], ONLY
    together = played_out(engine, trial.running.copy(), 1)
    for game in trial.rng.permutation(len(together))[:_ALONE, None]:
        yield played_out(engine, trial.running.select(game), 1), together, game


def a_seat_sees_no_secret(trial: Trial) -> Iterator[str]:
    engine, state = trial.engine, trial.running
    if not (games := np.arange(len(state))).size:
        return
    seats = trial.seats(len(state))
    guessed = engine.resample(state.copy(), seats, trial.keys(len(state)))
    if (engine.observe(state, games, seats) != engine.observe(guessed, games, seats)).any():
        yield "a guess changes what the seat sees. Does a part or the score show a secret?"
    mine = where(engine.decider(state, games) == seats)
    if (engine.action_mask(state, mine) != engine.action_mask(guessed, mine)).any():
        yield "the legal moves show a secret to the mover."
