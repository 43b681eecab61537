"""A study's folder: what was asked, the games so far, and the tables and report at the end."""

import hashlib
import io
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from timesim import catalog
from timesim.bots.base import Bot, Random
from timesim.engine.batch import Batch, Ints
from timesim.engine.chance import MAX_SEED
from timesim.engine.contract import Engine, Json
from timesim.engine.parameters import Model, between
from timesim.errors import InputError, located, shown
from timesim.formats.files import MAX_FILE_BYTES, FilePath, read_text, write_atomically
from timesim.lab.run import scheduling
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part
from timesim.lab.run.request import MAX_STUDY_GAMES, MAX_VARIANTS, within_limits
from timesim.lab.store import parquet
from timesim.lab.studies import base
from timesim.lab.studies.base import Study
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.designs import Design, only
from timesim.lab.studies.doubts import Doubts
from timesim.lab.studies.sweeps import Sweep
from timesim.lab.studies.tournaments import Tournament
from timesim.language.english import folded, joined
from timesim.version import __version__

FORMAT = 1
MANIFEST, PARTS, REPORT = "study.json", "parts", "report.html"
MAX_CSV_ROWS = 200_000
READERS: dict[str, Callable[..., Study]] = {
    "simulate": only,
    "compare": Comparison,
    "sweep": Sweep,
    "tournament": Tournament,
    "doubts": Doubts,
}


class Variant(Model):
    label: str
    players: int
    bots: list[Json]
    setup: Json
    rules: Json  # where they differ from the manifest's


class Manifest(Model):
    """All that a study's games depend on, written out: later defaults cannot change them."""

    format: Annotated[int, between(1, FORMAT)]
    version: str
    title: str
    study: str
    game: str
    games: Annotated[int, between(1, MAX_STUDY_GAMES)]
    seed: Annotated[int, between(0, MAX_SEED)]
    rules: Json
    variants: Annotated[list[Variant], Field(min_length=1, max_length=MAX_VARIANTS)]
    notes: Json

    @classmethod
    def of(cls, kind: str, title: str, design: Design[Study]) -> "Manifest":
        first = next(iter(design.matches.values()))
        rules = first.engine.rules.written()
        variants = [
            Variant(
                label=label,
                players=match.engine.players,
                bots=[bot.describe() for bot in match.bots],
                setup=match.engine.setup.written(),
                rules=base.changes(match.engine.rules.written(), rules),
            )
            for label, match in design.matches.items()
        ]
        return cls(
            format=FORMAT,
            version=__version__,
            title=title,
            study=kind,
            game=first.engine.name,
            games=design.games,
            seed=first.seed,
            rules=rules,
            variants=variants,
            notes=design.notes,
        )

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        with located(f"{folder / MANIFEST}: "):
            text = read_text(folder / MANIFEST)
            try:
                content = json.loads(text)
            except (ValueError, RecursionError):
                raise InputError("is damaged: it is not valid JSON.") from None
            version = content.get("format") if isinstance(content, dict) else None
            if isinstance(version, int) and version > FORMAT:
                raise InputError(
                    f"format: is {version}, but this Timesim reads up to {FORMAT}. Upgrade Timesim."
                )
            return cls.read(content)

    def essence(self) -> Json:
        return self.model_dump(mode="json", exclude={"title", "version"})

    def fingerprint(self) -> str:
        text = json.dumps([self.version, self.essence()], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def parts(self, folder: Path) -> list[list[Part]]:
        players = [variant.players for variant in self.variants]
        return parquet.take(folder / PARTS, self.fingerprint(), players, self.games)


@dataclass(frozen=True, repr=False)
class _Absent(Bot):
    """A bot of a stored study. Its moves are stored too, so it is never asked."""

    described: Json

    def describe(self) -> Json:
        return dict(self.described)

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        raise InputError(f"The moves of {self.name} are missing from the study's folder.")


def as_folder(folder: object) -> Path:
    if not isinstance(folder, str | os.PathLike) or "\0" in str(folder):
        raise InputError(f"{shown(folder)} is not a folder's name.")
    return Path(os.path.expanduser(folder))


def claim(folder: Path, wanted: Manifest) -> Manifest:
    """Make the folder this study's, or refuse it untouched. Returns the manifest that holds."""
    try:
        if (folder / MANIFEST).exists():
            wanted = _agreed(folder, Manifest.load(folder), wanted)
        elif folder.exists() and any(not each.name.startswith(".") for each in folder.iterdir()):
            raise InputError(f"{folder}: has other files in it. Choose a new or empty folder.")
        content = wanted.model_dump_json(indent=1).encode() + b"\n"
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"The variants' rules take more than {MAX_FILE_BYTES // 2**20} MB.")
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / MANIFEST, content)
        (folder / PARTS).mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot hold a study: {error.strerror or error}.") from None
    return wanted


def _agreed(folder: Path, found: Manifest, wanted: Manifest) -> Manifest:
    theirs, ours = found.essence(), wanted.essence()
    if unlike := [key for key in ours if ours[key] != theirs[key]]:
        named = joined(key for key in unlike if key != "notes" or len(unlike) == 1)
        raise InputError(
            f"{folder}: holds a different experiment, with other {named}. Choose another folder."
        )
    if found.version != wanted.version and any(
        sum(map(len, own)) < found.games for own in found.parts(folder)
    ):
        raise InputError(
            f"{folder}: was begun by Timesim {found.version}, whose bots may play differently. "
            "Finish it with that version, or choose another folder."
        )
    return found.model_copy(update={"title": wanted.title})


def open_study(folder: FilePath) -> Study:
    """The study in a folder, with the games that it has so far. Nothing is played or written."""
    path = as_folder(folder)
    manifest = Manifest.load(path)
    with located(f"{path / MANIFEST}: "):
        read = READERS[base.choose("study", manifest.study, READERS)]
        within_limits("variants", len(manifest.variants), manifest.games)
        matches = {variant.label: _match(manifest, variant) for variant in manifest.variants}
    parts = scheduling.in_step(manifest.parts(path))
    if not parts[0]:
        raise InputError(f"{path}: holds no finished games. Run its experiment again.")
    study = Design(read, matches, manifest.games, manifest.notes).study(parts)
    study.title, study._version = manifest.title, manifest.version
    for results in getattr(study, "results", {}).values():
        results._version = manifest.version
    return study


def _match(manifest: Manifest, variant: Variant) -> Match:
    rules = {k: v for k, v in (manifest.rules | variant.rules).items() if v is not None}
    if any(folded(name).endswith("_file") for name in rules):
        raise InputError("rules: a stored study holds its tables, and cannot name a file.")
    engine = catalog.configure(manifest.game, variant.players, rules, variant.setup)
    bots = [Random() if bot == Random().describe() else _Absent(bot) for bot in variant.bots]
    return Match(engine, tuple(bots), manifest.seed)


def publish(folder: Path, study: Study) -> None:
    """Write the tables, and last the report."""
    for name, table in study._tables().items():
        flat, buffer = table.reset_index(), io.BytesIO()
        flat.to_parquet(buffer, index=False)
        write_atomically(folder / f"{name}.parquet", buffer.getvalue())
        if len(flat) <= MAX_CSV_ROWS:
            write_atomically(folder / f"{name}.csv", as_csv(flat))
    study.save_report(folder / REPORT)
    for draft in [*folder.glob(".timesim-*.tmp"), *folder.glob(f"{PARTS}/.timesim-*.tmp")]:
        draft.unlink(missing_ok=True)  # left by a run that was killed


def as_csv(table: pd.DataFrame) -> bytes:
    safe = table.rename(columns=_no_formula)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map(_no_formula)
    text = safe.to_csv(index=False, lineterminator="\n")
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # the mark is for Excel


def _no_formula(cell: Any) -> Any:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
