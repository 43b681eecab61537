"""Whether the doubts about the rules matter: each is tried the other way."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, get_args

import pandas as pd

from timesim.bots import Player
from timesim.engine.contract import Engine
from timesim.errors import InputError
from timesim.formats.files import FilePath
from timesim.lab import sections
from timesim.lab.outline import Line, Row, Section, Statement, Table, spaced
from timesim.lab.rule_changes import leaves
from timesim.lab.run.measuring import watcher
from timesim.lab.run.own_metrics import Metrics
from timesim.lab.run.request import Request
from timesim.lab.stats.contrasts import Change
from timesim.lab.stats.tables import DIFFERENCE
from timesim.lab.studies import changes
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.designs import Design, passing_remarks, seed_for
from timesim.lab.typed_values import value_of
from timesim.lab.vocabulary import quoted
from timesim.language import say, say_number
from timesim.language.phrases import Listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BASE = "as set"
_MOST_TOLD = 3  # doubts that a verdict names


class Doubts(Comparison):
    """The outcome of `doubts`.

    Examples
    --------
    >>> timesim.doubts("khronos", seed=1).table.query("clear")
    """

    kind = "doubts"

    def _is_tested(self, metric: str) -> bool:
        """Only what tells of balance, and the user's own metrics."""
        asked = ("mean_score", "margin", *self.notes["metrics"])
        return metric in asked or metric.startswith("win_rate_p")

    @property
    def table(self) -> pd.DataFrame:
        """By doubt, from the largest effect down: the metric that it moves most, and how far."""
        tests = self.contrast.tests
        ranked = tests.sort_values("effect", ascending=False, kind="stable")
        top = ranked.groupby("variant", sort=False).head(1).reset_index("metric")
        top.insert(0, "source", [self.notes["sources"][label] for label in top.index])
        top["clear"] = tests["clear"].groupby("variant").any()
        return top[["source", "metric", *DIFFERENCE, "effect", "clear", "games_needed"]]

    @property
    def skipped(self) -> dict[str, str]:
        """The steps that the rules do not allow, each with the reason."""
        return dict(self.notes["skipped"])

    def tables(self) -> dict[str, pd.DataFrame]:
        return {**super().tables(), "variants": self.contrast.table}

    def names(self) -> dict[str, str]:
        readings = {label: label.partition("=") for label in self.contrast.others}
        names = {k: self.words.setting(p, value_of(v)) for k, (p, _, v) in readings.items()}
        return {BASE: say("the rules as set"), **names}

    def _leading(self) -> list[Change]:
        """Each doubt's largest change, if it has any."""
        first: dict[str, Change] = {}
        for change in self.contrast.changes:
            first.setdefault(change.variant, change)
        return list(first.values())

    def draw(self, kind: str | None) -> "Figure":
        from timesim.ui.studies import variant_figures

        return variant_figures.doubts(self, kind)

    def question(self) -> str:
        return say("Do the doubts about the rules of {game} matter?", game=self.engine.title)

    def sentences(self) -> list[Line]:
        if not (tried := len(self.contrast.others)):
            return [Statement(say("No rule of this game is in doubt."))]
        if self._focus:
            return super().sentences()
        leading = self._leading()
        clear = [change for change in leading if change.clear]
        detail = spaced(
            *(f"{self._told(c)} {changes.doubt(c, self.distinct)}" for c in leading[:1])
        )
        if not clear:
            answer = say(
                "No other reading clearly changes the game, of {tried} tried.", tried=tried
            )
            return [Statement(answer, detail)]
        answer = say_number(
            "Yes: {n} of {tried} other readings clearly changes the game.",
            "Yes: {n} of {tried} other readings clearly change the game.",
            len(clear),
            tried=tried,
        )
        return [
            Statement(answer, detail),
            *map(self._told, clear[1:_MOST_TOLD]),
            self._seat_shifts(),
        ]

    def _told(self, change: Change) -> str:
        reading, listed = (
            quoted(self.names()[change.variant]),
            changes.listed(self.words, [change]),
        )
        return say("{variant} changes {changes}.", variant=reading, changes=listed)

    def _seat_shifts(self) -> Statement:
        names, found = self.names(), self.contrast.changes
        moved = dict.fromkeys(
            c.variant for c in found if c.clear and c.metric.startswith("win_rate_p")
        )
        if not moved:
            return Statement(say("None clearly changes which seat wins."))
        doubts = Listing(quoted(names[label]) for label in moved)
        return Statement(say("Which seat wins changes with {doubts}.", doubts=doubts))

    def sections(self) -> list[Section]:
        names, clear, rows = self.names(), [c for c in self._leading() if c.clear], []
        for change in clear:
            said = changes.fields(self.words, change)
            cells = [said["metric"], said["before"], said["after"], said["difference"]]
            meaning = self.words.rule(change.variant.partition("=")[0]).meaning
            rows.append(Row(names[change.variant], cells, meaning))
        columns = [say("Reading"), say("Changes most"), say("From"), say("To"), say("Difference")]
        table, found = Table(columns, sections.once(rows)), []
        if rows:
            found.append(Section(say("Readings that matter"), table=table))
        mattering = {change.variant for change in clear}
        if rest := [names[label] for label in self.contrast.others if label not in mattering]:
            listed = Table([say("Reading")], [Row(name, []) for name in rest])
            found.append(Section(say("Readings without a clear effect"), table=listed, folded=True))
        return found


def alternatives(engine: Engine[Any], path: str, value: Any) -> list[Any]:
    """A switch's other settings, or one step down and one up."""
    if isinstance(value, int):
        return [not value] if isinstance(value, bool) else [value - 1, value + 1]
    field = engine.rules_model.model_fields.get(path)
    if field and engine.rules_model.takes(path):  # a formula
        return [f"({value}) - 1", f"({value}) + 1"]
    if field and value in (choices := get_args(field.annotation)):
        return [other for other in choices if other != value]
    return watcher(engine).steps(value)


def _readings(engine: Engine[Any]) -> Iterator[tuple[str, Any, str]]:
    """Path, other value and source, for each doubt."""
    for name, whole in engine.rules.written().items():
        source = engine.rules_model.source(name)
        if source in ("disputed", "ruling", "assumed", "designer"):
            for path, value in leaves(whole, name):
                yield from ((path, other, source) for other in alternatives(engine, path, value))


def design(request: Request) -> Design[Doubts]:
    """A variant for each other reading that the rules allow."""
    match = request.check()
    engine, remarks = match.engine, passing_remarks(match)
    request.rules = engine.rules.written()
    variants: dict[str, Any] = {BASE: {}}
    sources, skipped = {}, {}
    for path, value, source in _readings(engine):
        label = f"{path}={value!r}"
        try:
            request.changed({path: value}).check()
        except InputError as error:
            skipped[label] = str(error)
        else:
            variants[label], sources[label] = {path: value}, source
    notes = {"sources": sources, "skipped": skipped, "metrics": list(request.metrics)}
    matches = request.variants(variants)
    return Design(Doubts, matches, request.games, notes, request.metrics, remarks=remarks)


def doubts(
    game: str,
    players: int = 2,
    games: int = 300,
    bots: Player | Sequence[Player] = "greedy",
    seed: int | None = None,
    workers: Any = 1,
    *,
    out: FilePath | None = None,
    setup: Mapping[str, Any] | None = None,
    metrics: Metrics | None = None,
    progress: bool | None = None,
    **rules: Any,
) -> Doubts:
    """Flip each disputed switch, move each assumed value a step up and down, and rank them.

    Parameters
    ----------
    games
        Deals for each reading.
    game, players, bots, seed, workers, out, setup, metrics, progress, **rules
        As in `simulate`, for all readings.

    Examples
    --------
    >>> print(timesim.doubts("trekking", players=3, seed=1).verdict)
    """
    request = Request(game, players, games, bots, seed_for(out, seed), rules, setup, metrics)
    return design(request).run(workers, progress, out)
