"""The class tournament: each bot meets each, and a faulty one is out without stopping the rest."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import combinations
from math import comb
from typing import ClassVar, Literal

import numpy as np

from timesim import bots as bot_library
from timesim.classroom import messages
from timesim.classroom.lessons import rates, referee
from timesim.classroom.lessons.activity import Activity, Desk, Result
from timesim.classroom.lessons.entries import Entry, Folder, is_standard, standard_name
from timesim.classroom.lessons.referee import Disqualified, Referee
from timesim.engine.batch import Array
from timesim.engine.chance import choose_seed
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say

MOST_PLAYING = 40
#: By two bots' names: the first one's share of the wins on each deal.
Duels = dict[tuple[str, str], Array]


class Tournament(Activity):
    """Untick any entries that should not play, and play."""

    kind: Literal["tournament"] = "tournament"
    of_the_class: ClassVar[bool] = True
    game: str
    #: For each pair. Small fields play more, so that each bot has about as many games.
    deals: int = 10
    #: The time limit of a bot that is code.
    seconds: float = referee.SECONDS

    def view(self, desk: Desk) -> Json:
        names, unticked = [entry.name for entry in desk.entries.all()], _unticked(desk.answer)
        out = desk.answer.get("out", [])
        return {
            "entries": [[name, name not in unticked] for name in [*names, standard_name()]],
            "fetched": isinstance(desk.entries, Folder),
            "count": say("Entries so far: {n}.", n=len(names)),
            "out": [say("{name} is out.", name=name) + f" {why}" for name, why in out],
            **_ranking(desk.answer),
        }

    def pupils_view(self, desk: Desk) -> Json:
        return {"entries": None, "problem": ""}  # no name before the teacher has read it

    async def act(self, desk: Desk, request: Json) -> None:
        match request.get("type"):
            case "fetch":
                pass  # the next view has them
            case "tick":
                name = messages.field(request, "name", str)
                if not is_standard(name) and all(e.name != name for e in desk.entries.all()):
                    raise messages.nonsense()
                off = set() if messages.field(request, "on", bool) else {_shown(name)}
                desk.keep(unticked=sorted(_unticked(desk.answer) - {_shown(name)} | off))
            case "play":
                await self._play(desk)
            case _:
                raise messages.nonsense()

    async def _play(self, desk: Desk) -> None:
        """The last ranking stands until there is a new one."""
        unticked = _unticked(desk.answer)
        field = [e for e in [*desk.entries.all(), Entry(standard_name())] if e.name not in unticked]
        if not 2 <= len(field) <= MOST_PLAYING:
            raise InputError(say("A tournament takes 2 to {most} bots.", most=MOST_PLAYING))
        duels, out = await self._duels(desk, field)
        desk.keep(out=[list(each) for each in out.items()])
        if not duels:
            raise InputError(say("Fewer than two bots are left."))
        ranking, clear = await desk.compute(rank, duels)
        desk.keep(ranking=ranking, clear=clear, pupils={e.name: e.pupil for e in field})

    async def _duels(self, desk: Desk, field: list[Entry]) -> tuple[Duels, dict[str, str]]:
        """The duels among the bots that stay in, and why each of the others is out."""
        out = {entry.name: why for entry in field if (why := self._fault(entry))}
        seed, deals = choose_seed(None), max(self.deals, 15 * self.deals // (len(field) - 1))
        pairs, duels = list(combinations(field, 2)), Duels()
        with closing(Referee(self.seconds)) as process:
            for number, (one, other) in enumerate(pairs):
                if one.name in out or other.name in out:
                    continue
                desk.report(number / len(pairs))
                try:
                    if one.source or other.source:  # only in a notebook, on a thread of its own
                        shares = process.duel(self.game, one, other, seed, deals)
                    else:
                        bots = (bot_library.bot("greedy", **e.weights) for e in (one, other))
                        shares = await desk.compute(rates.duel, self.game, *bots, seed, deals)
                    duels[one.name, other.name] = shares
                except Disqualified as fault:
                    out[fault.name] = fault.why
        return {pair: shares for pair, shares in duels.items() if out.keys().isdisjoint(pair)}, out

    def _fault(self, entry: Entry) -> str:
        """What can be told against an entry without running it."""
        if entry.damaged:
            return say("This file is no entry.")
        try:
            bot_library.bot("greedy", **entry.weights).check(self.game)
        except (InputError, TypeError) as error:
            return referee.cannot_load(entry.name, error).why
        return ""

    def finished(self, answer: Json) -> bool:
        return bool(answer.get("ranking"))

    def tally(self, answers: Sequence[Json]) -> list[Json]:
        shown = _ranking(answers[0] if answers else {})
        return [{"question": shown["status"], "rates": shown["chart"]}] if shown["chart"] else []

    def places(self, answer: Json) -> Iterator[tuple[str, Result]]:
        """Best first: each bot's name, and its result. Bots that win alike share a place."""
        ranking = answer.get("ranking", [])
        for name, rate in ranking:
            place = 1 + sum(other[0] > rate[0] for _, other in ranking)
            fields = {"place": place, "name": _shown(name), "rate": rates.percent(rate[0])}
            told = say("Place {place}: {name} wins {rate} of its games.", **fields)
            yield name, Result(say("The tournament"), told)


def _shown(name: str) -> str:
    return standard_name() if is_standard(name) else name


def _unticked(answer: Json) -> set[str]:
    return set(map(_shown, answer.get("unticked", ())))


def _ranking(answer: Json) -> Json:
    ranking = [(_shown(name), rate) for name, rate in answer.get("ranking", [])]
    return {
        "status": _verdict(ranking, answer["clear"]) if ranking else "",
        "chart": [rates.chart_row(name, rate) for name, rate in ranking],
    }


def rank(duels: Duels) -> tuple[list[list[object]], bool]:
    """Each bot's name and rate, best first, and whether the first one's lead is more than luck."""
    from timesim.lab.stats.intervals import ALPHA, Sample  # see `rates.rate_of`

    taken: dict[str, list[Array]] = {}
    for (one, other), shares in duels.items():
        taken.setdefault(one, []).append(shares)
        taken.setdefault(other, []).append(1 - shares)
    # All duels share their deals, so a deal and not a game is one observation.
    by_deal = {name: np.mean(shares, axis=0) for name, shares in taken.items()}
    names = sorted(by_deal, key=lambda name: -by_deal[name].mean())
    # The top two were picked from all pairs, so all pairs count for the correction.
    chance = Sample.of(by_deal[names[0]] - by_deal[names[1]]).p_value() * comb(len(names), 2)
    return [[name, list(rates.rate_of(by_deal[name]))] for name in names], bool(chance < ALPHA)


def _verdict(ranking: list[tuple[str, rates.Rate]], clear: bool) -> str:
    (first, rate), (second, other) = ranking[:2]
    fields = {"first": first, "second": second, "rate": rates.percent(rate[0])}
    if rate[0] == other[0]:
        return say("{first} and {second} are level: each wins {rate} of its games.", **fields)
    if clear:
        return say("{first} wins {rate} of its games, clearly more than {second}.", **fields)
    return say(
        "{first} wins {rate} of its games, but its lead over {second} may be luck.", **fields
    )
