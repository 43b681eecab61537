"""Playing a study into its folder, from wherever it was stopped.

Every file is written whole and depends on the study alone, so a run may be killed at any moment,
and two runs of one study may share a folder.
"""

import shutil
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from timesim import bots
from timesim.errors import InputError
from timesim.formats.files import FilePath, write_atomically
from timesim.lab.run import scheduling
from timesim.lab.run.jobs import Job
from timesim.lab.run.parts import Part
from timesim.lab.run.pools import WorkersLost
from timesim.lab.run.workers import Workers
from timesim.lab.store import folders, parquet
from timesim.lab.store.claiming import claim
from timesim.lab.store.manifest import MANIFEST, PARTS, Manifest
from timesim.lab.studies.base import Study
from timesim.lab.studies.designs import Design
from timesim.version import __version__

#: So many games of each variant show whether the bots of an earlier version played alike.
CHECKED_GAMES = 32
WEIGHTS = "weights"  # the folder for those of learned bots


def run(
    out: FilePath,
    kind: str,
    title: str,
    design: Design[Study],
    workers: Any = 1,
    progress: bool | None = None,
) -> Study:
    """Play the games that the folder lacks, and write its tables and its report."""
    pool, folder = Workers(workers), folders.as_folder(out)
    fill(folder, kind, title, design, pool, progress)
    study = folders.open_study(folder)
    if (found := study.provenance["games"]) < design.games:
        raise InputError(f"{folder}: only {found:,} games could be read back. Run it again.")
    folders.publish(folder, study)
    return study


def fill(
    folder: Path, kind: str, title: str, design: Design[Study], pool: Workers, progress: bool | None
) -> Manifest:
    """Claim the folder, and store the games that it lacks. The manifest's `parts` reads them."""
    wanted = Manifest.of(kind, title, design)
    manifest = claim(folder, wanted)
    parts = manifest.parts(folder)
    done = [sum(map(len, own)) for own in parts]
    earlier = manifest.version != __version__ or manifest.predates_rules
    jobs = (_as_stored(design, manifest) if earlier else design).jobs
    try:
        manifest = _prepare_bots(folder, manifest, jobs, pool, progress)
        if min(done) == design.games:
            return manifest
        if earlier and not (any(done) and _played_alike(jobs, parts, pool)):
            manifest, done = _start_again(folder, manifest, any(done)), [0] * len(done)
        owner = manifest.fingerprint()
        with (
            scheduling.bar(design.games * len(done), progress, sum(done)) as advance,
            closing(scheduling.stream(jobs, design.games, pool, done)) as played,
        ):
            for variant, part in played:
                parquet.write_part(folder / PARTS, owner, variant, done[variant], part)
                done[variant] += len(part)
                advance(len(part))
    except WorkersLost as error:
        raise WorkersLost(
            f"{error} {sum(done):,} of {design.games * len(done):,} games are kept in {folder}: "
            "run the same command again to resume."
        ) from None
    return manifest


def _prepare_bots(
    folder: Path, manifest: Manifest, jobs: list[Job], pool: Workers, progress: bool | None
) -> Manifest:
    """The folder keeps the weights of bots that learn, and what a reader should know of them."""
    scheduling.prepare(jobs, pool, progress, folder / WEIGHTS)
    if said := [line for job in jobs for line in bots.remarks(job.match.bots, job.match.engine)]:
        manifest = manifest.model_copy(
            update={"caveats": [*dict.fromkeys(manifest.caveats + said)]}
        )
        write_atomically(folder / MANIFEST, manifest.content())
    return manifest


def _as_stored(design: Design[Study], manifest: Manifest) -> Design[Study]:
    """With the folder's variants, which hold the defaults of their day."""
    first = next(iter(design.matches.values()))
    matches = {
        entry.label: replace(
            design.matches.get(entry.label, first), engine=manifest.variant(entry).engine()
        )
        for entry in manifest.variants
    }
    return replace(design, matches=matches)


def _played_alike(jobs: list[Job], parts: list[list[Part]], pool: Workers) -> bool:
    """Whether the first stored games come out the same today, move for move."""
    stored = [(job.match, own[0]) for job, own in zip(jobs, parts, strict=True) if own]
    calls = (
        partial(Job(match, keeps_moves=True).play, range(min(len(part), CHECKED_GAMES)))
        for match, part in stored
    )
    with closing(pool.map(calls)) as played:
        return all(_same(now, then) for now, (_, then) in zip(played, stored, strict=True))


def _same(now: Part, then: Part) -> bool:
    moves = then.moves_of(range(len(now)))
    return (
        np.array_equal(now.scores, then.scores[: len(now)])
        and np.array_equal(now.decisions, then.decisions[: len(now)])
        and (moves is None or np.array_equal(np.asarray(now.moves), moves))
    )


def _start_again(folder: Path, manifest: Manifest, has_games: bool) -> Manifest:
    """The games of different bots must not mix. The earlier ones become a study of their own."""
    if has_games:
        aside = next(path for n in count(1) if not (path := folder / f"earlier-{n}").exists())
        try:
            aside.mkdir()
            shutil.copy(folder / MANIFEST, aside)
            (folder / PARTS).rename(aside / PARTS)
            (folder / PARTS).mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"{aside}: cannot be written: {error.strerror or error}.") from None
        print(
            f"{folder} was begun by an earlier Timesim, whose bots played differently. "
            f"All games are played again, and the earlier ones are kept in {aside}.",
            file=sys.stderr,
        )
    manifest = manifest.model_copy(update={"version": __version__})
    write_atomically(folder / MANIFEST, manifest.content())
    return manifest
