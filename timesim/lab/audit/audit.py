"""`timesim.audit`: checking what was asked, playing it, and resuming it from a folder."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from timesim import bots as bot_library
from timesim.bots import Player
from timesim.engine.parameters import plain
from timesim.errors import InputError, located, shown
from timesim.formats.files import FilePath
from timesim.lab.audit.case import Case
from timesim.lab.audit.change import AuditedChange
from timesim.lab.audit.checks import CHECKS
from timesim.lab.audit.findings import Thresholds
from timesim.lab.audit.gathering import Progress, Shelf, gather, shows_bar
from timesim.lab.audit.inquiry import Inquiry
from timesim.lab.audit.study import Audit
from timesim.lab.audit.usual import USUAL
from timesim.lab.run.match import Match
from timesim.lab.run.request import Problems, Request
from timesim.lab.run.workers import Workers
from timesim.lab.store import folders
from timesim.lab.store.claiming import claim
from timesim.lab.store.manifest import MANIFEST, PARTS, Manifest
from timesim.lab.store.resuming import WEIGHTS
from timesim.lab.studies import base
from timesim.lab.studies.designs import Design, only
from timesim.language import choose_language, say
from timesim.version import __version__

KIND = "audit"
#: Of the files in an audit's folder.
FORMAT = 1
MAX_EFFORT = 100


def audit(
    game: str,
    players: int = 2,
    *,
    bots: Player = "learned",
    seed: int | None = None,
    workers: Any = -1,
    change: Mapping[str, Any] | None = None,
    checks: Sequence[str] | None = None,
    thresholds: Mapping[str, Sequence[float]] | None = None,
    effort: float = 1,
    out: FilePath | None = None,
    setup: Mapping[str, Any] | None = None,
    progress: Progress = None,
    language: str | None = None,
    **rules: Any,
) -> Audit | AuditedChange:
    """Say whether a game is broken, and why. It takes up to three minutes on two cores.

    Parameters
    ----------
    game, players
        The game's name, and the number of seats.
    bots
        The one bot that plays every seat. Under rules of your own, `"learned"` trains first.
    seed
        Without one, a fresh one is drawn and recorded. A folder keeps its own.
    workers
        A number of processes, -1 for all cores, or a Dask `Client`. It changes no result.
    change
        Other rules, as a variant of `compare` has them. Both games are audited, and the result
        says what the change made better and worse.
    checks
        Some of "seats", "skill", "luck", "dominant", "unused", "runaway" and "cards".
    thresholds
        By check, from where on a finding is a warning, and from where on it is broken.
    effort
        The most games that it may play, as a multiple of the usual. Raise it for an `unknown`.
    out
        A folder for the games, the tables and `report.html`. The same call resumes it.
    setup
        A start position, as in `timesim.new`.
    progress
        Whether to show a bar, or a function that is told which part of the work is done.
    language
        "en", "de" or "it".
    **rules
        Rule parameters.

    Examples
    --------
    >>> audit = timesim.audit("trekking", players=3, seed=1, bots="greedy", crystal_points=10)
    >>> print(audit.verdict)
    >>> audit.save_report("audit.html")
    """
    request = Request(game, players, 1, bots, seed, rules, setup)
    settings = {"checks": checks, "thresholds": thresholds, "effort": effort}
    return run(request, change, settings, workers, out, progress, language)


def run(
    request: Request,
    change: Mapping[str, Any] | None,
    settings: Mapping[str, Any],
    workers: Any,
    out: FilePath | None = None,
    progress: Progress = None,
    language: str | None = None,
) -> Audit | AuditedChange:
    """`audit`, from a request. `settings` holds its `checks`, `thresholds` and `effort`."""
    spoken, pool = choose_language(language), Workers(workers)
    folder = None if out is None else folders.as_folder(out)
    if request.seed is None and folder and (folder / MANIFEST).is_file():
        request.seed = Manifest.load(folder).seed
    cases = _cases(_matches(request, change), settings)
    shelf = _claimed(folder, cases) if folder else None
    for case in cases:
        match, kept = case.first.match, folder and folder / WEIGHTS
        bot_library.prepare(match.bots, match.engine, pool, shows_bar(progress), kept)
    inquiries = [inquiry for case in cases for inquiry in case.inquiries]
    try:
        gather(inquiries, lambda: [t for c in cases for t in c.wanted()], pool, progress, shelf)
    except KeyboardInterrupt:
        if folder or not all(USUAL in case.first.rows for case in cases):
            raise
        print("Interrupted. Keeping the games that were finished.", file=sys.stderr)
    study = _study(cases)
    if language is not None or folder:
        study.language = spoken
    if folder:
        folders.publish(folder, study)
    return study


def read(folder: Path, manifest: Manifest, matches: Mapping[str, Match]) -> Audit | AuditedChange:
    """The audit in a folder, with the games that it has so far."""
    with located(f"{folder / MANIFEST}: "):
        if manifest.notes.get("format") != FORMAT:
            raise InputError("notes.format: this Timesim cannot read the audit. Upgrade Timesim.")
        cases = _cases(list(matches.values()), manifest.notes)
    inquiries = [inquiry for case in cases for inquiry in case.inquiries]
    Shelf(folder / PARTS, manifest.fingerprint()).restore(inquiries)
    if not all(USUAL in case.first.rows for case in cases):
        raise InputError(f"{folder}: holds no finished games. Run its audit again.")
    return _study(cases)


def one_bot(match: Match) -> Match:
    """The match, if all of its seats have the same bot."""
    if any(bot.describe() != match.bots[0].describe() for bot in match.bots):
        text = say("give one bot for all seats, or a seat could not be told from its bot.")
        raise InputError(f"bots: {text}")
    return match


def _matches(request: Request, change: Mapping[str, Any] | None) -> list[Match]:
    matches = [one_bot(request.check())]
    if change is not None:
        request.rules = matches[0].engine.rules.written()
        with located("change: "):
            matches.append(one_bot(request.changed(change).check()))
    return matches


def _cases(matches: Sequence[Match], settings: Mapping[str, Any]) -> list[Case]:
    problems, effort = Problems(), plain(settings.get("effort"))
    with problems.noted():
        thresholds = Thresholds.read(settings.get("thresholds"))
    with problems.noted():
        names = _names(settings.get("checks"))
    if type(effort) not in (int, float) or not 0 < effort <= MAX_EFFORT:
        text = say(
            "must be a number above 0 and up to {most}, not {it}.",
            most=MAX_EFFORT,
            it=shown(effort),
        )
        problems.lines.append(f"effort: {text}")
    problems.report()
    firsts = [Inquiry(match, thresholds, float(effort)) for match in matches]
    seconds = settings.get("second_bots") or [None] * len(firsts)
    return [Case(one, one.second(bot), names) for one, bot in zip(firsts, seconds, strict=False)]


def _names(checks: object) -> list[str]:
    if checks is None:
        return list(CHECKS)
    given = [name.strip() for name in checks.split(",")] if isinstance(checks, str) else checks
    asked = list(given) if isinstance(given, list | tuple | set) and given else [given]
    chosen = {base.choose("checks", name, CHECKS) for name in asked}
    return [name for name in CHECKS if name in chosen]


def _claimed(folder: Path, cases: Sequence[Case]) -> Shelf:
    first = cases[0].first
    notes = {
        "format": FORMAT,
        "checks": list(cases[0].names),
        "thresholds": {name: list(pair) for name, pair in first.thresholds._asdict().items()},
        "effort": first.effort,
        "second_bots": [case.second.match.bots[0].describe() for case in cases],
    }
    matches = dict(zip(("before", "after"), (case.first.match for case in cases), strict=False))
    manifest = claim(folder, Manifest.of(KIND, "", Design(only, matches, 1, notes)))
    if manifest.version != __version__:
        raise InputError(
            f"{folder}: was begun by Timesim {manifest.version}, whose bots played differently. "
            "Read it with timesim.open_study, or choose another folder."
        )
    return Shelf(folder / PARTS, manifest.fingerprint())


def _study(cases: Sequence[Case]) -> Audit | AuditedChange:
    before, *after = map(Audit, cases)
    return AuditedChange(before, after[0]) if after else before
