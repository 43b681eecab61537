"""What is kept of a run of consecutive games."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from timesim.engine.batch import Array, Mask
from timesim.language.english import player_names

#: Tallies count in sixtieths, which makes any share of a win whole. Sums of whole numbers do
#: not depend on how the games were split into parts.
UNIT = 60


@dataclass(frozen=True, eq=False)
class Part:
    scores: Array  # [game, player]
    winners: Array  # [game, player]
    decisions: Array  # [game]
    moves: Array | None = None  # [move] game after game; not kept where a seed gives them cheaply
    columns: dict[str, Array] = field(default_factory=dict)  # each [game]; none if not measured
    tallies: dict[str, Array] = field(default_factory=dict)  # each made by `tally`

    def __len__(self) -> int:
        return len(self.decisions)

    @property
    def shares(self) -> Array:
        """[game, player] each one's part of the win."""
        shares: Array = self.winners / self.winners.sum(axis=1, keepdims=True)
        return shares

    def basics(self) -> dict[str, Array]:
        """[game] by metric: what needs no watching."""
        seats, ranked = player_names(self.scores.shape[1]), np.sort(self.scores, axis=1)
        return {
            **{f"win_rate_{p}": won for p, won in zip(seats, self.shares.T, strict=True)},
            **{f"mean_score_{p}": score for p, score in zip(seats, self.scores.T, strict=True)},
            "mean_score": self.scores.mean(axis=1),
            "margin": ranked[:, -1] - ranked[:, -2],
            "shared_win_rate": self.winners.sum(axis=1) > 1,
            "length": self.decisions,
        }

    def moves_of(self, games: range) -> Array | None:
        if self.moves is None:
            return None
        return self.moves[self.decisions[: games.start].sum() : self.decisions[: games.stop].sum()]


def joined(parts: Sequence[Part]) -> Part:
    """Consecutive parts as one. It counts as not measured unless all were measured alike."""
    moves = [part.moves for part in parts if part.moves is not None]
    alike = len({(frozenset(part.columns), frozenset(part.tallies)) for part in parts}) == 1
    columns, tallies = (parts[0].columns, parts[0].tallies) if alike else ({}, {})
    return Part(
        np.concatenate([part.scores for part in parts]),
        np.concatenate([part.winners for part in parts]),
        np.concatenate([part.decisions for part in parts]),
        np.concatenate(moves) if moves else None,
        {name: np.concatenate([part.columns[name] for part in parts]) for name in columns},
        {name: np.sum([part.tallies[name] for part in parts], axis=0) for name in tallies},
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
