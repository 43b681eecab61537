"""The figure of each kind of study."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from timesim.lab.run.measuring import vocabulary
from timesim.lab.studies import base
from timesim.lab.studies.comparisons import SEATS
from timesim.lab.studies.playtests import Playtested, Playtests
from timesim.lab.studies.tournaments import Tournament, entrant_title
from timesim.lab.studies.tuning import Tuned, Tuning
from timesim.lab.studies.win_chances import Chances
from timesim.language import say
from timesim.language.english import player_name, player_names
from timesim.language.phrases import sentence
from timesim.ui import style
from timesim.ui.studies import marks, match_figures, variant_figures
from timesim.ui.style import Picture

_MOST_PANELS = 6


def draw(study: base.Study, kind: str | None) -> Picture:
    """What `Study.plot` returns."""
    return _FIGURES[study._kind](study, kind)


def _tournament(study: Tournament, kind: str | None) -> Picture:
    metric = base.choose("kind", kind or "win_rate", ["win_rate", "mean_score"])
    table, told = study.table.xs(metric, level="metric"), base.Telling(study)
    with marks.sheet(study, 1.1 + 0.38 * len(table), say("Which bot plays best?")) as figure:
        axes = figure.subplots()
        names = [entrant_title(study, name) for name in table.index]
        marks.named_dots(axes, names, table.to_numpy(), metric)
        axes.set_xlabel(told.words.metric(metric).title)
        if metric == "win_rate":
            marks.rule(axes, 1 / told.engine.players)
            axes.set_xlabel(say("Win rate (dashed: an even share)"))
    return figure


def _chances(study: Chances, kind: str | None) -> Picture:
    base.choose("kind", kind or SEATS, [SEATS])
    players = range(study._match.engine.players)
    if len(study._moves) > 1:
        order = study._order()[:20]
        labels, seats = [study._moves[move] for move in order], [study._mover] * len(order)
        question = say("Which move is best for {player}?", player=player_name(study._mover))
    else:
        order, labels, seats = [0] * len(players), player_names(len(players)), list(players)
        question = say("Who wins from here?")
    intervals = [study._chance(move, seat) for move, seat in zip(order, seats, strict=True)]
    with marks.sheet(study, 1.1 + 0.4 * len(labels), question) as figure:
        axes = figure.subplots()
        marks.rows(axes, labels)
        for row, (seat, interval) in enumerate(zip(seats, intervals, strict=True)):
            marks.dots(axes, [row], interval, **style.of_seat(seat, markersize=10, clip_on=False))
        marks.written(axes, intervals, "win_rate")
        axes.set(xlim=(0, 1), xlabel=say("Chance to win"))
    return figure


def _tuning(study: Tuning, kind: str | None) -> Picture:
    if kind != "trials":
        return variant_figures.comparison(study, kind)
    missed, (measure, unit) = study.trials["missed"].to_numpy(), Tuned(study).measure
    question = say("Did the search find better values?")
    with marks.sheet(study, 3.0, question, sentence(measure) + ".") as figure:
        axes, trials = figure.subplots(), np.arange(1, len(missed) + 1)
        axes.plot(trials, missed, ls="", **marks.PLAIN)
        best = np.minimum.accumulate(missed)
        axes.step(
            trials, best, where="post", color=marks.ALERT, lw=1.2, label=say("The best so far")
        )
        axes.set(xlabel=say("Settings tried"), ylabel=say("Lower is better"))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        marks.scale(axes.yaxis, unit)
        axes.grid(axis="y")
        axes.legend()
    return figure


def _playtests(study: Playtests, kind: str | None) -> Picture:
    """Each of the people's games as a dot, on the spread of the bots' games."""
    groups = Playtested(study).groups
    group, chosen = next(iter(groups.values())), []
    if kind is not None and base.choose("kind", kind, [*group.people, *groups]) in groups:
        group = groups[kind]
    elif kind is not None:
        chosen = [kind]
    chosen = chosen or [gap.metric for gap in group.gaps[:_MOST_PANELS]] or ["mean_score"]
    words, theirs = vocabulary(group.engine), group.bots.per_game().astype(float)
    rows, columns = -(-len(chosen) // 3), min(len(chosen), 3)
    key = say("Grey: the bots' games. Orange: the people's, one dot for each game.")
    with marks.sheet(study, 0.5 + 1.6 * rows, say("Where do people differ most?"), key) as figure:
        panels = figure.subplots(rows, columns, squeeze=False).ravel()
        for axes, metric in zip(panels, chosen, strict=False):
            values = theirs[metric].to_numpy()
            axes.hist(values, match_figures.bins(values, 16), color="#c9c3b8", rwidth=0.9)
            ours = np.sort(np.asarray(group.people[metric], float))
            heights = 0.12 + (0.17 * np.arange(len(ours))) % 0.68
            place = axes.get_xaxis_transform()
            axes.plot(ours, heights, "o", color="#d55e00", mec="white", ms=8, transform=place)
            axes.update_datalim([(value, 0) for value in ours])
            axes.autoscale_view()
            marks.heading(axes, words.metric(metric).title)
            marks.scale(axes.xaxis, metric, 5)
            axes.set_yticks([])
            axes.spines["left"].set_visible(False)
        for axes in panels[len(chosen) :]:
            axes.set_visible(False)
    return figure


_FIGURES: dict[str, Callable[[Any, str | None], Picture]] = {
    "simulate": match_figures.results,
    "compare": variant_figures.comparison,
    "sweep": variant_figures.sweep,
    "doubts": variant_figures.doubts,
    "tournament": _tournament,
    "chances": _chances,
    "tune": _tuning,
    "playtests": _playtests,
}
