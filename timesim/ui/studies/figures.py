"""The figures of a tuning's trials and of playtests."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.ticker import MaxNLocator

from timesim.errors import choose
from timesim.lab.run.measuring import vocabulary
from timesim.language import say
from timesim.language.phrases import sentence
from timesim.ui.studies import marks, match_figures
from timesim.ui.style import Picture

if TYPE_CHECKING:
    from timesim.lab.studies.playtests import Group, Playtests
    from timesim.lab.studies.tuning import Tuning

_MOST_PANELS = 6


def trials(study: Tuning) -> Picture:
    """How far each setting of a search missed the aim."""
    missed, (measure, unit) = study.trials["missed"].to_numpy(), study.measure()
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


def playtests(study: Playtests, groups: dict[str, Group], kind: str | None) -> Picture:
    """Each of the people's games as a dot, on the spread of the bots' games."""
    group, chosen = next(iter(groups.values())), []
    if kind is not None and choose("kind", kind, [*group.people, *groups]) in groups:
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
