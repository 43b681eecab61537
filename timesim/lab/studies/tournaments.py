"""Bots against each other, with the seats rotated."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from timesim import bots as bot_library
from timesim.bots import Bot, Player, titles
from timesim.bots.function import Function
from timesim.engine.batch import Array
from timesim.errors import InputError, shown
from timesim.formats.files import FilePath
from timesim.lab.outline import Dot, Line, Panel, Picture, Row, Section, Statement, Table, spaced
from timesim.lab.run.request import Problems, Request, labelled, within_limits
from timesim.lab.stats import tables, verdicts
from timesim.lab.stats.intervals import ALPHA, Sample, holm
from timesim.lab.studies.designs import Design, seed_for
from timesim.lab.studies.variants import Variants
from timesim.lab.vocabulary import quoted
from timesim.language import say


class Tournament(Variants):
    """The outcome of `tournament`.

    Examples
    --------
    >>> study.ranking[0], study.pairings
    """

    kind = "tournament"

    @cached_property
    def _by_deal(self) -> dict[tuple[str, str], Array]:
        """[win or score, deal] by (bot, opponent); "" stands for any opponent.

        All seatings share their deals, so a deal and not a game is one observation.
        """
        taken = defaultdict(list)
        for lineup, results in zip(self.notes["lineups"], self._results.values(), strict=True):
            outcomes = np.stack([results.part.shares.T, results.scores.T], axis=1)
            for name, outcome in zip(lineup, outcomes, strict=True):
                for opponent in {"", *lineup} - {name}:
                    taken[name, opponent].append(outcome)
        return {key: np.mean(outcomes, axis=0) for key, outcomes in taken.items()}

    @property
    def ranking(self) -> list[str]:
        """The bots' names, from the highest win rate down."""
        return sorted(self.notes["entrants"], key=lambda name: -self._wins(name).mean())

    def _wins(self, name: str, opponent: str = "") -> Array:
        wins: Array = self._by_deal[name, opponent][0]
        return wins

    def _rate(self, name: str, opponent: str = "") -> tuple[Any, ...]:
        return Sample.of(self._wins(name, opponent), self.distinct).interval(share=True)

    @property
    def table(self) -> pd.DataFrame:
        """By bot, best first, and metric: its `win_rate` and `mean_score` over all its seats."""
        rows = {}
        for name in self.ranking:
            rows[name, "win_rate"] = self._rate(name)
            rows[name, "mean_score"] = Sample.of(
                self._by_deal[name, ""][1], self.distinct
            ).interval()
        return tables.intervals(rows, ["bot", "metric"])

    @property
    def pairings(self) -> pd.DataFrame:
        """By bot and opponent: the bot's win rate at the tables that both sat at."""
        names = self.ranking
        rows = {(a, b): self._rate(a, b) for a in names for b in names if a != b}
        return tables.intervals(rows, ["bot", "opponent"])

    def tables(self) -> dict[str, pd.DataFrame]:
        games = {label: pd.DataFrame(r.part.basics()) for label, r in self._results.items()}
        stacked = pd.concat(games, names=["seating", "game"])
        return {"table": self.table, "pairings": self.pairings, "games": stacked}

    def pictures(self) -> dict[str, Picture]:
        def dots(metric: str) -> list[Dot]:
            rows = self.table.xs(metric, level="metric").itertuples(name=None)
            return [Dot(self._title(name), figure) for name, *figure in rows]

        axis, score = say("Win rate (dashed: an even share)"), self.words.metric("mean_score").title
        panels = {
            "win_rate": Panel(axis, dots("win_rate"), 1 / self.engine.players),
            "mean_score": Panel(score, dots("mean_score"), is_rate=False, signed=False),
        }
        return {kind: Picture(say("Which bot plays best?"), [p]) for kind, p in panels.items()}

    def question(self) -> str:
        return say("Which bot plays {game} best?", game=self.engine.title)

    def sentences(self) -> list[Line]:
        # The top two were picked from all pairs, so all pairs count for the correction.
        names, seats = self.ranking, self.engine.players
        gaps = [
            tables.paired(self._wins(a), self._wins(b), self.distinct)
            for a, b in combinations(names, 2)
        ]
        first, second, *_ = plain = [quoted(self._title(name)) for name in names]
        behind = [self._wins(name).mean() for name in (names[1], names[-1])]
        rate, low, high, runner_up = verdicts.in_hundred([*self._rate(names[0]), behind[0]])
        wins = say(
            "{first} wins {rate} games in 100 ({low} to {high}), and {second} wins {next}.",
            first=first,
            second=second,
            next=runner_up,
            rate=rate,
            low=low,
            high=high,
        )
        if holm([gap.p_value() for gap in gaps])[0] < ALPHA:
            answer = say("{first} plays best: it wins clearly more than the rest.", first=first)
            lines: list[Line] = [Statement(answer, wins)]
        else:
            answer = say(
                "{first} leads, but not clearly ahead of {second}.", first=first, second=second
            )
            needed = gaps[0].games_needed(tests=len(gaps))
            luck = verdicts.maybe_luck(gaps[0].interval(), needed, self.distinct)
            lines = [Statement(answer, spaced(wins, luck))]
        if len(names) > 2:
            least = verdicts.in_hundred(behind[1:])[0]
            lines.append(say("{last} comes last, with {rate}.", last=plain[-1], rate=least))
        if len(names) < seats:
            text = say(
                "Bots took several seats at once, so this is per seat, and {fair} would be even.",
                fair=verdicts.in_hundred([1 / seats])[0],
            )
            lines.append(text)
        return lines

    def basis(self) -> str:
        return say(
            "{games} in each of {seatings} seatings, on the same deals (seed {seed}).",
            games=verdicts.games(self.games),
            seatings=len(self._results),
            seed=self.first.seed,
        )

    def sections(self) -> list[Section]:
        names, table = self.ranking, self.table
        plain = {name: self._title(name) for name in names}
        ranks, duels = [], []
        for name in names:
            cells = [
                verdicts.span(m, table.loc[(name, m), :].to_numpy())
                for m in ("win_rate", "mean_score")
            ]
            ranks.append(Row(plain[name], cells))
            rates = (
                verdicts.span("win_rate", self._rate(name, b)) if b != name else "–" for b in names
            )
            duels.append(Row(plain[name], list(rates)))
        columns = [say("Bot"), *(self.words.metric(m).title for m in ("win_rate", "mean_score"))]
        found = [Section(say("The ranking"), table=Table(columns, ranks))]
        if len(names) > 2:
            line = say("How often the bot at the left wins, where the one at the top plays too.")
            heads = Table([say("Bot"), *plain.values()], duels)
            found.append(Section(say("Head to head"), [line], table=heads))
        return found

    def _title(self, name: str) -> str:
        """What readers call an entrant. A name that the user gave it stays as it is."""
        seatings = zip(self.notes["lineups"], self.matches, strict=True)
        bot = next(match.bots[lineup.index(name)] for lineup, match in seatings if name in lineup)
        return titles.title(name) if bot.name == name else " ".join(name.split())


@dataclass(frozen=True, repr=False)
class _Entrant(Function):
    """A function under the name that it was entered with, which its faults then carry."""

    label: str = ""

    @property
    def name(self) -> str:
        return self.label


def _entrants(given: object, request: Request, place: str) -> tuple[Any, dict[str, Bot]]:
    problems, bots, match = Problems(), {}, None
    with problems.noted():
        match = request.check()
    if isinstance(given, Mapping):
        entries: list[tuple[str, Any]] = list(labelled(place, given, "{name: bot}").items())
    elif isinstance(given, Sequence) and not isinstance(given, str):
        entries = [("", player) for player in given]
    else:
        entries = []
    if len(entries) < 2:
        problems.lines.append(
            f"{place}: needs a list or a dict of two or more, not {shown(given)}."
        )
    for label, player in entries if match else []:
        with problems.noted(f"{label}: " if label else ""):
            assert match
            bot = bot_library.seat([player], match.engine)[0]
            name = label or bot.name
            if name in bots:
                raise InputError(f"{place}: {shown(name)} is there twice. Name them in a dict.")
            bots[name] = _Entrant(bot.function, name) if isinstance(bot, Function) else bot
    problems.report()
    return match, bots


def design(request: Request, entrants: object, place: str = "bots") -> Design[Tournament]:
    """A match for each seating of a user's entrants. `place` names them in errors."""
    match, bots = _entrants(entrants, request, place)
    names, seats = list(bots), match.engine.players
    within_limits(place, comb(len(names), seats) * seats, request.games)
    groups = list(combinations(names, seats)) or [
        (*names, *extra) for extra in combinations_with_replacement(names, seats - len(names))
    ]
    rotations = (group[turn:] + group[:turn] for group in groups for turn in range(seats))
    lineups = list(dict.fromkeys(rotations))
    within_limits(place, len(lineups), request.games)
    matches = {
        " v ".join(lineup): replace(match, bots=tuple(bots[name] for name in lineup))
        for lineup in lineups
    }
    if len(matches) < len(lineups):
        raise InputError(f"{place}: names with ' v ' in them make two seatings read the same.")
    notes = {"entrants": names, "lineups": [list(lineup) for lineup in lineups]}
    return Design(Tournament, matches, request.games, notes, measured=False)


def tournament(
    game: str,
    bots: Sequence[Player] | Mapping[str, Player],
    players: int = 2,
    games: int = 100,
    seed: int | None = None,
    workers: Any = 1,
    *,
    out: FilePath | None = None,
    setup: Mapping[str, Any] | None = None,
    progress: bool | None = None,
    **rules: Any,
) -> Tournament:
    """Seat every group of bots in every rotation, and play the same `games` deals each time.

    Parameters
    ----------
    bots
        A list, or a dict by name. With fewer bots than seats, some sit twice.
    games
        Deals for each seating.
    game, players, seed, workers, out, setup, progress, **rules
        As in `simulate`.

    Examples
    --------
    >>> timesim.tournament("khronos", ["warlord", "bishop", "restorer"], seed=1).ranking
    """
    request = Request(game, players, games, "random", seed_for(out, seed), rules, setup)
    return design(request, bots).run(workers, progress, out)
