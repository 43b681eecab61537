"""`timesim.audit`: checking what was asked, and playing it."""

from collections.abc import Mapping, Sequence
from typing import Any

from timesim.bots import Player
from timesim.engine.parameters import plain
from timesim.errors import located, shown
from timesim.formats.files import FilePath
from timesim.lab.checks.examination import facts
from timesim.lab.checks.registry import read_checks, read_thresholds
from timesim.lab.run.request import Problems, Request
from timesim.lab.run.runner import Progress
from timesim.lab.studies.audit import Audit
from timesim.lab.studies.audit_change import AuditedChange
from timesim.lab.studies.designs import Design, seed_for
from timesim.language import say, speaking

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
    """Say whether a game is broken, and why.

    Parameters
    ----------
    game, players
        The game's name, and the number of seats.
    bots
        The bot that plays every seat; a second one checks it. Under new rules, it trains first.
    seed
        Without one, a fresh one is drawn and recorded. A folder keeps its own.
    workers
        A number of processes, -1 for all cores, or a Dask `Client`. It changes no result.
    change
        Other rules, as a variant of `compare` has them. Both games are audited, and the result
        says what the change made better and worse.
    checks
        Some of "seats", "skill", "luck", "dominant", "unused", "runaway", "endings" and "cards".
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
    request = Request(game, players, 1, bots, seed_for(out, seed), rules, setup)
    with speaking(language):
        study = design(request, change, checks, thresholds, effort).run(workers, progress, out)
    if language is not None:
        study.language = language
    return study


def design(
    request: Request, change: object, checks: object, thresholds: object, effort: object
) -> Design[Audit | AuditedChange]:
    """An audit from a user's values, with all of their problems at once."""
    matches = {"before": request.of_one_bot()}
    if change is not None:
        request.rules = matches["before"].engine.rules.written()
        with located("change: "):
            matches["after"] = request.changed(change).of_one_bot()
    problems, amount, notes = Problems(), plain(effort), dict[str, Any]()
    with problems.noted():
        notes["thresholds"] = read_thresholds(thresholds)
    with problems.noted():
        notes["checks"] = read_checks(checks)
    if type(amount) not in (int, float) or not 0 < amount <= MAX_EFFORT:
        text = say(
            "must be a number above 0 and up to {most}, not {it}.",
            most=MAX_EFFORT,
            it=shown(effort),
        )
        problems.lines.append(f"effort: {text}")
    problems.report()
    notes |= {"effort": float(amount), "facts": [facts(match) for match in matches.values()]}
    return Design(Audit if change is None else AuditedChange, matches, 1, notes)
