"""Every check by its name, and the thresholds that they have between them."""

from collections.abc import Iterator, Mapping

from timesim.engine.parameters import plain
from timesim.errors import InputError, choose, shown, suggest
from timesim.lab.checks.base import Check
from timesim.lab.checks.cards import Cards
from timesim.lab.checks.dominant import Dominant
from timesim.lab.checks.endings import Endings
from timesim.lab.checks.luck import Luck
from timesim.lab.checks.runaway import Runaway
from timesim.lab.checks.seats import Seats
from timesim.lab.checks.skill import Skill
from timesim.lab.checks.unused import Unused
from timesim.language import say

#: In the order of the report.
_ALL: tuple[type[Check], ...] = (Seats, Skill, Luck, Dominant, Unused, Runaway, Endings, Cards)
CHECKS = {check.name: check for check in _ALL}
CAUSES_FIRST = sorted(CHECKS, key=lambda name: CHECKS[name].order)
THRESHOLDS = {name: list(pair) for check in _ALL for name, pair in check.thresholds.items()}


def read_checks(checks: object) -> list[str]:
    """The names that a user has asked for."""
    if checks is None:
        return list(CHECKS)
    given = [name.strip() for name in checks.split(",")] if isinstance(checks, str) else checks
    asked = list(given) if isinstance(given, list | tuple | set) and given else [given]
    chosen = {choose("checks", name, CHECKS) for name in asked}
    return [name for name in CHECKS if name in chosen]


def read_thresholds(given: object) -> dict[str, list[float]]:
    """From a user's table, which may be given in part."""
    given = {} if given is None else given
    if not isinstance(given, Mapping):
        example = '{"seats": (0.03, 0.15)}'
        text = say("must be a table like {example}, not {it}.", example=example, it=shown(given))
        raise InputError(f"thresholds: {text}")
    if problems := [text for each in given.items() for text in _problems(*each)]:
        raise InputError(*problems)
    return THRESHOLDS | {name: [*map(float, pair)] for name, pair in given.items()}


def _problems(name: str, given: object) -> Iterator[str]:
    if name not in THRESHOLDS:
        unknown = say("{value} is not known.", value=shown(name))
        yield f"thresholds: {unknown} {suggest(name, THRESHOLDS)}"
        return
    pair, usual = plain(given), THRESHOLDS[name]
    most = 1 if max(usual) < 1 else 100
    if not (
        isinstance(pair, list | tuple)
        and len(pair) == 2
        and all(type(value) in (int, float) and 0 < value <= most for value in pair)
    ):
        text = say(
            "must be two numbers above 0 and up to {most}, like {example}, not {it}.",
            most=most,
            example=tuple(usual),
            it=shown(given),
        )
        yield f"thresholds.{name}: {text}"
    elif usual[0] < usual[1] and pair[0] >= pair[1]:
        text = say("the warning must come before the number that means broken.")
        yield f"thresholds.{name}: {text}"
