"""Findings in words."""

from collections.abc import Iterable
from math import isfinite, isnan

import numpy as np

from timesim.engine.batch import Array
from timesim.lab.stats.intervals import ALPHA, Sample, holm
from timesim.language import numeral, say
from timesim.language.english import player_name


def is_rate(metric: str) -> bool:
    return "rate" in metric.split("_")


def number(metric: str, value: float, signed: bool = False) -> str:
    """A metric's value, or with `signed` a difference of two."""
    if isnan(value):
        return "–"
    sign = "+" if signed else ""
    if not isfinite(value):
        text = f"{value:{sign}}".replace("inf", "∞")
    elif is_rate(metric):
        text = numeral(value, f"{sign}.1%")
    else:
        text = numeral(value, f"{sign},.{2 if abs(value) < 100 else 0}f")
    return text.replace("-", "−")


def span(metric: str, interval: Iterable[float], signed: bool = False) -> str:
    estimate, low, high = (number(metric, float(value), signed) for value in interval)
    return say("{estimate} ({low} to {high})", estimate=estimate, low=low, high=high)


def to_settle(needed: float, played: int) -> str:
    """What it would take to tell a gap from noise."""
    if isnan(needed):
        return say("These games show no gap at all.")
    games = numeral(max(int(needed), 2 * played))
    return say("If a gap of that size is real, about {games} games would show it.", games=games)


def seats(shares: Array, same_bots: bool, among: int) -> str:
    """Whether the seats are equal, from [game, player] parts of the win.

    `among` is the number of variants of which the same is asked.
    """
    games, players = shares.shape
    samples, fair = [Sample.of(won) for won in shares.T], 1 / players
    tests = players if players > 2 else 1  # with two seats, one's gain is the other's loss
    p = np.array([sample.p_value(fair, share=True) for sample in samples])
    p = holm(p) if tests > 1 else p
    gaps = np.array([sample.mean - fair for sample in samples])
    clear = p < ALPHA / among

    def fields(seat: int) -> dict[str, str]:
        rate = span("win_rate", samples[seat].interval(share=True))
        return {"seat": player_name(seat), "rate": rate, "fair": number("win_rate", fair)}

    best, worst = int(gaps.argmax()), int(gaps.argmin())
    if not clear.any():
        seat = worst if players > 2 and -gaps[worst] > gaps[best] else best
        text = say(
            "The seats' win rates are within noise of {fair}. Furthest off is {seat}, at {rate}.",
            **fields(seat),
        )
        return f"{text} {to_settle(samples[seat].games_needed(fair, tests * among), games)}"
    said = []
    if clear[best]:
        said.append(say("{seat} is favoured: it wins {rate} of games.", **fields(best)))
    if clear[worst] and players > 2:
        said.append(say("{seat} is held back: it wins {rate} of games.", **fields(worst)))
    if not said:
        said.append(say("{seat} is off: it wins {rate} of games.", **fields(int(p.argmin()))))
    said.append(say("An even share is {fair}.", **fields(best)))
    if not same_bots:
        said.append(say("The bots differ by seat, so the cause may be the bot or the seat."))
    return " ".join(said)
