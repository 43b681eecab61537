"""A study before it is played, and playing it: in memory or into a folder."""

import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from timesim.engine.batch import Batch
from timesim.engine.contract import Json
from timesim.engine.identity import code_digest
from timesim.errors import InputError
from timesim.formats.files import FilePath
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.own_metrics import Metrics
from timesim.lab.run.parts import Part
from timesim.lab.run.pools import WorkersLost
from timesim.lab.run.runner import Progress, Runner, shows_bar
from timesim.lab.run.workers import Workers
from timesim.lab.store.manifest import FORMAT, FOUND, Entry, Manifest
from timesim.lab.studies.base import Parts, Study, changed_rules
from timesim.learn import cache
from timesim.version import __version__

if TYPE_CHECKING:
    from timesim.lab.store.folder import Folder

S = TypeVar("S", bound=Study, covariant=True)
#: So many games of each variant show whether an earlier version played alike.
CHECKED_GAMES = 32


@dataclass(frozen=True)
class Design(Generic[S]):
    """A kind of study, with its labelled matches on the same deals."""

    kind: type[S]
    matches: dict[str, Match]
    games: int  # of each match
    notes: Json = field(default_factory=dict)  # plain data that the study needs beside the games
    metrics: Metrics = field(default_factory=dict)
    measured: bool = True
    title: str = ""
    focus: str = ""  # what a stored comparison leads with, if not what changes most
    remarks: Sequence[str] = ()  # on the user's files, which the matches' rules no longer tell
    version: str = __version__
    position: Batch | None = None  # one game, for a study that plays on from there
    #: For a study that has to play before it knows its matches: gives the design with them.
    search: "Callable[[Design[Any], Runner], Design[S]] | None" = None

    @property
    def match(self) -> Match:
        """The first, which stands for the study's game, rules and seed."""
        return next(iter(self.matches.values()))

    @property
    def jobs(self) -> dict[str, Job]:
        """One for each match, by its number."""
        kept: Json = {"measured": self.measured, "metrics": self.metrics}
        return {
            str(number): Job(match, self.games, keeps_moves=not match.is_random, **kept)
            for number, match in enumerate(self.matches.values())
        }

    def study(self, parts: Parts) -> S | None:
        """The study of the games so far, if there are any."""
        if (study := self.kind.read(self, parts)) is not None:
            study.title, study.remarks, study.version = self.title, self.remarks, self.version
        return study

    def run(self, workers: object, progress: Progress = None, out: FilePath | None = None) -> S:
        """Play all games, or with `out` those that the folder lacks."""
        for engine in {id(m.engine): m.engine for m in self.matches.values()}.values():
            engine.check()
        if out is not None:
            return _run_into(open_folder(out), self, Workers(workers), progress)
        design, runner = self, new_runner(Workers(workers), progress)
        try:
            design = self.search(self, runner) if self.search else self
            self.kind.play(design, runner)
        except KeyboardInterrupt:
            if (study := design.study(runner.parts)) is None:
                raise
            kept = study.provenance["games"]
            of = f" of {design.games:,}" * (design.games > kept)
            print(f"Interrupted. Keeping {kept:,}{of} games.", file=sys.stderr)
            return study
        study = design.study(runner.parts)
        assert study is not None
        return study

    def manifest(self) -> Manifest:
        """All that its games depend on, written out."""
        matches, first = self.matches.values(), self.match
        rules = first.engine.rules.written()
        entries = [
            Entry(
                label=label,
                players=match.engine.players,
                bots=[bot.describe() for bot in match.bots],
                setup=match.engine.setup.written(),
                rules=changed_rules(match.engine.rules.written(), rules),
                game=match.engine.name * (match.engine.name != first.engine.name),
            )
            for label, match in self.matches.items()
        ]
        editions = {m.engine.name: e for m in matches if (e := m.engine.variant.edition)}
        editions |= {f"the metric {name!r}": code_digest(f) for name, f in self.metrics.items()}
        own = (line for match in matches for line in passing_remarks(match))
        return Manifest(
            format=FORMAT,
            version=self.version,
            title=self.title,
            study=self.kind.kind,
            game=first.engine.name,
            games=self.games,
            seed=first.seed,
            rules=rules,
            variants=entries,
            notes=self.notes,
            focus=self.focus,
            caveats=list(dict.fromkeys([*self.remarks, *own])),
            editions=editions,
        )


def passing_remarks(match: Match) -> list[str]:
    """What was filled in or left out of a user's table. Once it is written out, it looks whole."""
    rules = match.engine.rules
    if not (remarks := rules.remarks()):
        return []
    lasting = type(rules).read(rules.written()).remarks()
    return [line for line in remarks if line not in lasting]


def new_runner(pool: Workers, progress: Progress, folder: "Folder | None" = None) -> Runner:
    """One that lets bots learn their rules first. A folder keeps their weights."""

    def prepare(match: Match) -> None:
        kept = folder.weights if folder else None
        cache.prepare(match.bots, match.engine, pool, shows_bar(progress), kept)

    return Runner(pool, progress, prepare)


def open_folder(out: object) -> "Folder":
    from timesim.lab.store.folder import Folder  # with pandas and pyarrow, which are slow to load

    return Folder(out)


def seed_for(out: FilePath | None, seed: Any) -> Any:
    """The user's seed. Without one, a folder keeps its own."""
    if seed is None and out is not None and (folder := open_folder(out)).is_begun:
        return folder.load().seed
    return seed


def _run_into(folder: "Folder", design: Design[S], pool: Workers, progress: Progress) -> S:
    runner = new_runner(pool, progress, folder)
    folder.claim(design.manifest())
    design, runner.parts = _as_stored(design, folder.manifest), folder.parts()[0]
    if not _goes_on(design, folder.manifest, runner):
        design, runner.parts = replace(design, version=__version__), {}
        folder.start_again(design.manifest(), "by an earlier Timesim, which played differently")
    runner.keep = folder.keep
    try:
        if design.search:
            design = design.search(design, runner)
            folder.update(design.manifest() if folder.manifest.format > 1 else folder.manifest)
        design.kind.play(design, runner)
    except WorkersLost as error:
        raise WorkersLost(
            f"{error} {sum(map(runner.done, runner.parts)):,} games are kept in {folder.path}: "
            "run the same command again to resume."
        ) from None
    stored = folder.parts()[0]
    if any(sum(map(len, stored.get(name, ()))) < runner.done(name) for name in runner.parts):
        raise InputError(f"{folder.path}: not all games could be read back. Run it again.")
    # The weights that a reader should be told of are gone when the folder is opened again.
    said = (line for m in design.matches.values() for line in cache.remarks(m.bots, m.engine))
    caveats = list(dict.fromkeys([*folder.manifest.caveats, *said]))
    notes = folder.manifest.notes | {key: v for key, v in design.notes.items() if key == FOUND}
    folder.update(folder.manifest.model_copy(update={"caveats": caveats, "notes": notes}))
    study = replace(design, remarks=caveats).study(stored)
    assert study is not None
    folder.publish(study.tables())
    study.save_report(folder.report)
    return study


def _as_stored(design: Design[S], manifest: Manifest) -> Design[S]:
    """With the folder's variants, which hold the defaults of their day and what a search found."""
    if not manifest.predates_rules and not (design.search and len(manifest.variants) > 1):
        return replace(design, version=manifest.version)
    matches = {
        entry.label: replace(
            design.matches.get(entry.label, design.match), engine=manifest.variant(entry).engine()
        )
        for entry in manifest.variants
    }
    return replace(design, matches=matches, notes=manifest.notes, version=manifest.version)


def _goes_on(design: Design[Any], manifest: Manifest, runner: Runner) -> bool:
    """Whether today's games may be added to those that a folder has."""
    jobs = design.jobs
    if manifest.format > 1 or not any(m.engine.variant.edition for m in design.matches.values()):
        is_finished = all(runner.done(name) == job.games for name, job in jobs.items())
        if is_finished or (manifest.version == __version__ and not manifest.predates_rules):
            return True
    # Its first games have to come out the same today, move for move.
    stored = [(job.match, runner.parts[name][0]) for name, job in jobs.items() if runner.done(name)]
    for match, _ in stored:
        runner.prepare(match)
    calls = (partial(m.play, range(min(len(part), CHECKED_GAMES)), True) for m, part in stored)
    with closing(runner.pool.map(calls)) as played:
        alike = (_same(now, then) for now, (_, then) in zip(played, stored, strict=True))
        return bool(stored) and all(alike)


def _same(now: Part, then: Part) -> bool:
    games = range(len(now))
    return (
        np.array_equal(now.scores, then.scores[: len(now)])
        and np.array_equal(now.decisions, then.decisions[: len(now)])
        and (then.moves is None or np.array_equal(now.script.moves, then.script.part(games).moves))
    )
