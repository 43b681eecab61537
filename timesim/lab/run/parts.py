"""What is kept of a run of consecutive games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from timesim.engine.batch import Array, Batch, Ints, Mask, where
from timesim.engine.contract import Engine
from timesim.language.english import player_names

#: Tallies count in sixtieths, which makes any share of a win whole. Sums of whole numbers do
#: not depend on how the games were split into parts.
UNIT = 60


class Script(NamedTuple):
    """The moves of some games, to go through them again."""

    moves: Array  # [move] game after game
    lengths: Ints  # [game]

    @classmethod
    def of(cls, steps: Sequence[Ints], lengths: Ints) -> "Script":
        """From each step's moves in the games that were still running."""
        first, moves = lengths.cumsum() - lengths, np.zeros(lengths.sum(), np.int64)
        for number, step in enumerate(steps):
            moves[first[lengths > number] + number] = step
        return cls(moves.astype(np.int32) if moves.max(initial=0) < 2**31 else moves, lengths)

    def steps(self) -> Iterator[tuple[Ints, Ints]]:
        """Decision by decision: the games that are still running, and their moves."""
        first = self.lengths.cumsum() - self.lengths
        for number in range(self.lengths.max(initial=0)):
            games = where(self.lengths > number)
            yield games, self.moves[first[games] + number].astype(np.intp)

    def by_game(self) -> list[Array]:
        return np.split(self.moves, self.lengths.cumsum()[:-1])

    def part(self, games: range) -> "Script":
        start, stop = (self.lengths[:end].sum() for end in (games.start, games.stop))
        return Script(self.moves[start:stop], self.lengths[games.start : games.stop])


@dataclass(frozen=True, eq=False)
class Part:
    scores: Array  # [game, player]
    winners: Array  # [game, player]
    decisions: Array  # [game]
    moves: Array | None = None  # [move] game after game; not kept where a seed gives them cheaply
    columns: dict[str, Array] = field(default_factory=dict)  # each [game]; none if not measured
    tallies: dict[str, Array] = field(default_factory=dict)  # each made by `tally`
    cut_off: Mask | None = None  # [game] stopped by a limit on moves; None if no game was

    @classmethod
    def of(cls, engine: Engine[Any], state: Batch, decisions: Ints) -> "Part":
        """How the games of a finished batch have ended."""
        scores, cut_off = engine.scores(state).T.astype(np.int64), engine.cut_off(state)
        winners = engine.winners(state).T
        return cls(scores, winners, decisions, cut_off=cut_off if cut_off.any() else None)

    def __len__(self) -> int:
        return len(self.decisions)

    @property
    def shares(self) -> Array:
        """[game, player] each one's part of the win."""
        shares: Array = self.winners / self.winners.sum(axis=1, keepdims=True)
        return shares

    @property
    def leads(self) -> Array:
        """[game, player] each one's score, less the mean of the others'."""
        others = (self.scores.sum(axis=1, keepdims=True) - self.scores) / (self.players - 1)
        leads: Array = self.scores - others
        return leads

    @property
    def players(self) -> int:
        return int(self.scores.shape[1])

    def basics(self) -> dict[str, Array]:
        """[game] by metric: what needs no watching."""
        seats, ranked = player_names(self.players), np.sort(self.scores, axis=1)
        return {
            **{f"win_rate_{p}": won for p, won in zip(seats, self.shares.T, strict=True)},
            **{f"mean_score_{p}": score for p, score in zip(seats, self.scores.T, strict=True)},
            "mean_score": self.scores.mean(axis=1),
            "margin": ranked[:, -1] - ranked[:, -2],
            "shared_win_rate": self.winners.sum(axis=1) > 1,
            "length": self.decisions,
        }

    @property
    def script(self) -> Script:
        """Its moves, which it must have kept."""
        assert self.moves is not None
        return Script(self.moves, self.decisions)

    @property
    def stopped(self) -> Mask:
        """[game] whether it was cut off."""
        return np.zeros(len(self), bool) if self.cut_off is None else self.cut_off


def joined(parts: Sequence[Part]) -> Part:
    """Consecutive parts as one. It counts as not measured unless all were measured alike."""
    if len(parts) == 1:
        return parts[0]
    moves = [part.moves for part in parts if part.moves is not None]
    cut = any(part.cut_off is not None for part in parts)
    alike = len({(frozenset(part.columns), frozenset(part.tallies)) for part in parts}) == 1
    columns, tallies = (parts[0].columns, parts[0].tallies) if alike else ({}, {})
    return Part(
        np.concatenate([part.scores for part in parts]),
        np.concatenate([part.winners for part in parts]),
        np.concatenate([part.decisions for part in parts]),
        np.concatenate(moves) if moves else None,
        {name: np.concatenate([part.columns[name] for part in parts]) for name in columns},
        {name: np.sum([part.tallies[name] for part in parts], axis=0) for name in tallies},
        np.concatenate([part.stopped for part in parts]) if cut else None,
    )


def tally(values: Array, counted: Mask | None = None) -> Array:
    """The sums behind a mean per item, from [item, game] values of which only some may count.

    Gives [games, sum, squares; item] as Python's whole numbers, which cannot overflow.
    """
    counted = np.ones(values.shape, bool) if counted is None else counted
    if values.dtype == bool:
        hits = (values & counted).sum(axis=1, dtype=np.int64)
        total, squares = hits * UNIT, hits * UNIT**2
    else:
        units: Any = np.rint(np.where(counted, values, 0).astype(np.float64) * UNIT)
        small = squares_fit(np.abs(units).max(initial=0), values.shape[1])
        units = units.astype(np.int64) if small else np.frompyfunc(int, 1, 1)(units)
        total, squares = units.sum(axis=1), (units * units).sum(axis=1)
    return np.stack([counted.sum(axis=1), total, squares]).astype(object)


def squares_fit(largest: float, games: int) -> bool:
    """Whether 64 bits hold the sum of so many squares, of numbers up to `largest`."""
    return float(largest) ** 2 * games < 2.0**62
