"""Playing a search for a fix, and noting what it finds as plain data."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from timesim.engine.contract import Json
from timesim.engine.variant import Variant
from timesim.errors import InputError, not_known
from timesim.lab import rule_changes
from timesim.lab.audit.evidence import USUAL, Evidence
from timesim.lab.audit.findings import Finding
from timesim.lab.checks.examination import Examination, examine
from timesim.lab.checks.registry import CHECKS
from timesim.lab.fixing.knobs import AS_PRINTED, Knob
from timesim.lab.fixing.proof import Proof, asking
from timesim.lab.fixing.search import Search, Tried
from timesim.lab.run.measuring import vocabulary
from timesim.lab.run.runner import Runner
from timesim.lab.store.manifest import FOUND
from timesim.lab.studies.base import Parts
from timesim.lab.studies.designs import Design
from timesim.language import LANGUAGES, speaking

_FIRST_AUDIT = 0.1  # of the work


def evidence(design: Design[Any], parts: Parts) -> Evidence:
    """That of the game as it is. It asks for all checks."""
    (match,), notes = design.matches.values(), design.notes
    asked = notes | {"checks": list(CHECKS), "measured": list(CHECKS), "aims": notes["checks"]}
    return Evidence(match, asked, notes["facts"][0], dict(parts))


def play(design: Design[Any], runner: Runner, tell: Callable[[], object]) -> None:
    notes, before = design.notes, evidence(design, {})
    notes[FOUND] = found = dict[str, Any]()
    # A check that the user names is looked at closely enough to find a slight fault.
    strict = notes["checks"] if len(notes["checks"]) < len(CHECKS) else []
    (first,) = examine([asking(before, notes["checks"], strict=strict)], runner, _FIRST_AUDIT)
    if target := _target(first, notes["subject"]):
        found["target"] = list(target.key)
    if target and target.is_fault:

        def on_news() -> None:
            ranked = sorted(
                (t for t in search.tried.values() if t.stage >= 0 or t.proof), key=_rank
            )
            found["changes"] = [_noted(search, each, notes["paths"]) for each in ranked]
            tell()

        search = Search(before, target, runner, notes["keep"], on_news=on_news)
        tell()
        check = next(each for each in first.checks if each.name == target.check)
        search.run(check.speaker, _own(before, notes["change"]))
    found["done"] = True
    runner.advance(1)


def _target(examination: Examination, subject: str | None) -> Finding | None:
    """The worst finding, or the worst on that subject."""
    if subject is None:
        return next(iter(examination.answers), None)
    if not (found := [each for each in examination.findings if each.subject == subject]):
        subjects = dict.fromkeys(each.subject for each in examination.findings if each.subject)
        raise InputError(f"subject: {not_known(subject, subjects)}")
    return found[0]


def _own(before: Evidence, change: Json | None) -> list[Knob]:
    """The change that the user has proposed, if any."""
    words = vocabulary(before.match.engine)

    def sentence(_amount: int) -> str:
        return " ".join(f"{words.setting(path, value)}." for path, value in (change or {}).items())

    return [Knob("own", lambda *_: change, sentence, AS_PRINTED)] if change else []


def _rank(tried: Tried) -> tuple[float, ...]:
    if (proof := tried.proof) is None:
        return 3, -tried.stage, tried.score
    if proof.mends:  # a proof knows the harm better than a screening
        return not proof.confirmed, len(proof.new_faults), tried.score - tried.harm
    return 2, proof.check.miss(proof.target.subject)


def _noted(search: Search, tried: Tried, paths: list[str]) -> Json:
    sentences = {}
    for language in LANGUAGES:
        with speaking(language):
            sentences[language] = search.sentence(tried.candidate)
    noted: Json = {
        "change": keywords(search.before.match.engine.variant, tried.variant, paths),
        "sentence": sentences,
        "figure": [*map(float, tried.finding.figure)] if tried.finding else [None] * 3,
    }
    if proof := tried.proof:
        after = proof.after
        noted["confirmed"] = proof.confirmed
        noted["proof"] = {"jobs": after.prefix, "seed": after.match.seed, "facts": after.facts}
    return noted


def keywords(before: Variant, after: Variant, paths: Iterable[str] = ()) -> Json:
    """What turns one variant into the other: each changed rule whole, and a table by its cells.

    A path among a user's keywords would win over a whole rule, so those `paths` are given too.
    """
    old, new = ({**each.rules.written(), "setup": each.setup.written()} for each in (before, after))
    found = {name: value for name, value in new.items() if value != old.get(name)}
    for name in [name for name in found if name in after.rules.TABLES]:
        cells = rule_changes.between({name: old.get(name)}, {name: found.pop(name)})
        found |= {path: _cell(value) for path, _, value in cells}
    leaves = dict(rule_changes.leaves(found))
    return found | {path: leaves[path] for path in paths if path in leaves}


def _cell(text: str) -> int | str:
    return int(text) if text.removeprefix("-").isdecimal() else text


def proof(before: Evidence, target: Finding, noted: Json) -> Proof | None:
    """That of a noted change, from the games in `before`. None if it had none."""
    if not (played := noted.get("proof")):
        return None
    variant = before.match.engine.variant
    rules = {**variant.rules.written(), **noted["change"]}
    setup = rules.pop("setup", variant.setup.written())
    engine = Variant.read(variant.game, variant.players, rules, setup).engine()
    match = replace((target.bot or before.main).match, engine=engine, seed=played["seed"])
    after = Evidence(
        match, before.asked | {"proof": True}, played["facts"], before.parts, played["jobs"]
    )
    return Proof(target, before, after, True) if after.main.has(USUAL) else None
