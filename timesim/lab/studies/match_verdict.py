"""The verdict on one match: where the score comes from, whether a seat has an edge, and more."""

from collections.abc import Iterator

import numpy as np

from timesim.engine.batch import Array
from timesim.lab.outline import Line, Statement, spaced
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import vocabulary
from timesim.lab.stats import verdicts
from timesim.lab.stats.fairness import Seats
from timesim.lab.stats.intervals import FEWEST_GAMES, Sample
from timesim.lab.stats.tables import Columns
from timesim.lab.vocabulary import Vocabulary
from timesim.language import say
from timesim.language.phrases import Listing

#: A source with this part of the score says more about a game than its seats do.
CROWDING = 0.6


def lines(match: Match, shares: Array, distinct: int, columns: Columns) -> list[Line]:
    """The most striking finding first.

    Parameters
    ----------
    shares
        [game, player] parts of the win.
    distinct
        How many of these games differ.
    columns
        [game] by metric, for these games or the first of them.
    """
    words = vocabulary(match.engine)
    found: list[Line] = [Seats(shares, 1, distinct).statement(), *mixed_bots([match])]
    for statement, crowding in _sources(words, columns):
        found.insert(0 if crowding else len(found), statement)
    return [*found, *_course(words, columns)]


def mixed_bots(matches: list[Match]) -> list[str]:
    """A warning, if the seats of a match had different bots."""
    if all(bot == match.bots[0] for match in matches for bot in match.bots):
        return []
    return [say("The bots differ by seat, so the cause may be the bot or the seat.")]


def _sources(words: Vocabulary, columns: Columns) -> Iterator[tuple[Statement, bool]]:
    """What pays most, if anything pays, and whether it crowds out the rest."""
    names = words.sources()
    means = {metric: float(np.mean(columns[metric])) for metric in names if metric in columns}
    if not (paying := sorted((m for m in means if means[m] > 0), key=lambda m: -means[m])):
        return
    top, *others = paying
    earned = sum(means[metric] for metric in paying)
    amount, total = verdicts.numerals([means[top], earned])
    fields = {"source": names[top], "unit": words.unit, "amount": amount, "total": total}
    crowding = bool(others) and means[top] >= CROWDING * earned
    if not others:
        answer = say("A player earns {amount} {unit}, all from {source}.", **fields)
    elif crowding:
        answer = say(
            "Most {unit} come from {source}: {amount} of the {total} that a player earns.", **fields
        )
    else:
        answer = say(
            "The largest source of {unit} is {source}: "
            "{amount} of the {total} that a player earns.",
            **fields,
        )
    rest = [
        say("{amount} from {source}", amount=verdicts.number("", means[m]), source=names[m])
        for m in others
    ]
    games = verdicts.games(len(columns[top]))
    detail = (
        say("Then come {sources} ({games}).", sources=Listing(rest), games=games) if rest else ""
    )
    yield Statement(answer, detail), crowding


def _course(words: Vocabulary, columns: Columns) -> Iterator[str]:
    """How close the games are, and what is never done."""
    if len(columns["margin"]) < FEWEST_GAMES:
        return
    close = say(
        "The winner ends {margin} {unit} ahead on average, and was still behind "
        "shortly before the end in {rate} of 100 games.",
        margin=verdicts.number("margin", Sample.of(columns["margin"]).mean),
        unit=words.unit,
        rate=verdicts.in_hundred([Sample.of(columns["comeback_rate"]).mean])[0],
    )
    never = [m for m in columns if m.startswith("actions_") and not columns[m].any()]
    unused = ", ".join(words.action(metric) for metric in never)
    yield spaced(close, say("Never played: {actions}.", actions=unused) if never else "")
