"""Every kind of study by its name, and opening the one that a folder holds."""

from dataclasses import dataclass, field
from typing import Any

from timesim.bots.base import Bot, Random
from timesim.engine.batch import Batch, Ints
from timesim.engine.contract import Engine, Json
from timesim.errors import InputError, choose, located
from timesim.formats.files import FilePath
from timesim.lab.checks import format_1
from timesim.lab.run.match import Match
from timesim.lab.run.request import within_limits
from timesim.lab.store.folder import Folder
from timesim.lab.store.manifest import MANIFEST, Entry, Manifest
from timesim.lab.studies.audit import Audit
from timesim.lab.studies.audit_change import AuditedChange
from timesim.lab.studies.base import Study
from timesim.lab.studies.card_values import CardValues
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.designs import Design
from timesim.lab.studies.doubts import Doubts
from timesim.lab.studies.fix import Fix
from timesim.lab.studies.playtests import Playtests
from timesim.lab.studies.results import Results
from timesim.lab.studies.sweeps import Sweep
from timesim.lab.studies.tournaments import Tournament
from timesim.lab.studies.tuning import Tuning
from timesim.lab.studies.win_chances import Chances
from timesim.language import say
from timesim.language.phrases import Listing

_ALL: tuple[type[Study], ...] = (
    Results,
    Comparison,
    Sweep,
    Doubts,
    Tuning,
    Tournament,
    Chances,
    Playtests,
    Audit,
    AuditedChange,
    CardValues,
    Fix,
)
STUDIES = {study.kind: study for study in _ALL}


def open_study(folder: FilePath) -> Study:
    """The study in a folder, with the games that it has so far. Nothing is written.

    Parameters
    ----------
    folder
        The `out` of any study. It may still be running, or have been stopped.

    Examples
    --------
    >>> study = timesim.open_study("travel")  # doctest: +SKIP
    >>> study.results["printed"].replay(0)  # doctest: +SKIP
    """
    stored = Folder(folder)
    manifest, (parts, damaged) = stored.load(), stored.parts()
    with located(f"{stored.path / MANIFEST}: "):
        within_limits("variants", len(manifest.variants), manifest.games)
        matches = {entry.label: _match(manifest, entry) for entry in manifest.variants}
        if manifest.format == 1 and manifest.study == Audit.kind:
            manifest, parts = format_1.migrated(stored, list(matches.values()))
        kind = STUDIES[choose("study", manifest.study, STUDIES)]
        remarks = [*manifest.caveats, *_remarks(manifest, list(matches.values()), damaged)]
        told: Json = {"title": manifest.title, "focus": manifest.focus, "remarks": remarks}
        design = Design(
            kind, matches, manifest.games, manifest.notes, version=manifest.version, **told
        )
        study = design.study(parts)
    if study is None:
        raise InputError(f"{stored.path}: holds no finished games. Run its study again.")
    return study


def _remarks(manifest: Manifest, matches: list[Match], damaged: list[str]) -> list[str]:
    found, variant = [], matches[0].engine.variant
    if manifest.editions.get(variant.game.name, variant.edition) != variant.edition:
        found.append(say("The game has been edited since these games were played."))
    if damaged:
        text = say(
            "Some of its games are left out, as {files} cannot be read. "
            "Run the study again to replace them.",
            files=Listing(damaged[:3]),
        )
        found.append(text)
    return found


@dataclass(frozen=True, repr=False)
class _StoredBot(Bot):
    """A bot of a stored study. Its moves are stored too, so it is never asked."""

    described: Json = field(hash=False)

    def describe(self) -> Json:
        return dict(self.described)

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        raise InputError(f"The moves of {self.name} are missing from the study's folder.")


def _match(manifest: Manifest, entry: Entry) -> Match:
    bots = [Random() if bot == Random().describe() else _StoredBot(bot) for bot in entry.bots]
    return Match(manifest.variant(entry).engine(), tuple(bots), manifest.seed)
