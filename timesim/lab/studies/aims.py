"""What `tune` aims at, as a number that should be small."""

from collections.abc import Callable, Mapping
from numbers import Real

import numpy as np
import pandas as pd

from timesim.engine.parameters import plain
from timesim.errors import InputError, choose, shown, suggest

Means = Mapping[str, float]
Loss = Callable[[Means], float]
Aim = str | Mapping[str, float] | Loss


def _seat_gap(means: Means) -> float:
    rates = [rate for name, rate in means.items() if name.startswith("win_rate_p")]
    return max(rates) - min(rates)


AIMS: dict[str, Loss] = {
    "equal seats": _seat_gap,
    "close games": lambda means: means["margin"],
    "comebacks": lambda means: 1 - means["comeback_rate"],
}


class _Means(dict[str, float]):
    def __missing__(self, name: str) -> float:
        raise InputError(f"aim: {shown(name)} is no metric. {suggest(name, self)}")


def loss(aim: object) -> Loss:
    """A user's aim, checked."""
    if callable(aim):
        return aim
    if not isinstance(aim, Mapping):
        return AIMS[choose("aim", aim, AIMS)]
    targets = plain(aim)
    if not targets or not all(type(target) in (int, float) for target in targets.values()):
        raise InputError(
            f'aim: must give numbers by metric, like {{"margin": 5}}, not {shown(aim)}.'
        )
    return lambda means: sum(
        abs(means[name] - target) / (abs(target) or 1) for name, target in targets.items()
    )


def miss(loss: Loss, games: pd.DataFrame) -> float:
    """How far some games are from the aim, from each metric in each game."""
    value = loss(_Means(zip(games.columns, games.mean(), strict=True)))
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise InputError(f"aim: must give a number to make small, not {shown(value)}.")
    return float(value)
