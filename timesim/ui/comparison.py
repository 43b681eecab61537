"""Several scenarios, or one script under several rule sets, in one figure."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from timesim.errors import InputError, located, shown
from timesim.formats.files import FilePath
from timesim.language import say, speaking
from timesim.play import writing
from timesim.play.game import Game
from timesim.play.history import branch_title
from timesim.play.scenario import Outcome, play_script, run
from timesim.play.session import session
from timesim.ui import figures, style

Source = Game | FilePath

MAX_ROWS = 100
_POSITION_WIDTH, _COURSE_WIDTH = 11.0, 3.2  # inches


def plot_side_by_side(
    scenarios: Source | Iterable[Source] | Mapping[str, Source],
    rules: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    title: str | None = None,
    language: str | None = None,
) -> style.Picture:
    """Several outcomes in one figure: each position, with how the players fared beside it.

    `scenarios` are games or scenario files, with labels if given as a dict. `rules` maps labels
    to changed rule parameters; every scenario is then replayed under each of those sets.
    """
    with speaking(language):
        return _side_by_side(scenarios, rules, title)


def _side_by_side(
    scenarios: Source | Iterable[Source] | Mapping[str, Source],
    rules: Mapping[str, Mapping[str, Any]] | None,
    title: str | None,
) -> style.Picture:
    if isinstance(scenarios, Game | str | os.PathLike):
        scenarios = [scenarios]
    labelled = (
        list(scenarios.items()) if isinstance(scenarios, Mapping) else [("", s) for s in scenarios]
    )
    variants = rules or {"": {}}
    if not isinstance(variants, Mapping) or not all(
        isinstance(v, Mapping) for v in variants.values()
    ):
        raise InputError(
            "rules: must give each rule set a label, like {'free': {'travel_cost': 0}}."
        )

    rows = []
    for number, (label, source) in enumerate(labelled, 1):
        for variant, changes in variants.items():
            outcome = _outcome(source, changes)
            default = say("Game {n}", n=number) if isinstance(source, Game) else Path(source).stem
            name = str(label or session(outcome.game).heading or default)
            if rules:
                name = f"{name}: {variant}" if len(labelled) > 1 else str(variant)
            rows.append((name, outcome))
    return draw(rows, title or (say("What do the rules change?") if rules else ""))


def _outcome(source: Source, changes: Mapping[str, Any]) -> Outcome:
    if isinstance(source, str | os.PathLike):
        return run(source, **changes)
    if not isinstance(source, Game):
        raise InputError(f"scenarios: {shown(source)} is neither a game nor a file's name.")
    with located("replaying a game: "):
        return (
            play_script(writing.script(session(source).history), changes)
            if changes
            else Outcome(source.copy(), [])
        )


def branches(game: Game, one: str, other: str) -> style.Picture:
    rows = []
    for name in (one, other):
        rows.append((branch_title(name), Outcome(game.copy(), [])))
        rows[-1][1].game.switch(name)
    return draw(rows, say("Where do the two branches differ? Pink frames show it."), marked=True)


def draw(rows: list[tuple[str, Outcome]], title: str = "", marked: bool = False) -> style.Picture:
    """One row per labelled outcome. Of two that are `marked`, each shows what the other lacks."""
    if not 1 <= len(rows) <= MAX_ROWS:
        raise InputError(f"A figure holds 1 to {MAX_ROWS} outcomes, not {len(rows)}.")
    title = title or say("How do the scenarios turn out?")
    views = [session(outcome.game).history.now.view() for _, outcome in rows]
    heights = [
        _POSITION_WIDTH * figures.painter(outcome.game).aspect(view) + 0.45
        for (_, outcome), view in zip(rows, views, strict=True)
    ]
    width = _POSITION_WIDTH + _COURSE_WIDTH
    with style.picture(width, sum(heights) + 0.45, title) as figure:
        panels = figure.subfigures(len(rows), 1, height_ratios=heights, squeeze=False)[:, 0]
        alike: dict[tuple[str, str], Any] = {}
        for panel, (label, outcome), view in zip(panels, rows, views, strict=True):
            if outcome.refusal:
                label = say("{label} (stops early: {why})", label=label, why=outcome.refusal)
            panel.suptitle(style.wrapped(label, width * 1.2), x=0.008, ha="left", size=11)
            left, right = panel.subfigures(1, 2, width_ratios=[_POSITION_WIDTH, _COURSE_WIDTH])
            painter = figures.painter(outcome.game)
            painter.draw_position(left, view, views[view is views[0]] if marked else None)
            for axes in painter.draw_course(right, outcome.game):
                alike.setdefault((outcome.game.name, axes.get_ylabel()), []).append(axes)
            for part in (left, right):
                figures.name_players(part, outcome.game.names)
        # Equal scales, so that the rows can be compared by eye.
        for group in alike.values():
            limits = [limit for axes in group for limit in axes.get_ylim()]
            for axes in group:
                axes.set_ylim(min(limits), max(limits))
    return figure
