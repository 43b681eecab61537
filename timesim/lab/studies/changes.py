"""Changes and trends in words."""

from collections.abc import Mapping, Sequence

import numpy as np

from timesim.engine.batch import Array
from timesim.lab.outline import Row, Statement, Table, spaced
from timesim.lab.sections import once
from timesim.lab.stats import verdicts
from timesim.lab.stats.contrasts import Change
from timesim.lab.stats.intervals import Sample
from timesim.lab.stats.tables import is_share
from timesim.lab.stats.trends import Trend
from timesim.lab.vocabulary import Vocabulary
from timesim.language import say

_MOST_VALUES = 7  # columns of a table


def fields(words: Vocabulary, change: Change) -> dict[str, str]:
    """The `metric`, `before`, `after` and `difference` of a sentence."""
    return {"metric": words.metric(change.metric).name, **_figures(change)}


def _figures(change: Change) -> dict[str, str]:
    return verdicts.change(change.metric, change.before, change.after, change.difference)


def listed(words: Vocabulary, changes: Sequence[Change]) -> str:
    """'final score from 85 to 77; winner's margin from 9.1 to 8.4'."""
    return "; ".join(say("{metric} from {before} to {after}", **fields(words, c)) for c in changes)


def doubt(change: Change, games: int) -> str:
    """The difference with its interval, and if it is not clear, why."""
    text = say(
        "The difference is {difference}, in {games} each.",
        difference=_figures(change)["difference"],
        games=verdicts.games(games),
    )
    if change.clear:
        return text
    return spaced(text, verdicts.maybe_luck(change.difference, change.games_needed, games))


def trend(words: Vocabulary, found: Trend, rule: str, values: list[str], games: int) -> Statement:
    """What a rule does to a metric. `values` are the rule's, in the order of the trend's places."""
    change = found.change
    said = {**fields(words, change), "rule": rule}
    said |= {"start": values[found.start], "end": values[found.end]}
    if found.shape == "flat":
        answer = say("{rule} has no clear effect on {metric}.", **said)
        if not change.size:
            return Statement(answer, verdicts.to_settle(change.games_needed, games))
        widest = say("The widest gap is from {before} at {start} to {after} at {end}.", **said)
        return Statement(answer, spaced(widest, doubt(change, games)))
    if found.shape == "rises":
        answer = say(
            "Raising {rule} from {start} to {end} raises {metric} from {before} to {after}.", **said
        )
    elif found.shape == "falls":
        answer = say(
            "Raising {rule} from {start} to {end} lowers {metric} from {before} to {after}.", **said
        )
    elif found.shape == "peaks":
        answer = say(
            "Raising {rule} first raises {metric} and then lowers it: "
            "the peak is {after} at {end}, against {before} at {start}.",
            **said,
        )
    elif found.shape == "dips":
        answer = say(
            "Raising {rule} first lowers {metric} and then raises it: "
            "the low is {before} at {start}, against {after} at {end}.",
            **said,
        )
    else:
        answer = say("{rule} moves {metric}: from {before} at {start} to {after} at {end}.", **said)
    return Statement(answer, doubt(change, games))


def table(words: Vocabulary, changes: Sequence[Change], first: str, other: str) -> Table:
    """A row for each change of one variant, under the names of both."""
    rows = []
    for change in changes:
        term, said = words.metric(change.metric), fields(words, change)
        cells = [said["before"], said["after"], said["difference"]]
        rows.append(Row(term.title, cells, term.meaning))
    return Table([say("What is measured"), first, other, say("Difference")], once(rows))


def by_value(
    words: Vocabulary, values: list[str], metrics: Mapping[str, list[Array]], distinct: int
) -> Table:
    """A row for each metric, from its [game] figures at each value. Of many values, every few."""
    places = np.unique(np.linspace(0, len(values) - 1, _MOST_VALUES).round().astype(int))
    rows = []
    for metric, each in metrics.items():
        term = words.metric(metric)
        intervals = (
            Sample.of(each[i], distinct).interval(is_share(metric, each[i])) for i in places
        )
        rows.append(Row(term.title, [verdicts.span(metric, i) for i in intervals], term.meaning))
    return Table([say("What is measured"), *(values[i] for i in places)], once(rows))
