"""`timesim.fix`: checking what was asked, and playing it."""

from collections.abc import Mapping, Sequence
from typing import Any

from timesim.bots import Player
from timesim.engine.parameters import plain
from timesim.errors import InputError, choose, not_known, shown
from timesim.formats.files import FilePath
from timesim.lab.audit.hints import hints_of
from timesim.lab.audit.worth import by_subject
from timesim.lab.run.match import Match
from timesim.lab.run.request import Problems, Request
from timesim.lab.run.runner import Progress
from timesim.lab.studies import auditing
from timesim.lab.studies.designs import Design, seed_for
from timesim.lab.studies.fix import Fix
from timesim.lab.vocabulary import steps
from timesim.language import say, speaking
from timesim.language.english import folded, player_names


def fix(
    game: str,
    players: int = 2,
    *,
    checks: Sequence[str] | None = None,
    subject: str | None = None,
    keep: Sequence[str] = (),
    bots: Player = "learned",
    seed: int | None = None,
    workers: Any = -1,
    change: Mapping[str, Any] | None = None,
    thresholds: Mapping[str, Sequence[float]] | None = None,
    effort: float = 1,
    out: FilePath | None = None,
    setup: Mapping[str, Any] | None = None,
    progress: Progress = None,
    language: str | None = None,
    **rules: Any,
) -> Fix:
    """Find up to three changes of the rules that mend the audit's worst finding, and prove them.

    Parameters
    ----------
    checks, subject
        Which finding to mend, if not the worst of all. Every check is asked for side effects.
    keep
        Parameters that no change may touch.
    change
        A change of your own, to be tried with the others.
    game, players, bots, seed, workers, thresholds, effort, out, setup, progress, language, **rules
        As in `audit`.

    Examples
    --------
    >>> study = timesim.fix("trekking", players=3, checks=["seats"], seed=1)
    >>> timesim.new("trekking", players=3, **study.best)
    """
    request = Request(game, players, 1, bots, seed_for(out, seed), rules, setup)
    with speaking(language):
        asked = design(request, change, checks, thresholds, effort, subject, keep)
        study = asked.run(workers, progress, out)
    if language is not None:
        study.language = language
    return study


def design(
    request: Request,
    change: Any,
    checks: object,
    thresholds: object,
    effort: object,
    subject: object,
    keep: object,
) -> Design[Fix]:
    """A search from a user's values, with all of their problems at once."""
    audit = auditing.design(request, None, checks, thresholds, effort)
    (match,), notes, problems = audit.matches.values(), dict(audit.notes), Problems()
    with problems.noted("change: "):
        if change is not None:
            match.engine.variant.changed(change).engine()
    with problems.noted():
        notes["keep"] = _kept(match, keep)
    with problems.noted("subject: "):
        notes["subject"] = None if subject in (None, "") else _subject(match, subject)
    problems.report()
    if notes["subject"]:
        having = _subjects(match)[notes["subject"]]
        notes["checks"] = [check for check in notes["checks"] if check in having]
        if not notes["checks"]:
            text = say(
                "{it} belongs to other checks: {names}.", it=shown(subject), names=", ".join(having)
            )
            raise InputError(f"subject: {text}")
    notes |= {"change": plain(change), "paths": [key for key in request.rules if steps(key)[1:]]}
    return Design(Fix, audit.matches, 1, notes)


def _kept(match: Match, keep: object) -> list[str]:
    names = [] if keep is None else keep.split(",") if isinstance(keep, str) else keep
    if not isinstance(names, list | tuple | set) or not all(isinstance(n, str) for n in names):
        example = '["ruin_values"]'
        text = say("must be a list like {example}, not {it}.", example=example, it=shown(keep))
        raise InputError(f"keep: {text}")
    paths = sorted(folded(name) for name in names)
    for path in paths:
        choose("keep", (steps(path) or ("",))[0], [*match.engine.rules_model.parameters(), "setup"])
    return paths


def _subjects(match: Match) -> dict[str, list[str]]:
    """Each one that a finding of this game can have, with its checks."""
    hints, found = hints_of(match.engine), dict[str, list[str]]()
    parts = [part.subject for part in hints.parts()]
    by_check = {
        "seats": player_names(match.engine.players),
        "dominant": [*hints.sources(), *parts],
        "unused": parts,
        "endings": ["draws", "cut off"],
        "cards": by_subject(hints.items()),
    }
    for check, subjects in by_check.items():
        for subject in dict.fromkeys(subjects):
            found.setdefault(subject, []).append(check)
    return found


def _subject(match: Match, given: object) -> str:
    known = {folded(subject): subject for subject in _subjects(match)}
    if not isinstance(given, str) or folded(given) not in known:
        raise InputError(not_known(given, known))
    return known[folded(given)]
