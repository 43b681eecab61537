"""Rule variants on the same deals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from timesim.bots import Player
from timesim.errors import choose
from timesim.formats.files import FilePath
from timesim.lab import sections
from timesim.lab.outline import Line, Row, Section, Statement, Table, spaced
from timesim.lab.run.own_metrics import Metrics
from timesim.lab.run.request import Request, labelled
from timesim.lab.stats import fairness
from timesim.lab.stats.contrasts import Change, Contrast
from timesim.lab.studies import changes, match_verdict
from timesim.lab.studies.base import Parts
from timesim.lab.studies.designs import Design, passing_remarks, seed_for
from timesim.lab.studies.variants import Variants
from timesim.lab.vocabulary import SEATS, quoted
from timesim.language import say
from timesim.language.phrases import Listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LISTED = 2  # metrics in one line of the verdict
_MOST_SHOWN = 3  # metrics in the main figure
_MOST_TOLD = 4  # variants with a line of their own in the verdict
_MOST_TABLES = 12  # variants with a table of their own in the report


class Comparison(Variants):
    """The outcome of `compare`.

    Examples
    --------
    >>> study.focus = "margin"
    >>> study.differences.query("clear")
    """

    kind = "compare"
    _focus: str | None = None

    @classmethod
    def read(cls, design: Design[Any], parts: Parts) -> Self | None:
        if (study := super().read(design, parts)) is not None and design.focus:
            study.focus = design.focus
        return study

    @property
    def table(self) -> pd.DataFrame:
        """By variant and metric: estimates, and paired differences from the first variant."""
        return self.contrast.table.copy()

    @property
    def differences(self) -> pd.DataFrame:
        """Which differences are `clear` of noise once corrected, and the `games_needed`."""
        return self.contrast.tests.copy()

    @property
    def focus(self) -> str | None:
        """What the verdict and the figure lead with: a metric, or "seats".

        With None, that is what changes most.
        """
        return self._focus

    @focus.setter
    def focus(self, metric: str | None) -> None:
        known = [SEATS, *self.metrics]
        self._focus = None if metric is None else choose("focus", metric, known)

    @cached_property
    def contrast(self) -> Contrast:
        columns = {label: results.columns() for label, results in self._results.items()}
        distinct = {label: results.distinct for label, results in self._results.items()}
        return Contrast(columns, self.words.sources(), self._is_tested, distinct)

    def _is_tested(self, metric: str) -> bool:
        return True

    @property
    def metrics(self) -> list[str]:
        """Those that every variant has."""
        first, *others = self.contrast.columns.values()
        return [metric for metric in first if all(metric in own for own in others)]

    @property
    def _subject(self) -> str | None:
        """The focus. Tables of different sizes differ in all else as a matter of course."""
        return self._focus or (SEATS if self._sizes_differ or len(self._results) == 1 else None)

    @property
    def _sizes_differ(self) -> bool:
        return len({match.engine.players for match in self.matches}) > 1

    def names(self) -> dict[str, str]:
        """What readers call each variant, by its label."""
        names = {label: " ".join(label.split()) for label in self._results}
        distinct = len(set(names.values())) == len(names)
        return names if distinct else {k: f"{names[k]} #{n}" for n, k in enumerate(names, 1)}

    def shown(self) -> list[str]:
        """The metrics of the main figure. With none, it shows the seats."""
        if subject := self._subject:
            return [subject] * (subject != SEATS)
        clear = (c.metric for c in self._leading() if c.clear and c.metric in self.metrics)
        return list(dict.fromkeys(clear))[:_MOST_SHOWN]

    def _leading(self) -> list[Change]:
        """The changes in the order in which the verdict tells them."""
        return self.contrast.changes

    def tables(self) -> dict[str, pd.DataFrame]:
        each = {label: results.tables() for label, results in self._results.items()}
        kinds = [kind for kind in next(iter(each.values())) if kind != "table"]
        stacked = {
            kind: pd.concat({label: own[kind] for label, own in each.items()}, names=["variant"])
            for kind in kinds
        }
        return {"table": self.table, "differences": self.differences, **stacked}

    def draw(self, kind: str | None) -> "Figure":
        from timesim.ui.studies import variant_figures

        return variant_figures.comparison(self, kind)

    def lines(self) -> list[Line]:
        focus, columns = self._focus or "", self.contrast.columns.values()
        if all(focus in own and np.isnan(own[focus]).all() for own in columns):
            metric = self.words.metric(focus).name
            return [Statement(say("No game gave a value for {metric}.", metric=metric))]
        return super().lines()

    def question(self) -> str:
        (_, *others), game = self.names().values(), self.engine.title
        if not others:
            return self.first.question()
        if self._subject == SEATS and self._sizes_differ:
            return say("Is a seat favoured in {game}?", game=game)
        if self._subject == SEATS:
            return say("Which variant of {game} is fairest?", game=game)
        if self._subject:
            metric = self.words.metric(self._subject).name
            return say("What do these variants of {game} do to {metric}?", game=game, metric=metric)
        if len(others) > 2 or len("".join(others)) > 60:
            return say("What changes between these variants of {game}?", game=game)
        variants = Listing(map(quoted, others), either=True)
        return say("What changes in {game} with {variants}?", game=game, variants=variants)

    def sentences(self) -> list[Line]:
        if not self.contrast.others:
            return self.first.sentences()
        if self._subject == SEATS:
            return self._on_seats()
        lead = self._lead()
        if lead is None and not self._subject:
            return [Statement(say("On average, nothing differs.")), *self._fairest()]
        return [self._headline(lead), *self._fairest(), *self._other_changes(lead)]

    def _lead(self) -> Change | None:
        contrast = self.contrast
        if not self._subject:
            return next(iter(contrast.changes), None)
        found = [contrast.change(variant, self._subject) for variant in contrast.others]
        largest = max(found, key=lambda change: (change.clear, change.size))
        return largest if largest.size else None

    def _headline(self, lead: Change | None) -> Statement:
        metric = self.words.metric(self._subject or "").name
        unmoved = say("No variant clearly changes {metric}.", metric=metric)
        if lead is None:
            return Statement(unmoved, say("These games show no gap at all."))
        said = {**changes.fields(self.words, lead), "variant": quoted(self.names()[lead.variant])}
        doubt = changes.doubt(lead, self.distinct)
        if not lead.clear:
            largest = say(
                "The largest gap is in {metric}: from {before} to {after} with {variant}.", **said
            )
            answer = unmoved if self._subject else say("Nothing changes clearly.")
            return Statement(answer, spaced(largest, doubt))
        if self._subject:
            answer = say("{variant} takes {metric} from {before} to {after}.", **said)
        else:
            answer = say(
                "The biggest change is in {metric}: from {before} to {after} with {variant}.",
                **said,
            )
        return Statement(answer, doubt)

    def _seats(self) -> dict[str, fairness.Seats]:
        """By each variant's name as it is read."""
        return {
            quoted(name): fairness.Seats(own.part.shares, len(self._results), own.distinct)
            for name, own in zip(self.names().values(), self._results.values(), strict=True)
        }

    def _fairest(self) -> list[Line]:
        return [fairness.fairest(self._seats()), *match_verdict.mixed_bots(self.matches)]

    def _on_seats(self) -> list[Line]:
        """The answer, and then the seats of each of a few variants, unless it has told them."""
        seats = self._seats()
        lead = (fairness.favoured if self._sizes_differ else fairness.fairest)(seats)
        lines: list[Line] = [lead]
        for name, own in seats.items() if len(seats) <= _MOST_TOLD + 1 else ():
            finding = own.statement()
            if str(finding) not in lead.detail:
                lines.append(say("With {variant}: {finding}", variant=name, finding=finding))
        return [*lines, *match_verdict.mixed_bots(self.matches)]

    def _other_changes(self, lead: Change | None) -> Iterator[str]:
        contrast, names = self.contrast, self.names()
        told = (lead.variant, lead.metric) if lead else None
        for label in contrast.others if len(contrast.others) <= _MOST_TOLD else ():
            own = [change for change in contrast.changes if change.variant == label]
            rest = [c for c in own if c.clear and (label, c.metric) != told][:MOST_LISTED]
            said = {"variant": quoted(names[label]), "changes": changes.listed(self.words, rest)}
            leads = lead is not None and lead.variant == label
            if rest and leads:
                yield say("{variant} also changes {changes}.", **said)
            elif rest:
                yield say("{variant} changes {changes}.", **said)
            elif not own:
                yield say("With {variant}, nothing differs on average.", variant=said["variant"])
            elif not leads:
                yield say("With {variant}, nothing changes clearly.", variant=said["variant"])

    def sections(self) -> list[Section]:
        if not self.contrast.others:
            return [self._tested(), replace(self._every_figure(), folded=False)]
        seats = [Section(say("The seats"), figures=[SEATS])] * bool(self.shown())
        return [*seats, *self._change_sections(), self._tested(), self._every_figure()]

    def _change_sections(self) -> Iterator[Section]:
        """For each variant, the clear changes only, and the variants with the largest first."""
        names, clear = self.names(), dict[str, list[Change]]()
        for change in self.contrast.changes:
            if change.clear:
                clear.setdefault(change.variant, []).append(change)
        first = names[self.contrast.first]
        for label, own in list(clear.items())[:_MOST_TABLES]:
            heading = say("What clearly changes with {variant}", variant=quoted(names[label]))
            yield Section(heading, table=changes.table(self.words, own, first, names[label]))

    def _tested(self) -> Section:
        names, (first, *others) = self.names(), self.matches
        variants = dict(zip(self.contrast.others, others, strict=True))
        rows = [
            Row(row.name, [names[label], *row.cells], row.meaning, row.code)
            for label, row in sections.differences(first, variants)
        ]
        columns = [say("Rule"), say("Variant"), say("From"), say("To")]
        line = say(
            "Every variant was played on the same deals, and is measured against {first}.",
            first=quoted(names[self.contrast.first]),
        )
        table = Table(columns, sections.once(list({repr(r): r for r in rows}.values())))
        return Section(say("What was tried"), [line], table=table if rows else None)

    def _every_figure(self) -> Section:
        names, table = self.names(), self.contrast.table
        shown = list(names)[:_MOST_TABLES]
        summaries = {names[label]: pd.DataFrame(table.xs(label)) for label in shown}
        more = say("These are the first {count} variants.", count=len(shown))
        return Section(
            say("Every figure"),
            [more] * (len(shown) < len(names)),
            table=sections.metric_table(self.words, summaries),
            folded=True,
        )


def design(request: Request, variants: object) -> Design[Comparison]:
    """A comparison of a user's variants, checked and ready to play."""
    changes = labelled("variants", variants, '{"printed": {}, "other": {…}}')
    matches = request.variants(changes)
    remarks = passing_remarks(request.check())
    return Design(Comparison, matches, request.games, metrics=request.metrics, remarks=remarks)


def compare(
    game: str,
    variants: Mapping[str, Mapping[str, Any]],
    players: int = 2,
    games: int = 1000,
    bots: Player | Sequence[Player] = "greedy",
    seed: int | None = None,
    workers: Any = 1,
    *,
    out: FilePath | None = None,
    setup: Mapping[str, Any] | None = None,
    metrics: Metrics | None = None,
    progress: bool | None = None,
    **rules: Any,
) -> Comparison:
    """Play each variant on the same deals, and measure it against the first.

    Parameters
    ----------
    variants
        By label, a dict of rule parameters or paths into them. It may also set `players`,
        `bots` and `setup`.
    games
        Deals for each variant.
    game, players, bots, seed, workers, out, setup, metrics, progress, **rules
        As in `simulate`, for all variants.

    Examples
    --------
    >>> variants = {"printed": {}, "free travel": {"travel_cost": 0}}
    >>> study = timesim.compare("khronos", variants, players=3, games=500, seed=1)
    >>> study.table.loc["free travel"]
    """
    request = Request(game, players, games, bots, seed_for(out, seed), rules, setup, metrics)
    return design(request, variants).run(workers, progress, out)
