"""The dashboard's chart: Python sends the figures, and the page draws them and reports clicks."""

from typing import Any

import anywidget
import numpy as np
import traitlets
from matplotlib.ticker import MaxNLocator

from timesim.engine.contract import Json
from timesim.lab.stats import verdicts
from timesim.lab.studies.sweeps import Sweep
from timesim.language import say
from timesim.language.english import player_name
from timesim.ui import assets, style

SEATS = "win_rate"
_MOST_POINTS = 300


def _source(name: str) -> str:
    return (assets.folder("widgets") / "dashboard" / name).read_text(encoding="utf-8")


class Chart(anywidget.AnyWidget):
    _esm = _source("chart.js")
    _css = _source("chart.css")
    frame = traitlets.Dict().tag(sync=True)


def intervals(study: Sweep, metric: str, extent: tuple[float, float] | None) -> Json:
    """A row per variant and seat. The axis only grows from `extent`, so that narrowing shows."""
    rows = []
    for label, results in study._results.items():
        seats = range(results.scores.shape[1])
        names = [f"win_rate_{player_name(seat)}" for seat in seats] if metric == SEATS else [metric]
        for seat, name in enumerate(names):
            if (label, name) not in study._table.index:
                continue
            interval = study._table.loc[(label, name), :].to_numpy()[:3]
            if np.isfinite(interval).all():
                rows.append(
                    {
                        "variant": label,
                        "seat": player_name(seat) if metric == SEATS else "",
                        "colour": style.colour(seat),
                        "shape": style.emblem(seat),
                        "values": interval.tolist(),
                        "even": 1 / len(seats) if metric == SEATS else None,
                        "text": verdicts.span(name, interval),
                    }
                )
    ends = [*(extent or ()), *(v for row in rows for v in row["values"])]
    ends += [row["even"] for row in rows if row["even"]]
    return {"rows": rows, **_axis(ends, "win_rate" if metric == SEATS else metric)}


def _axis(values: Any, metric: str) -> Json:
    low, high = float(min(values, default=0)), float(max(values, default=1))
    high = high if high > low else low + 1
    ticks = np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)).tolist()
    unit, factor = ("%", 100) if verdicts.is_rate(metric) else ("", 1)
    labels = [[tick, f"{round(tick * factor, 6):g}{unit}"] for tick in ticks]
    return {"extent": [low, high], "ticks": labels}


def games(study: Sweep) -> Json:
    """Single games, by their margin and comeback, with the most remarkable ones named."""
    labels = list(study._results)
    columns = [results._columns() for results in study._results.values()]
    # Each is [variant, game].
    margin, comeback, length, changes = (
        np.array([own[name] for own in columns])
        for name in ("margin", "comeback", "length", "lead_changes")
    )

    def point(place: Any) -> Json:
        variant, game = map(int, np.unravel_index(place, margin.shape))
        x, y = int(margin[variant, game]), int(comeback[variant, game])
        text = say(
            "Game {game} of {variant}: won by {margin}, from {behind} behind",
            game=game,
            variant=labels[variant],
            margin=x,
            behind=y,
        )
        return {"variant": labels[variant], "game": game, "x": x, "y": y, "text": text}

    records = {
        say("Biggest comeback"): comeback.argmax(),
        say("Widest margin"): margin.argmax(),
        say("Most lead changes"): changes.argmax(),
        say("Longest game"): length.argmax(),
    }
    # One game for each place on the chart; if there are too many, the outermost.
    pairs, places = np.unique([margin.ravel(), comeback.ravel()], axis=1, return_index=True)
    outward = (pairs / np.maximum(pairs.max(axis=1, keepdims=True), 1)).sum(axis=0)
    shown = places[np.argsort(-outward, kind="stable")[:_MOST_POINTS]]
    return {
        "points": [point(place) for place in shown],
        "records": [{**point(place), "name": name} for name, place in records.items()],
        "x": {"label": say("Winner's margin"), **_axis([0, margin.max()], "")},
        "y": {"label": say("Winner's comeback"), **_axis([0, comeback.max()], "")},
        "title": say("Single games. Click one to open it."),
    }
