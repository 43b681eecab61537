"""The test that a game's `guess` leaves no secret in place.

A covered part need not be a secret: public play may tell what it holds. So the test makes twins,
two games that went differently but look alike to one seat, on the board and in the log. What
differs between them is a secret, and a guess must be able to change it.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from timesim.bots.base import Random
from timesim.engine import chance
from timesim.engine.batch import Ints, Mask, where
from timesim.engine.events import Recorder
from timesim.kit.game import Game, throw
from timesim.kit.trial import Trial, played_out

if TYPE_CHECKING:
    from timesim.kit.engine import KitEngine

_DEALS = 256
_SUSPECTS = 32  # twins that are looked at closely
_GUESSES = 24  # a fair guess keeps what tells two twins apart so often in under 1 of 4**24 trials


@dataclass(frozen=True)
class _Twins:
    """Two batches, whose games differ in one throw, in one move, or in a guess before that move."""

    one: Game
    other: Game
    seats: Ints
    logs: tuple[Recorder, Recorder] = field(default_factory=lambda: (Recorder(), Recorder()))
    #: A choice that only the move's notation tells is a secret only in an owner's part.
    covered: tuple[str, ...] = ("owner", "nobody")


def a_guess_keeps_no_secret(trial: Trial, engine: "KitEngine") -> Iterator[str]:
    parts = engine.plan.parts
    if not len(trial.running) or all(part.seen_by == "all" for part in parts.values()):
        return
    for twins in (_dealt(trial, engine), *_moved(trial, engine)):
        rows = _alike(engine, twins)
        for name in (name for name, part in parts.items() if part.seen_by in twins.covered):
            kept = rows[_kept(trial, twins, rows, name, 1)] if rows.size else rows
            untold = (row for row in kept if _told_alike(engine, twins, row))
            if (kept := np.fromiter(islice(untold, _SUSPECTS), np.intp)).size:
                kept = kept[_kept(trial, twins, kept, name, _GUESSES)]
            if kept.size and (parts[name].seen_by == "owner" or _matters(trial, twins, kept)):
                yield f"guess leaves the secret {name} as it is, so bots would know it."


def _one_throw_differs(throws: int, bounds: Ints, key: chance.Keys, rolls: Ints) -> Ints:
    """As `throw`, but for one of each game's first `throws`."""
    return throw(bounds, key + (rolls == key % np.uint64(max(throws, 1))), rolls)


def _dealt(trial: Trial, engine: "KitEngine") -> _Twins:
    one, loaded = engine.start(keys := trial.keys(_DEALS)), copy(engine)
    loaded.context = replace(one.context, throw=partial(_one_throw_differs, one.rolls.max()))
    other = loaded.start(keys)
    other.context = one.context
    return _Twins(one, other, trial.seats(_DEALS))


def _moved(trial: Trial, engine: "KitEngine") -> Iterator[_Twins]:
    before = trial.running.copy()
    assert isinstance(before, Game)
    games, seats = before.games, trial.seats(len(before))
    before.key, before.rolls = trial.keys(len(games)), 0
    moves, others = (Random().choose(engine, before, games, games * 0 + n) for n in (0, 1))
    engine.step(one := before.copy(), games, moves, log := Recorder())

    def twins(other: Game, moves: Ints, moving: Mask) -> _Twins:
        engine.step(other, where(moving), moves[moving], other_log := Recorder())
        other.context, other.over = one.context, other.over | ~moving
        return _Twins(one, other, seats, (log, other_log))

    loaded = before.copy()
    loaded.context = replace(one.context, throw=partial(_one_throw_differs, one.rolls.max()))
    yield twins(loaded, moves, games >= 0)
    yield replace(twins(before.copy(), others, before.turn != seats), covered=("owner",))
    guessed = engine.resample(before.copy(), seats, trial.keys(len(games)))
    guessed.key, guessed.rolls = before.key, 0
    yield twins(guessed, moves, engine.is_legal(guessed, games, moves))


def _alike(engine: "KitEngine", twins: _Twins) -> Ints:
    """The rows in which both games go on, and the seat sees the same."""
    one, other = (engine.observe(s, s.games, twins.seats) for s in (twins.one, twins.other))
    return where((one == other).all(axis=1) & ~twins.one.over & ~twins.other.over)


def _told_alike(engine: "KitEngine", twins: _Twins, row: int) -> bool:
    one, other = ([engine.narrate(*event).text for event in log.of(row)] for log in twins.logs)
    return one == other


def _guessed(trial: Trial, twins: _Twins, rows: Ints) -> list[Game]:
    keys, seats = trial.keys(len(rows)), twins.seats[rows]
    return [trial.engine.resample(s.select(rows), seats, keys) for s in (twins.one, twins.other)]


def _kept(trial: Trial, twins: _Twins, rows: Ints, name: str, guesses: int) -> Mask:
    """[row] whether the twins differ in some entry of that part, which no guess changes."""
    repeated = np.tile(rows, guesses)
    one, other = (getattr(s, name)[..., repeated] for s in (twins.one, twins.other))
    guess, other_guess = (getattr(s, name) for s in _guessed(trial, twins, repeated))
    kept = (one != other) & (guess == one) & (other_guess == other)
    found: Mask = kept.reshape(-1, guesses, len(rows)).all(axis=1).any(axis=0)
    return found


def _matters(trial: Trial, twins: _Twins, rows: Ints) -> bool:
    """Whether what the guess keeps can change a result. A covered note of the past cannot."""
    guessed, engine = _guessed(trial, twins, np.tile(rows, 8)), trial.engine
    one, other = (engine.scores(played_out(engine, state, trial.most)) for state in guessed)
    return bool((one != other).any())
