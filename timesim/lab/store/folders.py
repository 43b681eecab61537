"""A study's folder: opening it, and writing the tables and the report at the end."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from timesim.bots.base import Bot, Random
from timesim.engine.batch import Batch, Ints
from timesim.engine.contract import Engine, Json
from timesim.errors import InputError, located, shown
from timesim.formats.delimited import csv_line
from timesim.formats.files import FilePath, remove_stale_drafts, write_atomically
from timesim.lab.run import scheduling
from timesim.lab.run.match import Match
from timesim.lab.run.request import within_limits
from timesim.lab.store.manifest import MANIFEST, PARTS, Entry, Manifest
from timesim.lab.studies import base
from timesim.lab.studies.base import Study
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.designs import Design, only
from timesim.lab.studies.doubts import Doubts
from timesim.lab.studies.sweeps import Sweep
from timesim.lab.studies.tournaments import Tournament
from timesim.lab.studies.tuning import Tuning

REPORT = "report.html"
MAX_CSV_ROWS = 200_000
READERS: dict[str, Callable[..., Study]] = {
    "simulate": only,
    "compare": Comparison,
    "sweep": Sweep,
    "tournament": Tournament,
    "doubts": Doubts,
    "tune": Tuning,
}


@dataclass(frozen=True, repr=False)
class _StoredBot(Bot):
    """A bot of a stored study. Its moves are stored too, so it is never asked."""

    described: Json = field(hash=False)

    def describe(self) -> Json:
        return dict(self.described)

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        raise InputError(f"The moves of {self.name} are missing from the study's folder.")


def as_folder(folder: object) -> Path:
    if not isinstance(folder, str | os.PathLike) or "\0" in str(folder):
        raise InputError(f"{shown(folder)} is not a folder's name.")
    return Path(os.path.expanduser(folder))


def open_study(folder: FilePath) -> Study:
    """The study in a folder, with the games that it has so far. Nothing is written.

    Parameters
    ----------
    folder
        Where `experiment` keeps a study. It may still be running, or have been stopped.

    Examples
    --------
    >>> study = timesim.open_study("travel")  # doctest: +SKIP
    >>> study.results["printed"].replay(0)  # doctest: +SKIP
    """
    path = as_folder(folder)
    manifest = Manifest.load(path)
    with located(f"{path / MANIFEST}: "):
        kind = base.choose("study", manifest.study, [*READERS, "audit"])
        within_limits("variants", len(manifest.variants), manifest.games)
        matches = {entry.label: _match(manifest, entry) for entry in manifest.variants}
    if kind == "audit":  # which keeps other parts than games, and itself writes through this module
        audit: Study = import_module("timesim.lab.audit.audit").read(path, manifest, matches)
        audit._version = manifest.version
        return audit
    parts = scheduling.in_step(manifest.parts(path))
    if not parts[0]:
        raise InputError(f"{path}: holds no finished games. Run its experiment again.")
    design = Design(
        READERS[kind], matches, manifest.games, manifest.notes, remarks=manifest.caveats
    )
    study = design.study(parts)
    study.title, study._version = manifest.title, manifest.version
    if manifest.focus and isinstance(study, Comparison):
        with located(f"{path / MANIFEST}: "):
            study.focus = manifest.focus
    for results in getattr(study, "results", {}).values():
        results._version = manifest.version
    return study


def _match(manifest: Manifest, entry: Entry) -> Match:
    bots = [Random() if bot == Random().describe() else _StoredBot(bot) for bot in entry.bots]
    return Match(manifest.variant(entry).engine(), tuple(bots), manifest.seed)


def publish(folder: Path, study: Study) -> None:
    """Write the tables, and last the report."""
    for name, table in study._tables().items():
        flat, buffer = table.reset_index(), io.BytesIO()
        flat.to_parquet(buffer, index=False)
        write_atomically(folder / f"{name}.parquet", buffer.getvalue())
        if len(flat) <= MAX_CSV_ROWS:
            write_atomically(folder / f"{name}.csv", as_csv(flat))
    study.save_report(folder / REPORT)
    for place in (folder, folder / PARTS):
        remove_stale_drafts(place)


def as_csv(table: pd.DataFrame) -> bytes:
    """For a spreadsheet, where each text must stay one cell and never become a formula."""
    cells = table.astype(object).where(table.notna(), None)
    rows = cells.itertuples(index=False, name=None)
    text = csv_line(table.columns) + "".join(map(csv_line, rows))
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # the mark is for Excel
