"""Games that people played, beside the bots' games under the same rules."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import stats

from timesim import bots as bot_library
from timesim.bots import Player
from timesim.engine import chance
from timesim.engine.batch import Array
from timesim.engine.contract import Engine, Json
from timesim.engine.parameters import whole_number
from timesim.errors import InputError, abridged, choose, shown
from timesim.formats.files import FilePath
from timesim.lab import sections
from timesim.lab.outline import Line, Row, Section, Statement, Table, spaced
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import vocabulary
from timesim.lab.run.request import MAX_STUDY_GAMES, Problems
from timesim.lab.stats import tables, verdicts
from timesim.lab.stats.contrasts import Change, ranked
from timesim.lab.stats.intervals import ALPHA, holm
from timesim.lab.studies import changes, saved_games
from timesim.lab.studies.designs import Design, seed_for
from timesim.lab.studies.results import Results
from timesim.lab.studies.variants import Variants
from timesim.lab.vocabulary import quoted
from timesim.language import say, say_number, speaking
from timesim.language.phrases import Listing
from timesim.play.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RESAMPLES, _MOST_SHUFFLED = 4999, 500
_MOST_TOLD = 3  # metrics, or files, in one line of the verdict


@dataclass(frozen=True, eq=False)
class Group:
    """The people's games under one set of rules, and the bots'."""

    files: list[str]
    bot_seats: list[str]  # in the people's games
    people: dict[str, list[float]]  # by metric, its value in each game
    bots: Results

    @property
    def engine(self) -> Engine[Any]:
        return self.bots.engine

    @cached_property
    def gaps(self) -> list[Change]:
        """From the bots to the people, the largest clear gap first.

        A few games do not show their own spread, so the test shuffles them among the bots'.
        """
        ours = pd.DataFrame(self.people).astype(float)
        theirs = self.bots.per_game().astype(float)[ours.columns]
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


class Playtests(Variants):
    """The outcome of `playtests`.

    Examples
    --------
    >>> study.summary().loc["margin"]
    >>> study.table.query("clear")
    """

    kind = "playtests"

    def __init__(self, results: dict[str, Results], notes: Json) -> None:
        super().__init__(results, notes)
        self._faults = {name: saved_games.Fault(**each) for name, each in notes["faults"].items()}
        self._groups = {
            label: Group(**notes["groups"][label], bots=results[label]) for label in results
        }
        self._main = next(iter(self._groups.values()))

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
        chosen = self._main if group is None else self._groups[choose("group", group, self._groups)]
        return tables.summary({metric: np.array(own) for metric, own in chosen.people.items()})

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

    def per_game(self) -> pd.DataFrame:
        """A row for each of the people's games, by group and file, and a column for each metric.

        Examples
        --------
        >>> study.per_game()["margin"].idxmax()
        """
        frames = {label: pd.DataFrame(g.people, g.files) for label, g in self._groups.items()}
        return pd.concat(frames, names=["group", "file"])

    @property
    def provenance(self) -> Json:
        """That of the first group's bots, with the `groups` and the `skipped` files."""
        return {**self.first.provenance, "groups": self.groups, "skipped": self.skipped}

    def draw(self, kind: str | None) -> "Figure":
        from timesim.ui.studies import figures

        return figures.playtests(self, self._groups, kind)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table, "games": self.per_game()}

    def question(self) -> str:
        games = dict.fromkeys(group.engine.title for group in self._groups.values())
        return say("Where do people play {game} differently from the bots?", game=Listing(games))

    def basis(self) -> str:
        played = verdicts.games(sum(len(group.files) for group in self._groups.values()))
        return say("People: {games}. For comparison: {basis}", games=played, basis=super().basis())

    def sentences(self) -> list[Line]:
        lead, more = self._findings(self._main)
        lines: list[Line] = [lead, *more]
        if len(self._groups) > 1:
            own = say(
                "That is for {rules}. Games under other rules are counted apart.",
                rules=quoted(_plain_name(self._main)),
            )
            lines.append(own)
        for group in list(self._groups.values())[1 : 1 + _MOST_TOLD]:
            finding = self._findings(group)[0].answer
            lines.append(
                say(
                    "With {variant}: {finding}", variant=quoted(_plain_name(group)), finding=finding
                )
            )
        if any(group.bot_seats for group in self._groups.values()):
            lines.append(say("Where a bot sat at the table, only the people's seats are counted."))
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

    def sections(self) -> list[Section]:
        found = []
        for label, group in self._groups.items():
            summaries = {say("People"): self.summary(label), say("Bots"): group.bots.summary()}
            table = sections.metric_table(vocabulary(group.engine), summaries)
            files = ", ".join(Path(name).name for name in group.files)
            line = f"{verdicts.games(len(group.files))}: {files}"
            figures = [label] * (group is not self._main and len(self._groups) <= 1 + _MOST_TOLD)
            found.append(Section(_plain_name(group), [line], figures, table))
        if rows := [Row(name, [str(fault)]) for name, fault in self._faults.items()]:
            table = Table([say("File"), say("Cause")], rows)
            found.insert(0, Section(say("Files that are left out"), table=table))
        return found


def _label(engine: Engine[Any], bot_seats: Sequence[str], taken: Collection[str]) -> str:
    """A new, short name for a group, as code would spell its rules."""
    changed = [f"{path}={shown(new)}" for path, _, new in sections.unusual(engine)]
    seats = [f"bots={'+'.join(bot_seats)}"] * bool(bot_seats)
    label = ", ".join([engine.name, f"players={engine.players}", *seats, *changed[:_MOST_TOLD]])
    numbered = (label if number == 1 else f"{label} #{number}" for number in count(1))
    return next(each for each in numbered if each not in taken)


def _plain_name(group: Group) -> str:
    engine, words = group.engine, vocabulary(group.engine)
    changed = [words.setting(path, new) for path, _, new in sections.unusual(engine)]
    rules = ", ".join(changed[:_MOST_TOLD] + ["…"] * (len(changed) > _MOST_TOLD))
    name = say(
        "{game} for {n} players, {rules}",
        game=engine.title,
        n=engine.players,
        rules=rules or say("printed rules"),
    )
    if not group.bot_seats:
        return name
    seats = Listing(seat.removeprefix("p") for seat in group.bot_seats)
    return say("{table}, with a bot in seat {seats}", table=name, seats=seats)


def playtests(
    files: FilePath | Iterable[FilePath | Game],
    *,
    bots: Player | Sequence[Player] = "greedy",
    games: int = 200,
    seed: int | None = 0,
    workers: Any = 1,
    out: FilePath | None = None,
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
    bots, seed, workers, out, progress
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
        seed = chance.choose_seed(seed_for(out, seed))
    with problems.noted():
        found, faults = saved_games.collect(files)
    problems.report()
    if not found:
        causes = [f"{name}: {fault}" for name, fault in faults.items()]
        raise InputError("files: none of them is a finished game.", *abridged(causes))
    assert seed is not None
    matches, groups = dict[str, Match](), {}
    for records in found:
        first = next(iter(records.values()))
        engine, seats = first.variant.engine(), list(first.bot_seats)
        label = _label(engine, seats, matches)
        matches[label] = Match(engine, bot_library.seat(bots, engine), seed)
        measured = saved_games.measured(engine, list(records.values()))
        people = {metric: values.tolist() for metric, values in measured.items()}
        groups[label] = {"files": list(records), "bot_seats": seats, "people": people}
    notes = {"groups": groups, "faults": {n: asdict(f) for n, f in faults.items()}}
    return Design(Playtests, matches, games, notes).run(workers, progress, out)
