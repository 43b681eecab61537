"""`timesim.card_values`: what each card and itinerary is worth, by experiment."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from timesim import bots as bot_library
from timesim.bots import Player
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.lab.audit import usual, worth
from timesim.lab.audit.audit import one_bot
from timesim.lab.audit.checks.cards import Cards
from timesim.lab.audit.findings import Thresholds
from timesim.lab.audit.gathering import Progress, gather, shows_bar
from timesim.lab.audit.inquiry import Inquiry, Look, Task
from timesim.lab.outline import Line, Row, Section, Statement, Table
from timesim.lab.run.match import Match
from timesim.lab.run.request import Request
from timesim.lab.run.workers import Workers
from timesim.lab.stats import verdicts
from timesim.lab.studies import base
from timesim.lab.studies.base import Study, Telling
from timesim.lab.vocabulary import quoted
from timesim.language import say

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_POSITIONS = 100_000
_SECONDS, _POSITIONS = 80, (20, 600)  # unless the user says how many


def card_values(
    game: str,
    players: int = 2,
    *,
    games: int | None = None,
    bots: Player = "learned",
    seed: int | None = None,
    workers: Any = -1,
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
    request = Request(game, players, 1 if games is None else games, bots, seed, rules, setup)
    match, pool = one_bot(request.check(MAX_POSITIONS)), Workers(workers)
    inquiry = Inquiry(match, Thresholds(), 1)
    if obstacle := (check := Cards(inquiry)).obstacle():
        raise InputError(f"game: {obstacle}")
    bot_library.prepare(match.bots, match.engine, pool, shows_bar(progress))
    affordable = int(_SECONDS / worth.cost(inquiry).game / (len(check.items) + 2))
    count = min(max(affordable, _POSITIONS[0]), _POSITIONS[1]) if games is None else request.games

    def wanted() -> Iterator[tuple[Inquiry, Task]]:
        look = Look(usual.USUAL, 0, 1, count, 0, inquiry.cost(), inquiry.batch_size)
        tasks = usual.tasks_of(inquiry, look)
        if usual.USUAL in inquiry.rows:
            look = look._replace(experiment=worth.WORTH, cost=worth.cost(inquiry))
            tasks = worth.tasks(inquiry, look, list(check.items))
        return ((inquiry, task) for task in tasks)

    gather([inquiry], wanted, pool, progress)
    return CardValues(inquiry)


class CardValues(Study):
    """Each card's worth in points of the final lead. `timesim.card_values` makes one.

    Examples
    --------
    >>> values.table.head(3)
    >>> values.itineraries.tail(3)
    """

    _kind = "card_values"
    _figures = "audit.figures"

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry

    @property
    def table(self) -> "DataFrame":
        """By card id, the best first: estimate, low, high."""
        return self._frame("card", itineraries=False)

    @property
    def itineraries(self) -> "DataFrame":
        """The same by itinerary. Empty in a game without any."""
        return self._frame("itinerary", itineraries=True)

    def _frame(self, index: str, itineraries: bool) -> "DataFrame":
        import pandas as pd

        told = Valued(self)
        found, items = told.check.ranked(itineraries), told.check.items
        ids = pd.Index([items[each.subject].id for each in found], name=index)
        figures = [each.figure for each in found]
        return pd.DataFrame(figures, ids, ["estimate", "low", "high"], float)

    @property
    def provenance(self) -> Json:
        games = len(self._inquiry.rows[usual.USUAL]["deal"])
        return base.provenance(self._inquiry.match, games, self._version)

    def _matches(self) -> list[Match]:
        return [self._inquiry.match]

    def _tables(self) -> dict[str, "DataFrame"]:
        return {"table": self.table, "itineraries": self.itineraries}

    def _question(self) -> str:
        return say("What is each card of {game} worth?", game=self._engine.title)

    def _sentences(self) -> list[Line]:
        told = Valued(self)
        if not told.check.findings:
            return [Statement(say("Nothing could be checked in this game."))]
        lines: list[Line] = [told.check.answer.statement]
        for ranked in filter(None, map(told.check.ranked, (False, True))):
            best, worst = ranked[0], ranked[-1]
            high, low = verdicts.numerals([best.figure.estimate, worst.figure.estimate], 1, True)
            text = say(
                "The worth runs from {high} {unit} for {best} to {low} for {worst}.",
                high=high,
                low=low,
                best=quoted(best.name),
                worst=quoted(worst.name),
                unit=told.check.unit,
            )
            lines.append(text)
        return lines

    def _sections(self) -> list[Section]:
        told = Valued(self)
        found = [Section(say("How it is found out"), [told.check.method()])]
        column = say("Worth in {unit}, against the others of its kind", unit=told.check.unit)
        for itineraries, heading in ((False, say("Cards")), (True, say("Itineraries"))):
            rows = [
                Row(each.name, [verdicts.span("", each.figure, signed=True)], code=each.subject)
                for each in told.check.ranked(itineraries)
            ]
            found += [Section(heading, table=Table(["", column], rows))] * bool(rows)
        return found


class Valued(Telling):
    """The cards' values in the spoken language."""

    study: CardValues

    @cached_property
    def check(self) -> Cards:
        return Cards(self.study._inquiry)
