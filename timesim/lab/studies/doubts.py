"""Whether the doubts about the rules matter: each is tried the other way."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, get_args

import pandas as pd

from timesim.bots import Player
from timesim.engine.contract import Engine
from timesim.errors import InputError
from timesim.lab.run.jobs import Metrics
from timesim.lab.run.measuring import watcher
from timesim.lab.run.request import Request
from timesim.lab.stats import tables, verdicts
from timesim.lab.stats.tables import DIFFERENCE
from timesim.lab.studies import comparisons
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.designs import Design
from timesim.language import say

BASE = "as set"


class Doubts(Comparison):
    """The outcome of `doubts`."""

    _kind = "doubts"

    @cached_property
    def _tests(self) -> pd.DataFrame:
        """Only what tells of balance, and the user's own metrics."""
        seats = self._first.scores.shape[1]
        rates = [f"win_rate_p{seat + 1}" for seat in range(seats if seats > 2 else 1)]
        asked = {*rates, "mean_score", "margin", *self._notes["metrics"]}
        return tables.tests({key: s for key, s in self._samples.items() if key[1] in asked})

    @property
    def table(self) -> pd.DataFrame:
        """By doubt, from the largest effect down: the metric that it moves most, and how far."""
        ranked = self._tests.sort_values("effect", ascending=False, kind="stable")
        top = ranked.groupby("variant", sort=False).head(1).reset_index("metric")
        top.insert(0, "source", [self._notes["sources"][label] for label in top.index])
        top["clear"] = self._tests["clear"].groupby("variant").any()
        return top[["source", "metric", *DIFFERENCE, "effect", "clear", "games_needed"]]

    @property
    def skipped(self) -> dict[str, str]:
        """The steps that the rules do not allow, each with the reason."""
        return dict(self._notes["skipped"])

    def _brief(self) -> pd.DataFrame:
        return self.table[["source", "metric", *DIFFERENCE, "clear"]]

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {**super()._tables(), "variants": self._table}

    def _sentences(self) -> list[str]:
        table = self.table
        clear, noisy = table[table["clear"]], table[~table["clear"]]
        lines = [
            say(
                "Of {doubts} other readings, {clear} clearly change the game.",
                doubts=len(table),
                clear=len(clear),
            )
        ]
        for label, row in clear.head(3).iterrows():
            change = verdicts.span(row["metric"], list(row[DIFFERENCE]), signed=True)
            lines.append(f"{label}: {row['metric']} {change}.")
        tests = self._tests
        seats = tests[tests["clear"] & tests.index.get_level_values(1).str.startswith("win_rate_p")]
        if moved := list(seats.index.get_level_values("variant").unique()):
            lines.append(
                say("These shift the seats' win rates: {doubts}.", doubts="; ".join(moved))
            )
        else:
            lines.append(say("None shifts the seats' win rates beyond noise."))
        if len(noisy):
            text = say("The largest that is within noise is {doubt}.", doubt=noisy.index[0])
            lines.append(f"{text} {verdicts.to_settle(noisy['games_needed'].iloc[0], self._games)}")
        return [*lines, comparisons.corrected()]


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each single number, switch or text in the rules, by its path."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from leaves(part, f"{path}.{name}" if path else name)
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield from leaves(part, f"{path}[{index}]")
    else:
        yield path, value


def alternatives(engine: Engine[Any], path: str, value: Any) -> list[Any]:
    """A switch's other settings, or one step down and one up."""
    if isinstance(value, int):
        return [not value] if isinstance(value, bool) else [value - 1, value + 1]
    field = engine.rules_model.model_fields.get(path)
    if field and value in (choices := get_args(field.annotation)):
        return [other for other in choices if other != value]
    return watcher(engine).steps(value)


def _readings(engine: Engine[Any]) -> Iterator[tuple[str, Any, str]]:
    """Path, other value and source, for each doubt."""
    for name, whole in engine.rules.written().items():
        if (source := engine.rules_model.source(name)) in ("disputed", "ruling", "assumed"):
            for path, value in leaves(whole, name):
                yield from ((path, other, source) for other in alternatives(engine, path, value))


def design(request: Request) -> Design[Doubts]:
    engine = request.check().engine
    request.rules = engine.rules.written()
    changes: dict[str, Any] = {BASE: {}}
    sources, skipped = {}, {}
    for path, value, source in _readings(engine):
        label = f"{path}={value!r}"
        try:
            request.changed({path: value}).check()
        except InputError as error:
            skipped[label] = str(error)
        else:
            changes[label], sources[label] = {path: value}, source
    notes = {"sources": sources, "skipped": skipped, "metrics": list(request.metrics)}
    return Design(Doubts, request.variants(changes), request.games, notes, request.metrics)


def doubts(
    game: str,
    players: int = 2,
    games: int = 300,
    bots: Player | Sequence[Player] = "greedy",
    seed: int | None = None,
    workers: Any = 1,
    *,
    setup: Mapping[str, Any] | None = None,
    metrics: Metrics | None = None,
    progress: bool | None = None,
    **rules: Any,
) -> Doubts:
    """Flip each disputed switch, move each assumed value a step up and down, and rank them."""
    request = Request(game, players, games, bots, seed, rules, setup, metrics)
    return design(request).run(workers, progress)
