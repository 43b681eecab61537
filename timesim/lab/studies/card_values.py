"""`timesim.card_values`: what each card and itinerary is worth, by experiment."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from timesim.bots import Player
from timesim.errors import InputError
from timesim.formats import card_tables
from timesim.formats.card_tables import CardTable, word
from timesim.formats.files import FilePath
from timesim.lab.audit import worth
from timesim.lab.audit.evidence import USUAL, Evidence, Values
from timesim.lab.audit.findings import Finding, Judgement, worst_first
from timesim.lab.audit.hints import CARD, hints_of
from timesim.lab.audit.ladder import Ladder
from timesim.lab.checks import cards
from timesim.lab.checks.registry import THRESHOLDS
from timesim.lab.outline import Line, Picture, Row, Section, Statement, Table
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import watched, watcher
from timesim.lab.run.parts import Part
from timesim.lab.run.request import Request
from timesim.lab.run.runner import Progress, Runner
from timesim.lab.stats import tables, verdicts
from timesim.lab.stats.intervals import ALPHA, INTERVAL
from timesim.lab.studies.base import Parts, Study
from timesim.lab.studies.designs import Design, seed_for
from timesim.lab.vocabulary import quoted
from timesim.language import numeral, say, speaking

MAX_POSITIONS = 100_000
_JOB = "worth"
_SECONDS, _POSITIONS = 80, (20, 600)  # unless the user says how many


def card_values(
    game: str,
    players: int = 2,
    *,
    games: int | None = None,
    bots: Player = "learned",
    seed: int | None = None,
    workers: Any = -1,
    out: FilePath | None = None,
    setup: Mapping[str, Any] | None = None,
    progress: Progress = None,
    **rules: Any,
) -> "CardValues":
    """What each card is worth to the player who takes it, against the other cards of its day.

    Games are stopped where a player takes a card, and played to the end once with each card that
    could have lain there. So a card gets no credit for being taken by those who lead anyway.

    Parameters
    ----------
    game, players
        The game's name, and the number of seats.
    games
        In how many games each card is tried. By default, as many as take about a minute.
    bots
        The one bot that plays every seat.
    seed
        Without one, a fresh one is drawn and recorded.
    workers
        A number of processes, -1 for all cores, or a Dask `Client`. It changes no result.
    out
        A folder for the games, the tables and `report.html`. The same call resumes it.
    setup
        A start position, as in `timesim.new`.
    progress
        Whether to show a bar, or a function that is told which part of the work is done.
    **rules
        Rule parameters.

    Examples
    --------
    >>> values = timesim.card_values("trekking", players=3, seed=1, bots="greedy")
    >>> values.table.loc["giza"]
    """
    asked = 1 if games is None else games
    request = Request(game, players, asked, bots, seed_for(out, seed), rules, setup)
    match = request.of_one_bot(MAX_POSITIONS)
    if obstacle := (check := _check(match, {})).obstacle():
        raise InputError(f"game: {obstacle}")
    affordable = int(_SECONDS / worth.cost(check.games.cost(), len(check.items)).game)
    count = min(max(affordable, _POSITIONS[0]), _POSITIONS[1]) if games is None else request.games
    return Design(CardValues, {"as set": match}, count).run(workers, progress, out)


def _check(match: Match, parts: Parts) -> cards.Cards:
    """The audit's check, for which the games of the experiment also serve as the usual ones."""
    evidence = Evidence(match, {"thresholds": THRESHOLDS, "effort": 1}, {}, named := dict(parts))
    if _JOB in parts:
        named[evidence.main.job_name(USUAL, 0)] = parts[_JOB]
    return cards.Cards(evidence.main, Ladder(evidence))


def _source(table: CardTable, file: object, target: Path) -> Path | None:
    """The file to add results to. They must not stand beside other numbers than were measured."""
    for path in (file, target):
        with suppress(InputError):
            if isinstance(path, Path):
                there = card_tables.read(path, table.numbers)[0]
                # A game that reads its sheet itself tells nothing but the cards' names.
                shared = {*map(word, there.names)} & {*map(word, table.names)}
                if there == table or (shared and not table.columns):
                    return path
    if target.exists():  # it may be the designer's, and must lose nothing
        cause = say("holds other cards than were measured. Choose another name.")
        raise InputError(f"{target}: {cause}")
    return None


class CardValues(Study):
    """Each card's worth in points of the final lead. `timesim.card_values` makes one.

    Examples
    --------
    >>> values.table.head(3)
    >>> values.itineraries.tail(3)
    """

    kind = "card_values"

    def __init__(self, match: Match, parts: Parts) -> None:
        self._match, self._parts = match, parts

    @classmethod
    def play(cls, design: Design[Any], runner: Runner) -> None:
        check = _check(design.match, {})
        each = worth.cost(check.games.cost(), len(check.items)).game
        job = worth.Worth(design.match, design.games, [*check.items], seconds_a_game=each)
        runner.play({_JOB: job})

    @classmethod
    def read(cls, design: Design[Any], parts: Parts) -> Self | None:
        return cls(design.match, parts) if _JOB in parts else None

    @property
    def table(self) -> pd.DataFrame:
        """By card id, the best first: estimate, low, high.

        A kit game adds `take_rate`. If its cards have a `cost`, the estimate is against what that
        cost usually buys, `worth` is against all cards, and at `fair_cost` the estimate would be 0.
        """
        (check, found), frame = self._found(), self._frame(CARD)
        if check.hints.cards_differ:
            frame["take_rate"] = self._take_rates
        if check.hints.prices:
            rows = {
                f.subject: (*check.worth(f), check.cost(f.subject), check.fair_cost(f))
                for f in found
            }
            columns = ["worth", "worth_low", "worth_high", "cost", "fair_cost"]
            frame = frame.join(pd.DataFrame.from_dict(rows, "index", float, columns))
        return frame

    @cached_property
    def _take_rates(self) -> "pd.Series[float]":
        (match, usual), watch = self.played[0], watcher(self._match.engine)
        counted, part = watched(match.engine, match.start(usual.columns["deal"]), usual.script)
        rates = {"take_rate": counted.tallies(part.shares.T)["cards/take_rate"]}
        table = tables.details(watch.items(match.engine)["cards"], rates)
        return table["estimate"].droplevel("metric")

    def save_sheet(self, path: FilePath, sheet: FilePath | None = None) -> None:
        """Write the sheet of the cards, with the results in new columns beside its own.

        Parameters
        ----------
        path
            A CSV or XLSX file. It may be the sheet itself: the game does not read these columns.
        sheet
            The file to add them to, if not the one that `kit.cards` or `cards_file` has read.

        Examples
        --------
        >>> values.save_sheet("measured.xlsx")
        """
        from timesim.formats import measured_sheets  # with openpyxl, which is slow to load

        table, target = self.table, Path(os.path.expanduser(path))
        hints = hints_of(self.engine)
        measured, file = hints.sheet() or (CardTable(tuple(table.index), {}), None)
        source = Path(os.path.expanduser(sheet)) if sheet else _source(measured, file, target)
        with speaking(self._language):
            priced = "cost" in table
            columns = {
                say("Worth"): table["worth" if priced else "estimate"].round(1),
                **({say("Beyond its cost"): table["estimate"].round(1)} if priced else {}),
                say("Give or take"): ((table["high"] - table["low"]) / 2).round(1),
                **({say("Fair cost"): table["fair_cost"]} if priced else {}),
            }
            if "take_rate" in table:
                columns[say("Taken in % of offers")] = (100 * table["take_rate"]).round()
        results = {
            heading: {str(card): int(v) if v.is_integer() else v for card, v in own.items()}
            for heading, column in columns.items()
            if len(own := column[np.isfinite(column)])
        }
        measured_sheets.save(target, source, measured, results)

    @property
    def itineraries(self) -> pd.DataFrame:
        """The same by itinerary. Empty in a game without any."""
        return self._frame("itinerary")

    def _found(self, risk: float = ALPHA) -> tuple[cards.Cards, list[Finding]]:
        check = _check(self._match, self._parts)
        gains = {s: pd.Series(check.usual.columns[f"gain {s}"]).dropna() for s in check.items}
        return check, [check.card(s, Values(own, risk)) for s, own in gains.items() if len(own)]

    @property
    def _shared_risk(self) -> float:
        """The worst is picked from all cards, so all of them share the risk."""
        return ALPHA / len(_check(self._match, {}).items)

    def _frame(self, kind: str) -> pd.DataFrame:
        check, every = self._found()
        found = cards.ranked(check, every, kind)
        ids = pd.Index([check.items[each.subject].id for each in found], name=kind)
        figures = [each.figure if check.hints.prices else check.worth(each) for each in found]
        return pd.DataFrame(figures, ids, INTERVAL, float)

    @property
    def played(self) -> list[tuple[Match, Part]]:
        return [(self._match, _check(self._match, self._parts).usual)]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table, "itineraries": self.itineraries}

    def question(self) -> str:
        return say("What is each card of {game} worth?", game=self.engine.title)

    def pictures(self) -> dict[str, Picture]:
        check, found = self._found()
        # Only against their costs are some marked, and those by the risk that all cards share.
        strict = {each.subject: each.judgement for each in self._found(self._shared_risk)[1]}
        judged = strict if check.hints.prices else {}
        dots = [
            replace(f, judgement=judged.get(f.subject, Judgement.certain("fine"))) for f in found
        ]
        return {"cards": Picture(check.heading, cards.panels(check, dots))}

    def sentences(self) -> list[Line]:
        check, found = self._found(self._shared_risk)
        if not found:
            return [Statement(say("Nothing could be checked in this game."))]
        worst = worst_first(found)[0]
        claim = check.summary() if worst.level == "fine" else worst.claim
        lines: list[Line] = [replace(worst, claim=claim).statement, *check.repricing(worst)]
        if check.hints.cards_differ:
            lines += cards.also(worst_first(found))
        for ranked in filter(
            None, (cards.ranked(check, found, k) for k in check.hints.item_kinds())
        ):
            worst, best = min(ranked, key=check.worth), max(ranked, key=check.worth)
            high, low = verdicts.numerals([check.worth(best)[0], check.worth(worst)[0]], 1, True)
            text = say(
                "The worth runs from {high} {unit} for {best} to {low} for {worst}.",
                high=high,
                low=low,
                best=quoted(best.name),
                worst=quoted(worst.name),
                unit=check.unit,
            )
            lines.append(text)
        return lines

    def sections(self) -> list[Section]:
        check, every = self._found()
        method = say(
            "A game is stopped where a player gets a card, and played to the end once with each "
            "card that could have been there."
        )
        found = [Section(say("How it is found out"), [method])]
        column = say("Worth in {unit}, against the others of its kind", unit=check.unit)
        table = self.table
        cells: dict[str, Callable[[Finding], str]] = {
            column: lambda each: verdicts.span("", check.worth(each), signed=True)
        }
        if "cost" in table:
            cells[say("Cost")] = lambda each: numeral(check.cost(each.subject))
            cells[say("Beyond its cost")] = lambda each: verdicts.span("", each.figure, signed=True)
        if "take_rate" in table:
            rates = table["take_rate"]
            cells[say("Taken when on offer")] = lambda f: verdicts.number("rate", rates[f.subject])
        for kind, heading in check.hints.item_kinds().items():
            rows = [
                Row(each.name, [cell(each) for cell in cells.values()], code=each.subject)
                for each in cards.ranked(check, every, kind)
            ]
            found += [Section(heading, table=Table(["", *cells], rows))] * bool(rows)
        return found
