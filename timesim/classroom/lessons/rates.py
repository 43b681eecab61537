"""Win rates: the games behind them, which a worker plays, and their rows in a chart."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from timesim import bots as bot_library
from timesim import catalog
from timesim.engine.batch import Array
from timesim.engine.contract import Json
from timesim.lab.run.challenge import Challenge
from timesim.lab.run.match import Match
from timesim.language import numeral, say

#: An estimate with the ends of its 95% interval, each from 0 to 1.
Rate = tuple[float, float, float]
MOST_ROWS = 12


def first_seat_wins(game: str, options: Mapping[str, Any], seed: int, deals: range) -> Array:
    """The first player's share of each game's win. The options are those of `timesim.simulate`."""
    rules = dict(options)
    players, bots = rules.pop("players", 2), rules.pop("bots", "greedy")
    setup = rules.pop("setup", None)
    engine = catalog.configure(game, players, rules, setup)
    return Match(engine, bot_library.seat(bots, engine), seed).play(deals).shares[:, 0]


def duel(game: str, one: Any, other: Any, seed: int, deals: int) -> Array:
    """The first bot's share of the wins on each deal, which is played in both seats."""
    engine = catalog.configure(game, 2, {}, None)
    challenger, opponent = bot_library.seat([one, other], engine)
    challenge = Challenge(Match(engine, (opponent, opponent), seed), deals, {"": challenger})
    return challenge.play(range(deals)).columns["won "]


def rate_of(shares: Array) -> Rate:
    from timesim.lab.stats.intervals import Sample  # with scipy, which a server does without

    rate, low, high = Sample.of(shares).interval(share=True)
    return float(rate), float(low), float(high)


def tossed_coins(classes: int, tosses: int) -> list[Rate]:
    return [rate_of(heads) for heads in np.random.default_rng().integers(2, size=(classes, tosses))]


def percent(share: float) -> str:
    return numeral(share, ".1%")


def misses_half(rate: Sequence[float]) -> bool:
    return not rate[1] <= 0.5 <= rate[2]


def chart_row(label: str, rate: Sequence[float], interval: bool = True) -> Json:
    estimate, low, high = rate
    row = {"label": label, "rate": estimate, "figure": percent(estimate)}
    if not interval:
        return row
    span = say("{low} to {high}", low=percent(low), high=percent(high))
    return {**row, "low": low, "high": high, "span": span, "apart": misses_half(rate)}
