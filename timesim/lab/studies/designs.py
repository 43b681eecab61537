"""A study before it is played: labelled matches on the same deals, and how to read them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from timesim.engine.contract import Json
from timesim.lab.run import scheduling
from timesim.lab.run.jobs import Job, Metrics, is_random
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part, joined
from timesim.lab.run.workers import Workers
from timesim.lab.studies import base
from timesim.lab.studies.results import Results

S = TypeVar("S", bound=base.Study, covariant=True)


@dataclass(frozen=True)
class Design(Generic[S]):
    """The matches to play, and `read`, which makes the study of their results."""

    read: Callable[[dict[str, Results], Json], S]
    matches: dict[str, Match]
    games: int  # of each match
    notes: Json = field(default_factory=dict)  # plain data that `read` needs beside the games
    metrics: Metrics = field(default_factory=dict)
    measured: bool = True
    focus: str = ""  # what a stored comparison leads with, if not what changes most
    remarks: Sequence[str] = ()  # on the user's files, which the matches' rules no longer tell

    @property
    def jobs(self) -> list[Job]:
        """One for each match."""
        matches = self.matches.values()
        return [Job(m, not is_random(m), self.measured, self.metrics) for m in matches]

    def run(self, workers: object, progress: bool | None) -> S:
        """Play all games, and read them."""
        return self.study(scheduling.play(self.jobs, self.games, Workers(workers), progress))

    def study(self, parts: Sequence[Sequence[Part]]) -> S:
        """The study of the games so far, from each match's parts."""
        played = zip(self.matches.items(), parts, strict=True)
        results = {label: Results(match, joined(own)) for (label, match), own in played}
        study = self.read(results, self.notes)
        study._remarks = self.remarks
        return study

    def remarks_to_store(self) -> list[str]:
        """All that would be lost when the matches are written out and read back."""
        own = (line for match in self.matches.values() for line in passing_remarks(match))
        return list(dict.fromkeys([*self.remarks, *own]))


def passing_remarks(match: Match) -> list[str]:
    """What was filled in or left out of a user's table. Once it is written out, it looks whole."""
    rules = match.engine.rules
    if not (remarks := rules.remarks()):
        return []
    lasting = type(rules).read(rules.written()).remarks()
    return [line for line in remarks if line not in lasting]


def only(results: dict[str, Results], _notes: Json) -> Results:
    """Reads a design of one match."""
    return next(iter(results.values()))


class Variants(base.Study):
    """A study of several matches."""

    def __init__(self, results: dict[str, Results], notes: Json) -> None:
        self._results, self._notes = results, notes
        self._first = next(iter(results.values()))
        self._games = len(self._first.scores)

    @property
    def results(self) -> dict[str, Results]:
        """Each variant's games, by its label."""
        return dict(self._results)

    def _matches(self) -> list[Match]:
        return [results._match for results in self._results.values()]

    @property
    def provenance(self) -> Json:
        """That of the first variant, and under `variants` what each does differently."""
        records = {
            label: base.provenance(results._match, self._games, self._version)
            for label, results in self._results.items()
        }
        first = next(iter(records.values()))
        return {**first, "variants": {label: _unlike(r, first) for label, r in records.items()}}


def _unlike(record: Json, first: Json) -> Json:
    return {
        **{key: record[key] for key in ("players", "bots", "setup") if record[key] != first[key]},
        **base.changes(record["rules"], first["rules"]),
    }
