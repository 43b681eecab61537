"""Figures in words: with no more digits than they deserve, and with their doubt."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import isclose, isfinite, isnan

from timesim.lab.outline import spaced
from timesim.lab.stats.intervals import FEWEST_GAMES
from timesim.language import numeral, say, say_number

_MOST_DECIMALS = 6
_SAME = 1e-9  # values that are closer differ by rounding errors alone


def is_rate(metric: str) -> bool:
    """Whether a metric is a share of games, to be shown in per cent."""
    return "rate" in metric.split("_")


def numerals(values: Iterable[float], least: int | None = None, signed: bool = False) -> list[str]:
    """Numbers that stand together, with the fewest decimals that tell them apart.

    Parameters
    ----------
    values
        The first sets the fewest decimals by its size, unless `least` does.
    signed
        Whether a plus is written.

    Examples
    --------
    >>> numerals([104.3, 103.9, 104.7])
    ['104.3', '103.9', '104.7']
    """
    given = [0.0 if abs(value) < _SAME else float(value) for value in values]
    return [_written(value, _decimals(given, least), signed) for value in given]


def _decimals(values: Iterable[float], least: int | None) -> int:
    finite = [float(value) if abs(value) >= _SAME else 0.0 for value in values if isfinite(value)]
    if least is None:
        size = max(map(abs, finite), default=0)
        least = 0 if size >= 10 or all(value % 1 == 0 for value in finite) else 1 + (size < 1)

    def tells_apart(decimals: int) -> bool:
        # Zero counts too, for a while: an interval that misses it should not seem to touch it.
        marks = sorted({*finite, *[0.0] * (decimals < least + 2)})
        return all(
            b - a < _SAME or round(a, decimals) != round(b, decimals) for a, b in pairwise(marks)
        )

    return next(filter(tells_apart, range(least, _MOST_DECIMALS)), _MOST_DECIMALS)


def _written(value: float, decimals: int, signed: bool) -> str:
    if isnan(value):
        return "–"
    if value == 0:
        return "0"
    sign = "+" if signed and value > 0 else ""
    text = numeral(value, f"z,.{decimals}f") if isfinite(value) else str(value)
    return sign + text.replace("inf", "∞").replace("-", "−")


def numbers(metric: str, values: Iterable[float], signed: bool = False) -> list[str]:
    """A metric's values, or with `signed` differences. Those of rates are points, without "%"."""
    if not is_rate(metric):
        return numerals(values, signed=signed)
    texts = numerals([100 * value for value in values], 1, signed)
    return texts if signed else [text if text == "–" else f"{text}%" for text in texts]


def before_and_after(metric: str, before: float, after: float) -> list[str]:
    """Two values, with enough decimals that the way between them is not distorted."""
    between = (before + (after - before) * step / 8 for step in range(1, 8))
    return numbers(metric, [before, after, *between])[:2]


def change(metric: str, before: float, after: float, difference: Sequence[float]) -> dict[str, str]:
    """The fields `before`, `after` and `difference` of a sentence, which add up as written."""
    if not isclose(after - before, difference[0], abs_tol=_SAME):  # some games gave no number
        old, new = before_and_after(metric, before, after)
        return {"before": old, "after": new, "difference": span(metric, difference, signed=True)}
    unit, least = (100, 1) if is_rate(metric) else (1, None)
    ends, gap = ([float(value) * unit for value in each] for each in ([before, after], difference))
    decimals = max(_decimals(ends, least), _decimals(gap, least))
    start, end = (round(value, decimals) for value in ends)
    step = round(end - start, decimals)
    old, new = (_written(value, decimals, False) + "%" * (unit > 1) for value in (start, end))
    text, low, high = (
        _written(value, decimals, True) for value in (step, min(gap[1], step), max(gap[2], step))
    )
    text = _with_unit(metric, text, signed=True)
    if _SAME < gap[2] - gap[1] < float("inf"):
        text = say("{estimate} ({low} to {high})", estimate=text, low=low, high=high)
    return {"before": old, "after": new, "difference": text}


def number(metric: str, value: float, signed: bool = False) -> str:
    """A metric's value, or with `signed` a difference of two."""
    return _with_unit(metric, numbers(metric, [value], signed)[0], signed)


def _with_unit(metric: str, text: str, signed: bool) -> str:
    points = signed and is_rate(metric) and text != "–"
    return say("{number} percentage points", number=text) if points else text


def span(metric: str, interval: Iterable[float], signed: bool = False) -> str:
    """An estimate with its interval. One that has no width or no ends is left out.

    Examples
    --------
    >>> span("win_rate", [0.362, 0.351, 0.373])
    '36.2% (35.1% to 37.3%)'
    """
    values = [float(value) for value in interval]
    never = values[0] == values[1] == 0 and not is_rate(metric)
    if never or not _SAME < values[2] - values[1] < float("inf"):
        return number(metric, values[0], signed)
    estimate, low, high = numbers(metric, values, signed)
    estimate = _with_unit(metric, estimate, signed)
    return say("{estimate} ({low} to {high})", estimate=estimate, low=low, high=high)


def in_hundred(rates: Iterable[float]) -> list[str]:
    """Rates as games in 100, in whole numbers if those tell them apart."""
    return numerals([100 * rate for rate in rates], 0)


def games(count: int) -> str:
    """'1 game', '8,000 games'."""
    return say_number("{count} game", "{count} games", count, count=numeral(count))


def to_settle(needed: float, played: int) -> str:
    """What it would take to tell a gap from luck."""
    if isnan(needed):
        return say("These games show no gap at all.")
    count = numeral(max(int(needed), 2 * played))
    return say("If a gap of that size is real, about {games} games would show it.", games=count)


def maybe_luck(interval: Sequence[float], needed: float, played: int, truth: float = 0.0) -> str:
    """Why a gap from `truth` does not count as clear, and what would settle it.

    Parameters
    ----------
    interval
        The estimate, low and high that the reader has just been shown.
    needed, played
        The games that would show such a gap, and those that were played.
    """
    if played < FEWEST_GAMES:
        return say("So few games cannot tell that from luck.")
    if isnan(needed):
        return to_settle(needed, played)
    reason = say("That may be luck.")
    if not interval[1] <= truth <= interval[2]:
        reason = say("That may still be luck, as it is the most striking of many figures.")
    return spaced(reason, to_settle(needed, played))
