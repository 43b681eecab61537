"""What the studies of several matches have in common."""

from typing import Any, Self

from timesim.engine.contract import Json
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part
from timesim.lab.run.runner import in_step
from timesim.lab.studies.base import Parts, Study, changed_rules
from timesim.lab.studies.designs import Design
from timesim.lab.studies.results import Results


class Variants(Study):
    """A study of several matches, each on the same deals."""

    def __init__(self, results: dict[str, Results], notes: Json) -> None:
        self._results, self.notes = results, notes
        self.first = next(iter(results.values()))
        self.games = len(self.first.scores)

    @classmethod
    def read(cls, design: Design[Any], parts: Parts) -> Self | None:
        if not (played := in_step(parts, list(design.jobs))):
            return None
        results = dict(
            zip(design.matches, map(Results, design.matches.values(), played), strict=True)
        )
        for each in results.values():
            each.version = design.version
        return cls(results, design.notes)

    @property
    def results(self) -> dict[str, Results]:
        """Each variant's games, by its label."""
        return dict(self._results)

    @property
    def played(self) -> list[tuple[Match, Part]]:
        return [(results.match, results.part) for results in self._results.values()]

    @property
    def distinct(self) -> int:
        """How many deals differ in some variant, at least."""
        return max(results.distinct for results in self._results.values())

    @property
    def provenance(self) -> Json:
        """That of the first variant, and under `variants` what each does differently."""
        records = {label: self.record(r.match, self.games) for label, r in self._results.items()}
        first = next(iter(records.values()))
        return {**first, "variants": {label: _unlike(r, first) for label, r in records.items()}}


def _unlike(record: Json, first: Json) -> Json:
    return {
        **{key: record[key] for key in ("players", "bots", "setup") if record[key] != first[key]},
        **changed_rules(record["rules"], first["rules"]),
    }
