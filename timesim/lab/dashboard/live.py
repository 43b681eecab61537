"""The dashboard's chart: Python sends the figures, and the page draws them and reports clicks."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import anywidget
import numpy as np
import traitlets
from matplotlib.ticker import MaxNLocator

from timesim.engine.contract import Json
from timesim.lab.outline import Statement, spaced
from timesim.lab.run.progress import Bulletin
from timesim.lab.stats import verdicts
from timesim.lab.studies.audit import Audit
from timesim.lab.studies.base import Study
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.fix import Fix
from timesim.lab.vocabulary import SEATS, quoted, seat_title
from timesim.language import say
from timesim.language.english import player_name
from timesim.play.game import Game
from timesim.ui import assets, style
from timesim.ui.studies import marks, report

_PLAIN = "#2a8fa5"
_MOST_POINTS, _MOST_FAULTS = 300, 12
_MODULES = ("dashboard/chart.js", "shell/dom.js", "shell/keys.js")


def _source(path: str) -> str:
    return (assets.folder("widgets") / path).read_text(encoding="utf-8")


class Chart(anywidget.AnyWidget):
    """`frame` holds all that is on show. chart.js has its form."""

    _esm = assets.script(_MODULES[0], {path: _source(path) for path in _MODULES})
    _css = _source("dashboard/chart.css")
    frame = traitlets.Dict().tag(sync=True)


def verdict(study: Study) -> Json:
    """The question, and each line of its answer."""
    lines = [Statement("", line) if isinstance(line, str) else line for line in study.lines()]
    return {
        "question": (study.title or study.question()),
        "variant": report.variant(study),
        "verdict": [asdict(line) for line in lines],
    }


def audit(study: Study) -> tuple[Json, list[Game]]:
    """The verdict and picture of an audit or a fix, and the games that its buttons open."""
    shown, faults = study.games() if isinstance(study, Fix) else [], list[Json]()
    if isinstance(study, Audit):
        checks = [check for check in study.examination.checks if check.findings]
        shown = [(check.heading, game) for check in checks for game in check.examples()[:1]]
        faults = [
            {"check": each.check, "subject": each.subject, "text": each.statement.answer}
            for check in checks
            for each in ([check.answer] if check.stand_together else check.reported())
            if each.is_fault
        ]
    records = [
        {"variant": "", "game": number, "name": game.title, "text": text}
        for number, (text, game) in enumerate(shown)
    ]
    title = say("Games that show it") * bool(shown)
    found = {"picture": report.figure(study), "title": title, "games": records}
    found |= {"faults": faults[:_MOST_FAULTS], "mend": say("Find a fix")}
    return {**verdict(study), "audit": found}, [game for _, game in shown]


class News(Bulletin):
    """Hands a running study's findings to the chart."""

    def __init__(self, status: str, show: Callable[[Json], None]) -> None:
        super().__init__()
        self._status, self._show = status, show

    def show(self) -> None:
        lines = [asdict(Statement("", line)) for line in self.lines]
        status = spaced(self._status, self.time_left)
        self._show({"progress": self.done, "status": status, "verdict": lines})


def intervals(study: Comparison, metric: str, extent: tuple[float, float] | None) -> Json:
    """A row per variant and seat. The axis only grows from `extent`, so that narrowing shows."""
    rows, by_seat = [], metric == SEATS
    for label, variant in study.names().items():
        seats = range(study.contrast.players(label))
        names = [f"win_rate_{player_name(seat)}" for seat in seats] if by_seat else [metric]
        for seat, name in enumerate(names):
            interval = study.contrast.table.loc[(label, name), :].to_numpy()[:3]
            if np.isfinite(interval[0]):
                rows.append(
                    {
                        "variant": variant,
                        "seat": seat_title(seat) if by_seat else "",
                        "colour": style.colour(seat) if by_seat else _PLAIN,
                        "shape": style.emblem(seat if by_seat else 0),
                        "values": np.where(np.isfinite(interval), interval, interval[0]).tolist(),
                        "even": 1 / len(seats) if by_seat else None,
                        "text": verdicts.span(name, interval),
                    }
                )
    ends = [*(extent or ()), *(v for row in rows for v in row["values"])]
    ends += [row["even"] for row in rows if row["even"]]
    metric = "win_rate" if by_seat else metric
    term = study.words.metric(metric)
    title = say("Win rate (dashed: an even share)") if by_seat else term.title
    meaning = spaced(term.meaning, say("Lines show 95% intervals."))
    return {"rows": rows, "title": title, "meaning": meaning, **_axis(ends, metric)}


def _axis(values: Any, metric: str) -> Json:
    low, high = float(min(values, default=0)), float(max(values, default=1))
    high = high if high > low else low + 1
    ticks = np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)).tolist()
    labels = [[tick, marks.tick(metric, tick)] for tick in ticks]
    return {"extent": [low, high], "ticks": labels}


def games(study: Comparison) -> Json:
    """Single games, by their margin and comeback, with the most remarkable ones named."""
    labels, names, columns = list(study.names()), study.names(), study.contrast.columns.values()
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
            variant=quoted(names[labels[variant]]),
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
