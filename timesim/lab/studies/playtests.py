"""Games that people played, beside the bots' games under the same rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from timesim import bots as bot_library
from timesim.bots import Player
from timesim.engine import chance
from timesim.engine.batch import Array
from timesim.engine.contract import Engine, Json
from timesim.engine.parameters import whole_number
from timesim.errors import InputError, abridged, shown
from timesim.formats.files import FilePath
from timesim.lab.outline import Line, Row, Section, Statement, Table, spaced
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import vocabulary
from timesim.lab.run.request import MAX_STUDY_GAMES, Problems
from timesim.lab.stats import tables, verdicts
from timesim.lab.stats.contrasts import Change, ranked
from timesim.lab.stats.intervals import ALPHA, holm
from timesim.lab.studies import base, changes, saved_games, sections
from timesim.lab.studies.designs import Design, only
from timesim.lab.studies.results import Results
from timesim.lab.vocabulary import quoted
from timesim.language import say, say_number, speaking
from timesim.language.phrases import Listing
from timesim.play.game import Game

_RESAMPLES, _MOST_SHUFFLED = 4999, 500
_MOST_TOLD = 3  # metrics, or files, in one line of the verdict


@dataclass(frozen=True, eq=False)
class Group:
    """The people's games under one set of rules, and the bots'."""

    files: list[str]
    people: tables.Columns
    bots: Results

    @property
    def engine(self) -> Engine[Any]:
        return base.Telling(self.bots).engine

    @cached_property
    def gaps(self) -> list[Change]:
        """From the bots to the people, the largest clear gap first.

        A few games do not show their own spread, so the test shuffles them among the bots'.
        """
        theirs = self.bots.per_game().astype(float)
        ours = pd.DataFrame(dict(self.people)).astype(float)[theirs.columns]
        shuffled, spread = _p_values(ours, theirs), pd.concat([ours, theirs]).std(ddof=0)
        found = []
        for metric, clear in zip(map(str, ours), holm(shuffled) < ALPHA, strict=True):
            before, after = theirs[metric].mean(), ours[metric].mean()
            size = abs(after - before) / spread[metric] if spread[metric] else 0
            gap = (after - before, -np.inf, np.inf)
            found.append(Change(metric, before, after, gap, size, bool(clear), np.nan))
        return ranked(found)


def _p_values(ours: pd.DataFrame, theirs: pd.DataFrame) -> Array:
    """[metric] how often a shuffle of all games gives as large a gap between the two means."""
    if min(len(ours), len(theirs)) < 2:
        return np.ones(ours.shape[1])

    def gap(some: Array, others: Array, axis: int) -> Any:
        return some.mean(axis) - others.mean(axis)

    options: Json = {"vectorized": True, "n_resamples": _RESAMPLES, "batch": 20, "random_state": 0}
    samples = ours.to_numpy(), theirs.to_numpy()[:_MOST_SHUFFLED]
    return np.asarray(stats.permutation_test(samples, gap, **options).pvalue)


class Playtests(base.Study):
    """The outcome of `playtests`.

    Examples
    --------
    >>> study.summary().loc["margin"]
    >>> study.table.query("clear")
    """

    _kind = "playtests"

    def __init__(self, groups: list[Group], faults: dict[str, saved_games.Fault]) -> None:
        self._groups = dict(zip(_labels(groups), groups, strict=True))
        self._first, self._faults = groups[0], faults

    def summary(self, group: str | None = None) -> pd.DataFrame:
        """The metrics of `simulate` for the people's games: `estimate`, `low` and `high`.

        Parameters
        ----------
        group
            One of `groups`. If there are several and none is named, the index is (group, metric).

        Examples
        --------
        >>> timesim.playtests(["a.toml", "b.toml"]).summary().loc["mean_score"]
        """
        if group is None and len(self._groups) > 1:
            return pd.concat({name: self.summary(name) for name in self._groups}, names=["group"])
        chosen = (
            self._first
            if group is None
            else self._groups[base.choose("group", group, self._groups)]
        )
        return tables.summary(chosen.people)

    @property
    def table(self) -> pd.DataFrame:
        """By group and metric: the people's figures, the bots', and whether the gap is `clear`."""
        frames = {}
        for label, group in self._groups.items():
            table = self.summary(label)
            table[["bots", "bots_low", "bots_high"]] = group.bots.summary()
            clear = table.index.isin([gap.metric for gap in group.gaps if gap.clear])
            frames[label] = table.assign(clear=clear, games=len(group.files))
        return pd.concat(frames, names=["group"])

    @property
    def groups(self) -> dict[str, list[str]]:
        """The files under each set of rules, from the most played down."""
        return {label: list(group.files) for label, group in self._groups.items()}

    @property
    def skipped(self) -> dict[str, str]:
        """The files that are unfinished, damaged or there twice, each with the reason."""
        with speaking(self._language):
            return {name: str(fault) for name, fault in self._faults.items()}

    @property
    def results(self) -> dict[str, Results]:
        """The bots' games, by group."""
        return {label: group.bots for label, group in self._groups.items()}

    def per_game(self) -> pd.DataFrame:
        """A row for each of the people's games, by group and file, and a column for each metric.

        Examples
        --------
        >>> study.per_game()["margin"].idxmax()
        """
        frames = {label: pd.DataFrame(dict(g.people), g.files) for label, g in self._groups.items()}
        return pd.concat(frames, names=["group", "file"])

    @property
    def provenance(self) -> Json:
        """That of the first group's bots, with the `groups` and the `skipped` files."""
        return {**self._first.bots.provenance, "groups": self.groups, "skipped": self.skipped}

    def _matches(self) -> list[Match]:
        return [base.Telling(group.bots).matches[0] for group in self._groups.values()]

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table, "games": self.per_game()}

    def _question(self) -> str:
        games = dict.fromkeys(group.engine.title for group in self._groups.values())
        return say("Where do people play {game} differently from the bots?", game=Listing(games))

    def _basis(self) -> str:
        count = verdicts.games(sum(len(group.files) for group in self._groups.values()))
        return say("People: {games}. For comparison: {basis}", games=count, basis=super()._basis())

    def _sentences(self) -> list[Line]:
        lead, more = self._findings(self._first)
        lines: list[Line] = [lead, *more]
        if len(self._groups) > 1:
            own = say(
                "That is for {rules}. Games under other rules are counted apart.",
                rules=quoted(_plain_name(self._first)),
            )
            lines.append(own)
        for group in list(self._groups.values())[1 : 1 + _MOST_TOLD]:
            finding = self._findings(group)[0].answer
            lines.append(
                say(
                    "With {variant}: {finding}", variant=quoted(_plain_name(group)), finding=finding
                )
            )
        if names := [Path(name).name for name in self._faults]:
            listed = ", ".join(names[: 3 * _MOST_TOLD] + ["…"] * (len(names) > 3 * _MOST_TOLD))
            text = say_number(
                "{n} file is left out, as unfinished, damaged or a copy: {files}.",
                "{n} files are left out, as unfinished, damaged or copies: {files}.",
                len(names),
                files=listed,
            )
            lines.append(text)
        return lines

    def _findings(self, group: Group) -> tuple[Statement, list[str]]:
        """The largest gap, and a line on further clear ones if there are any."""
        words, games = vocabulary(group.engine), verdicts.games(len(group.files))
        told = [
            say("{metric}: {after} against the bots' {before}", **changes.fields(words, gap))
            for gap in group.gaps[:_MOST_TOLD]
        ]
        if clear := [text for text, gap in zip(told, group.gaps, strict=False) if gap.clear]:
            answer = say("People differ most in {gap}.", gap=clear[0])
            more = say("They also differ in {gaps}.", gaps="; ".join(clear[1:]))
            detail = say("That is more than luck, in {games}.", games=games)
            return Statement(answer, detail), [more] * (len(clear) > 1)
        answer = say("In {games}, people do not clearly differ from the bots.", games=games)
        if not told:
            return Statement(answer), []
        largest = say("The largest gap is in {change}.", change=told[0])
        return Statement(answer, spaced(largest, say("That may be luck."))), []

    def _sections(self) -> list[Section]:
        found = []
        for label, group in self._groups.items():
            summaries = {say("People"): self.summary(label), say("Bots"): group.bots.summary()}
            table = sections.metric_table(vocabulary(group.engine), summaries)
            files = ", ".join(Path(name).name for name in group.files)
            line = f"{verdicts.games(len(group.files))}: {files}"
            figures = [label] * (group is not self._first and len(self._groups) <= 1 + _MOST_TOLD)
            found.append(Section(_plain_name(group), [line], figures, table))
        if rows := [Row(name, [str(fault)]) for name, fault in self._faults.items()]:
            table = Table([say("File"), say("Cause")], rows)
            found.insert(0, Section(say("Files that are left out"), table=table))
        return found


class Playtested(base.Telling):
    """What figures may know of playtests."""

    study: Playtests

    @property
    def groups(self) -> dict[str, Group]:
        return self.study._groups


def _labels(groups: list[Group]) -> Iterator[str]:
    """A short name for each group, as code would spell its rules."""
    taken: list[str] = []
    for group in groups:
        engine = group.engine
        changed = [f"{path}={shown(new)}" for path, _, new in sections.unusual(engine)]
        label = ", ".join([engine.name, f"players={engine.players}", *changed[:_MOST_TOLD]])
        taken.append(label)
        yield label if taken.count(label) == 1 else f"{label} #{taken.count(label)}"


def _plain_name(group: Group) -> str:
    engine, words = group.engine, vocabulary(group.engine)
    changed = [words.setting(path, new) for path, _, new in sections.unusual(engine)]
    rules = ", ".join(changed[:_MOST_TOLD] + ["…"] * (len(changed) > _MOST_TOLD))
    return say(
        "{game} for {n} players, {rules}",
        game=engine.title,
        n=engine.players,
        rules=rules or say("printed rules"),
    )


def playtests(
    files: FilePath | Iterable[FilePath | Game],
    *,
    bots: Player | Sequence[Player] = "greedy",
    games: int = 200,
    seed: int | None = 0,
    workers: Any = 1,
    progress: bool | None = None,
) -> Playtests:
    """Measure saved games as `simulate` does, and set the bots' games beside them.

    Games under different rules are grouped. Unfinished and damaged files are named and left out.

    Parameters
    ----------
    files
        Saved games, folders of them, or `Game` objects.
    games
        How many the bots play under each set of rules.
    bots, seed, workers, progress
        As in `simulate`.

    Examples
    --------
    >>> study = timesim.playtests(["monday.toml", "tuesday.toml"])
    >>> study.summary()
    """
    problems = Problems()
    with problems.noted():
        games = whole_number("games", games, 1, MAX_STUDY_GAMES)
    with problems.noted():
        seed = chance.choose_seed(seed)
    with problems.noted():
        collection = saved_games.collect(files)
    problems.report()
    if not collection.records:
        faults = [f"{name}: {fault}" for name, fault in collection.faults.items()]
        raise InputError("files: none of them is a finished game.", *abridged(faults))
    assert seed is not None
    matches = []
    for records in (found := collection.groups()):
        engine = next(iter(records.values())).variant.engine()
        matches.append(Match(engine, bot_library.seat(bots, engine), seed))
    groups = [
        Group(
            list(records),
            saved_games.measured(match.engine, list(records.values())),
            Design(only, {"": match}, games).run(workers, progress),
        )
        for records, match in zip(found, matches, strict=True)
    ]
    return Playtests(groups, collection.faults)
