"""Rule variants on the same deals."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from timesim.bots import Player
from timesim.lab.run.jobs import Metrics
from timesim.lab.run.request import Request, labelled
from timesim.lab.stats import tables, verdicts
from timesim.lab.stats.intervals import Sample
from timesim.lab.stats.tables import DIFFERENCE
from timesim.lab.studies.designs import Design, Variants
from timesim.language import say

_MOST_NAMED = 3  # other metrics in a verdict


class Comparison(Variants):
    """The outcome of `compare`."""

    _kind = "compare"

    @cached_property
    def _samples(self) -> dict[tuple[str, str], Sample]:
        """Each later variant's difference from the first."""
        base, samples = self._first._columns(), {}
        for label, results in list(self._results.items())[1:]:
            for metric, values in results._columns().items():
                if metric in base:
                    samples[label, metric] = tables.paired(values, base[metric])
        return samples

    @cached_property
    def _tests(self) -> pd.DataFrame:
        # Between two players, one's gain is the other's loss: that is one test, not two.
        duels = {label for label, r in self._results.items() if r.scores.shape[1] == 2}
        duels = duels if self._first.scores.shape[1] == 2 else set()
        samples = self._samples.items()
        return tables.tests(
            {k: s for k, s in samples if k[0] not in duels or k[1] != "win_rate_p2"}
        )

    @cached_property
    def _table(self) -> pd.DataFrame:
        frames = {label: results.summary() for label, results in self._results.items()}
        table = pd.concat(frames, names=["variant"])
        first, unknown = next(iter(frames)), Sample.of([])
        rows = [
            (0, 0, 0) if key[0] == first else self._samples.get(key, unknown).interval()
            for key in table.index
        ]
        table[DIFFERENCE] = np.array(rows, float)
        return table

    @property
    def table(self) -> pd.DataFrame:
        """By variant and metric: estimates, and paired differences from the first variant."""
        return self._table.copy()

    @property
    def differences(self) -> pd.DataFrame:
        """Which differences are `clear` of noise once corrected, and the `games_needed`."""
        return self._tests.copy()

    def _brief(self) -> pd.DataFrame:
        metrics = self._table.index.get_level_values("metric")
        return self.table[metrics.str.startswith("win_rate_p") | (metrics == "mean_score")]

    def _tables(self) -> dict[str, pd.DataFrame]:
        each = {label: results._tables() for label, results in self._results.items()}
        kinds = [kind for kind in next(iter(each.values())) if kind != "table"]
        stacked = {
            kind: pd.concat({label: own[kind] for label, own in each.items()}, names=["variant"])
            for kind in kinds
        }
        return {"table": self.table, "differences": self.differences, **stacked}

    def _sentences(self) -> list[str]:
        (first, base), *others = self._results.items()
        lines = [f"{first}: {self._seats(first)}"]
        for label, results in others:
            tests = pd.DataFrame(self._tests.xs(label))
            seats = tests.index.str.startswith("win_rate_p")
            said = [self._seats(label)]
            if not tests["effect"].any():
                said = [say("On average nothing differs from {first}.", first=first)]
            elif results.scores.shape == base.scores.shape:
                said += [self._shift(first, tests[seats]), _others(tests[~seats])]
            lines.append(f"{label}: {' '.join(said)}")
        return [*lines, corrected()]

    def _seats(self, label: str) -> str:
        return self._results[label]._seats(among=len(self._results))

    def _shift(self, first: str, seats: pd.DataFrame) -> str:
        if not seats["effect"].any():
            return say("The win rates are the same as in {first}.", first=first)
        metric = str(seats["effect"].idxmax())
        row = seats.loc[metric].to_dict()
        fields = {
            "first": first,
            "seat": metric.removeprefix("win_rate_"),
            "change": verdicts.span(metric, [row[name] for name in DIFFERENCE], signed=True),
        }
        if row["clear"]:
            return say(
                "Against {first}, the win rate of {seat} clearly changes, by {change}.", **fields
            )
        text = say(
            "Against {first}, the win rates change within noise: by {change} for {seat}.", **fields
        )
        return f"{text} {verdicts.to_settle(row['games_needed'], self._games)}"


def _others(tests: pd.DataFrame) -> str:
    by_seat = tests.index.str.startswith("mean_score_p") & bool(tests["clear"]["mean_score"])
    clear = tests[tests["clear"] & ~by_seat].sort_values("effect", ascending=False, kind="stable")
    if clear.empty:
        return say("All other metrics change within noise.")
    named = [
        f"{metric} {verdicts.number(str(metric), change, signed=True)}"
        for metric, change in clear["difference"].head(_MOST_NAMED).items()
    ]
    return say("The clearest other changes: {changes}.", changes=", ".join(named))


def corrected() -> str:
    return say(
        "Verdicts are corrected for the number of comparisons. Each 95% interval stands alone."
    )


def design(request: Request, variants: object) -> Design[Comparison]:
    changes = labelled("variants", variants, '{"printed": {}, "other": {…}}')
    matches = request.variants(changes)
    return Design(Comparison, matches, request.games, metrics=request.metrics)


def compare(
    game: str,
    variants: Mapping[str, Mapping[str, Any]],
    players: int = 2,
    games: int = 1000,
    bots: Player | Sequence[Player] = "greedy",
    seed: int | None = None,
    workers: Any = 1,
    *,
    setup: Mapping[str, Any] | None = None,
    metrics: Metrics | None = None,
    progress: bool | None = None,
    **rules: Any,
) -> Comparison:
    """Play each variant on the same deals, and measure it against the first.

    A variant is a dict of rule parameters, and may also set `players`, `bots` and `setup`.
    Other keywords are rules for all of them.
    """
    request = Request(game, players, games, bots, seed, rules, setup, metrics)
    return design(request, variants).run(workers, progress)
