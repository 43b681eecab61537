"""Sections that the reports of all studies share: figures by metric, and what they rest on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from timesim.bots import titles
from timesim.engine.contract import Engine, Json
from timesim.lab import rule_changes
from timesim.lab.outline import Line, Row, Section, Statement, Table
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import vocabulary
from timesim.lab.stats import verdicts
from timesim.lab.stats.intervals import INTERVAL
from timesim.lab.vocabulary import Term, Vocabulary, steps
from timesim.language import say

if TYPE_CHECKING:
    from pandas import DataFrame


def metric_table(words: Vocabulary, summaries: Mapping[str, "DataFrame"]) -> Table:
    """A row for each metric, and a column for each summary under its heading."""
    sources = words.sources()  # one that never pays is no part of this game
    estimates = (pair for own in summaries.values() for pair in own["estimate"].items())
    metrics = dict.fromkeys(str(m) for m, estimate in estimates if estimate or m not in sources)

    def cell(summary: "DataFrame", metric: str) -> str:
        known = metric in summary.index
        return verdicts.span(metric, summary.loc[[metric], INTERVAL].iloc[0]) if known else "–"

    terms = {metric: words.metric(metric) for metric in metrics}
    rows = [
        Row(term.title, [cell(own, metric) for own in summaries.values()], term.meaning)
        for metric, term in terms.items()
    ]
    return Table([say("What is measured"), *summaries], once(rows))


def once(rows: Sequence[Row]) -> list[Row]:
    """Without the meanings that an earlier row has given."""
    first = {row.meaning: row for row in reversed(rows)}
    return [r if first[r.meaning] is r else Row(r.name, r.cells, code=r.code) for r in rows]


def rule_row(words: Vocabulary, path: str, *values: Any) -> Row:
    """A rule under its plain name, with one cell for each value."""
    term = words.rule(path)
    cells = [words.value(path, value) for value in values]
    if len(cells) == 2 and cells[0] == cells[1]:  # two tables of one size
        cells[1] = say("another table")
    return Row(term.title, cells, term.meaning, str(steps(path)[0]))


def table_of(match: Match) -> Json:
    """All that a variant may change, under the names that `compare` takes."""
    engine = match.engine
    return {
        "players": engine.players,
        "bots": [bot.describe() for bot in match.bots],
        "setup": engine.setup.written(),
        **engine.rules.written(),
    }


def differences(first: Match, others: Mapping[str, Match]) -> Iterator[tuple[str, Row]]:
    """For each variant by its name, each rule that it changes, with both values."""
    words, before = vocabulary(first.engine), table_of(first)
    for name, match in others.items():
        after = table_of(match)
        if set(match.bots) == set(first.bots) and len(set(first.bots)) == 1:
            after["bots"] = before["bots"]  # only more or fewer of them
        for path, old, new in rule_changes.between(before, after):
            by_seat = path.startswith("bots[")
            whole = ("bots", before["bots"], after["bots"]) if by_seat else (path, old, new)
            yield name, rule_row(words, *whole)


def unusual(engine: Engine[Any]) -> list[rule_changes.RuleChange]:
    """Where the rules and the start position differ from the printed game's."""
    printed = engine.variant.read(engine.variant.game, engine.players, {}).engine()
    before, after = ({**e.rules.written(), "setup": e.setup.written()} for e in (printed, engine))
    return list(rule_changes.between(before, after))


def bot_terms(matches: Iterable[Match]) -> list[Term]:
    """Each bot that played, once."""
    names = dict.fromkeys(bot.name for match in matches for bot in match.bots)
    return [Term(titles.title(name), titles.meaning(name)) for name in names]


def foundations(matches: Sequence[Match]) -> list[Section]:
    """How to read the figures, who played, and by which rules."""
    engine = matches[0].engine
    words, rules = vocabulary(engine), engine.rules.written()
    lines: list[Line] = [
        say(
            "A range in brackets, or a line through a dot, shows how far luck may have moved a "
            "figure: it holds the true value 19 times in 20. A finding is called clear only if "
            "luck is an unlikely cause, however many figures were looked at."
        ),
        say(
            "Bots are not people, who plan further, block each other and learn. "
            "Take a finding as a reason for a playtest."
        ),
        *(Statement(f"{t.name}:", t.meaning) for t in bot_terms(matches) if t.meaning),
    ]
    found = [Section(say("How to read this"), lines)]
    if changed := [rule_row(words, *change) for change in unusual(engine)]:
        table = Table([say("Rule"), say("Printed game"), say("Here")], once(changed))
        found.append(Section(say("Rules that differ from the printed game"), table=table))
    source = engine.rules_model.source
    if assumed := [rule_row(words, n, v) for n, v in rules.items() if source(n) == "assumed"]:
        table = Table([say("Rule"), say("Value")], assumed)
        line = say("No rule text confirms these values, so the real game may differ.")
        found.append(Section(say("Assumed values"), [line], table=table))
    every = Table([say("Rule"), say("Value")], [rule_row(words, *each) for each in rules.items()])
    return [*found, Section(say("All rules"), table=every, folded=True)]
