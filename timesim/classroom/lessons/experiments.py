"""Activities on chance: who wins between equal bots, and how often a fair coin looks unfair."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from pydantic import Field

from timesim.classroom import messages
from timesim.classroom.lessons import rates
from timesim.classroom.lessons.activity import Activity, Desk, Result, content
from timesim.engine.chance import choose_seed
from timesim.engine.contract import Json
from timesim.engine.parameters import Model
from timesim.language import numeral, say

#: Games that a worker plays at a stretch. Then it is the turn of the next pupil who waits.
STRETCH = 1000
CLASSES = 20


class Condition(Model):
    label: str = ""
    #: Those of `timesim.simulate`.
    options: dict[str, Any] = Field(default_factory=dict)


class Experiments(Activity):
    """A button for each size and variant. Each press adds a row to the chart."""

    kind: Literal["experiments"] = "experiments"
    game: str
    sizes: tuple[int, ...]
    variants: tuple[Condition, ...] = (Condition(),)
    intervals: bool = True

    def view(self, desk: Desk) -> Json:
        runs = desk.answer.get("runs", [])
        return {
            "variants": [content(variant.label) for variant in self.variants],
            "sizes": [say("Play {games} games", games=numeral(size)) for size in self.sizes],
            "status": say("How often Player 1 won. A shared win counts as half.") if runs else "",
            "chart": [rates.chart_row(_label(run), run["rate"], self.intervals) for run in runs],
        }

    async def act(self, desk: Desk, request: Json) -> None:
        variant = self.variants[messages.index(request, "variant", len(self.variants))]
        games = self.sizes[messages.index(request, "size", len(self.sizes))]
        seed, wins = choose_seed(None), []
        for done in range(0, games, STRETCH):
            desk.report(done / games)
            deals = range(done, min(done + STRETCH, games))
            play = rates.first_seat_wins
            wins.append(await desk.compute(play, self.game, variant.options, seed, deals))
        rate = await desk.compute(rates.rate_of, np.concatenate(wins))
        run = {"variant": variant.label, "games": games, "rate": list(rate)}
        runs = [*desk.answer.get("runs", []), run][-rates.MOST_ROWS :]
        desk.keep(runs=runs, first=desk.answer.get("first", run))

    def results(self, answer: Json) -> list[Result]:
        return [Result(_label(r), rates.percent(r["rate"][0])) for r in answer.get("runs", [])]

    def tally(self, answers: Sequence[Json]) -> list[Json]:
        if len(self.sizes) * len(self.variants) > 1:
            return []  # the first results would be of different experiments
        counts = Counter(round(10 * answer["first"]["rate"][0]) for answer in answers if answer)
        bars = [{"label": numeral(n / 10, ".0%"), "count": counts[n]} for n in range(11)]
        games = numeral(self.sizes[0])
        question = say("How often did Player 1 win in each pupil's first {n} games?", n=games)
        return [{"question": question, "bars": bars}]


def _label(run: Json) -> str:
    games = say("{games} games", games=numeral(run["games"]))
    return f"{content(run['variant'])}: {games}" if run["variant"] else games


class Coins(Activity):
    """Twenty classes test a game that is fair for certain: tossing a coin."""

    kind: Literal["coins"] = "coins"
    tosses: int

    def view(self, desk: Desk) -> Json:
        found = desk.answer.get("rates", [])
        fooled = sum(map(rates.misses_half, found))
        told = say("Intervals that miss 50%: {fooled} of {all}.", fooled=fooled, all=CLASSES)
        return {
            "variants": [""],
            "sizes": [say("Let {classes} classes try", classes=CLASSES)],
            "status": told if found else "",
            "chart": [rates.chart_row(say("Class {n}", n=n), r) for n, r in enumerate(found, 1)],
        }

    async def act(self, desk: Desk, request: Json) -> None:
        desk.report(0)
        found = await desk.compute(rates.tossed_coins, CLASSES, self.tosses)
        first = desk.answer.get("first", sum(map(rates.misses_half, found)))
        desk.keep(rates=[list(rate) for rate in found], first=first)

    def _question(self) -> str:
        return say("How many of {classes} classes were fooled at the first try?", classes=CLASSES)

    def results(self, answer: Json) -> list[Result]:
        return [Result(self._question(), str(answer["first"]))] if answer else []

    def tally(self, answers: Sequence[Json]) -> list[Json]:
        counts = Counter(answer["first"] for answer in answers if answer)
        bars = [{"label": str(n), "count": counts[n]} for n in range(max([4, *counts]) + 1)]
        return [{"question": self._question(), "bars": bars}]
