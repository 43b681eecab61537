"""Puzzles: a position with a goal and a limit on the moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field

from timesim.engine.contract import Json
from timesim.engine.moment import Moment
from timesim.engine.parameters import Model, between
from timesim.engine.workshop import workshop
from timesim.errors import IllegalMove, InputError, shown, suggest
from timesim.language import say, spoken, translated
from timesim.language.english import player_name, player_names
from timesim.play.expectations import difference, loose

MAX_STEPS = 100
Texts = Annotated[tuple[str, ...], Field(max_length=MAX_STEPS)]


class Goal(Model):
    """Each table is keyed like a snapshot, and by player below that. All must hold."""

    has: dict[str, Any] | None = None
    lacks: dict[str, Any] | None = None
    equals: dict[str, Any] | None = None
    at_least: dict[str, Any] | None = None
    at_most: dict[str, Any] | None = None

    def met(self, moment: Moment) -> bool:
        """Raises `InputError` for a condition that makes no sense in this game."""
        snapshot = moment.snapshot()
        facts = snapshot | workshop(moment.engine).measures(snapshot)
        verdicts = [
            _holds(test, f"puzzle.goal.{test}.{key}", wanted, found, key in moment.engine.unordered)
            for test, conditions in self.written().items()
            for key, wanted, found in _pairs(test, conditions, facts, moment.engine.players)
        ]
        if not verdicts:
            raise InputError(f"puzzle.goal: {say('has no condition.')}")
        return all(verdicts)


class Puzzle(Model):
    task: str
    goal: Goal
    move_limit: Annotated[int, between(1, MAX_STEPS)]
    hints: Texts = ()
    solution: Texts = ()
    #: How many of the scenario's moves lead up to the puzzle; all of them if not given.
    begins: Annotated[int, between(0, 10**9)] | None = None


@dataclass(frozen=True)
class Progress:
    """How a puzzle stands. Only the solver's own moves count, and answers to questions do not."""

    task: str
    move_limit: int
    moves_used: int
    solved: bool
    #: Whether the moves have run out.
    failed: bool
    #: From a nudge up to the whole solution.
    hints: list[str]


def progress(puzzle: Puzzle, past: Sequence[Moment]) -> Progress:
    used, solved, midway = 0, False, workshop(past[0].engine).midway
    solver = player_name(past[puzzle.begins or 0].decider)
    for moment in past[(puzzle.begins or 0) + 1 :]:
        used += moment.player == solver and not moment.answers
        if solved := used <= puzzle.move_limit and not midway(moment) and puzzle.goal.met(moment):
            break
    spent = used > puzzle.move_limit or (used == puzzle.move_limit and not midway(past[-1]))
    hints = [translated(hint, "content") for hint in puzzle.hints]
    if puzzle.solution:
        told = _told(puzzle.solution, past[puzzle.begins or 0], spoken())
        hints.append(say("One solution: {moves}.", moves=told))
    task, failed = translated(puzzle.task, "content"), not solved and (spent or past[-1].over)
    return Progress(task, puzzle.move_limit, used, solved, failed, hints)


@lru_cache(maxsize=16)  # every frame of a puzzle asks again
def _told(solution: tuple[str, ...], moment: Moment, _language: str) -> str:
    """The solution as the log would tell it, for those who do not know the notation."""
    actions = []
    for move in solution:
        try:
            moment = moment.after(move)
        except IllegalMove:
            return ", ".join(solution)
        actions.append(moment.account[0].text)
    return " ".join(actions).removesuffix(".")


def flaws(puzzle: Puzzle, past: Sequence[Moment]) -> list[str]:
    """Why this is no fair puzzle. `past` leads up to its beginning."""
    line = list(past)
    if puzzle.goal.met(line[-1]):
        return ["puzzle: the goal is met before the first move."]
    for number, move in enumerate(puzzle.solution, 1):
        try:
            line.append(line[-1].after(move))
        except IllegalMove as refusal:
            return [f"puzzle.solution, move {number}, {shown(move)}, is refused: {refusal}"]
    if puzzle.solution and not progress(puzzle, line).solved:
        return ["puzzle.solution: does not reach the goal within the move limit."]
    return []


def _pairs(
    test: str, conditions: Json, facts: Json, players: int
) -> Iterator[tuple[str, Any, Any]]:
    """Each condition's key, what it wants, and what is there."""
    for key, wanted in conditions.items():
        place = f"puzzle.goal.{test}.{key}"
        if key not in facts:
            raise InputError(f"{place}: {say('unknown name.')} {suggest(key, facts)}")
        if not isinstance(wanted, dict) or isinstance(facts[key], dict):
            yield key, wanted, facts[key]
            continue
        names = player_names(players)
        if not isinstance(facts[key], list) or len(facts[key]) != players:
            raise InputError(f"{place}: {say('has no entry per player.')}")
        for name, value in wanted.items():
            if name.lower() not in names:
                raise InputError(f"{place}.{name}: {say('is no player.')} {suggest(name, names)}")
            yield f"{key}.{name}", value, facts[key][names.index(name.lower())]


def _holds(test: str, place: str, wanted: Any, found: Any, unordered: bool) -> bool:
    if test == "equals":
        return not difference(wanted, found, unordered)
    if test in ("at_least", "at_most"):
        if type(found) is not int:
            cause = say("is no single number. For a player's, add one, like .p1.")
            raise InputError(f"{place}: {cause}")
        if type(wanted) is not int:
            cause = say("must be a whole number, not {it}.", it=shown(wanted))
            raise InputError(f"{place}: {cause}")
        return found >= wanted if test == "at_least" else found <= wanted
    patterns = [wanted] if isinstance(wanted, str) else wanted
    if not isinstance(found, list):
        raise InputError(f"{place}: {say('is no list. Use equals.')}")
    if not isinstance(patterns, list) or not all(isinstance(p, str) for p in patterns):
        cause = say("must be text or a list of texts, not {it}.", it=shown(wanted))
        raise InputError(f"{place}: {cause}")
    entries = [loose(" ".join(map(str, e)) if isinstance(e, list) else str(e)) for e in found]
    matched = [any(fnmatchcase(entry, loose(pattern)) for entry in entries) for pattern in patterns]
    return all(matched) if test == "has" else not any(matched)
