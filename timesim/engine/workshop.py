"""What a game offers to the workbench, beyond its rules."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, runtime_checkable

from timesim.engine.contract import Engine, Json
from timesim.engine.events import Step
from timesim.engine.formulas.endings import EARLY_END, TIE_RULE
from timesim.engine.moment import Moment
from timesim.engine.parameters import Model, whole_number
from timesim.engine.variant import Variant
from timesim.errors import InputError, not_known, shown
from timesim.language import say
from timesim.language.phrases import Listing

#: One way in which a move can go: the moment after it, then the one after each of its answers.
Course = tuple[Moment, ...]


@dataclass(frozen=True)
class Fault:
    """What is wrong with a position. `mark` tells the board where to point."""

    text: str
    mark: Json | None = None


class SandboxDraft(Protocol):
    """A position that is being set up, and may break the rules. It is never changed."""

    @property
    def players(self) -> int: ...

    @property
    def rules(self) -> Model: ...

    @property
    def setup(self) -> Model: ...

    def edited(self, words: list[str], ripple: bool) -> Self:
        """After a command in the game's own words. Raises `InputError` if it is none."""

    def with_setup(self, changes: Mapping[str, Any]) -> Self:
        """With other values for keys of the setup, or for `players`."""

    def resumed(self, variant: Variant) -> Self:
        """The position that a stored draft's players, rules and setup describe."""

    def inspect(self) -> tuple[Json, list[Fault]]:
        """A view of as much as can stand, and the faults."""


class Workshop(Protocol):
    #: The snapshot key, by player, on which a move's effect is worth foreseeing.
    STAKE: str
    #: By snapshot key, its `sayable` label. Positions are compared by these.
    LABELS: dict[str, str]

    @property
    def FORESEEN(self) -> tuple[str, ...]:
        """The keys of a view that a preview draws. No others are sent with one."""

    def midway(self, moment: Moment) -> bool:
        """Whether a question has stopped a move before its end."""

    def explain(self, past: Sequence[Moment], words: list[str]) -> list[Step]:
        """Why something is as it is in the last of these moments."""

    def conceal(self, view: Json, shown: Collection[int]) -> Json:
        """The view with the secrets of just these seats."""

    def measures(self, snapshot: Json) -> Json:
        """What a puzzle's goal may ask about, apart from the snapshot's own keys."""

    def draft(self, moment: Moment) -> SandboxDraft:
        """This position, which is not midway, to be changed."""


@runtime_checkable
class Previews(Protocol):
    """What a workshop may offer on top. Without it, a move is told by its own text and steps."""

    def in_words(self, moment: Moment, move: str) -> str:
        """A legal move as one short sentence, for the player who is to make it."""

    def entry_in_words(self, moment: Moment, entry: str) -> str:
        """A text in this moment's snapshot, such as a card's id, as a player would say it."""

    def summary(self, now: Moment, courses: Sequence[Course]) -> list[Json]:
        """What a move does on all of its courses, in a few short lines that each have a `text`."""


@runtime_checkable
class PreviewsChance(Protocol):
    """The workshop of a game in which a move's own course depends on chance."""

    def foreseeable(self, steps: Sequence[Step]) -> list[Step]:
        """Of a move's steps, those that a player can count on before making it."""


def on_every_course(
    courses: Sequence[Course], key: Callable[[str, Json], Hashable]
) -> list[tuple[str, Json]]:
    """The first course's events that no answer can prevent. `key` tells one from another."""
    events = [[event for moment in course for event in moment.events] for course in courses]
    common = set.intersection(*({key(*event) for event in own} for own in events))
    return [event for event in events[0] if key(*event) in common]


def with_entries(entries: Sequence[Any], change: Any, names: Sequence[str], place: str) -> Any:
    """A list after a change, which is a new list or some entries by name, as in {"p2": 9}."""
    if not isinstance(change, Mapping):
        return change
    changed = list(entries)
    for name, value in change.items():
        if (word := str(name).strip().lower()) not in names:
            raise InputError(f"setup.{place}: {not_known(name, names)}")
        changed[names.index(word)] = value
    return changed


def with_counts(counters: Json, change: Any, seats: Sequence[str]) -> Any:
    """The house rules' counters after a change to some of them, each as `with_entries` takes it."""
    if not isinstance(change, Mapping):
        return change
    return counters | {
        name: with_entries(counters.get(name, [0] * len(seats)), counts, seats, f"counters.{name}")
        for name, counts in change.items()
    }


def number_in(name: str, word: str, low: int, high: int) -> int:
    """A whole number that is a word of an edit."""
    number = int(word) if word.isascii() and word.isdigit() and len(word) < 9 else word
    return whole_number(name, number, low, high)


def no_edit(words: list[str], examples: Sequence[str]) -> InputError:
    forms = Listing(map(repr, examples), either=True)
    return InputError(
        say("{text} is no edit. Write it like {forms}.", text=shown(" ".join(words)), forms=forms)
    )


def ending(moment: Moment) -> list[Step]:
    """Of the last move's steps, those in which a house rule ended the game or met a tie."""
    return [step for step in moment.account if step.kind in (EARLY_END, TIE_RULE)]


def explain(past: Sequence[Moment], subject: str) -> list[Step]:
    """What the game says to a subject. "end" is one in every game, and scores tell of it too."""
    words, now, told = subject.lower().split(), past[-1], list[Step]()
    nothing = {"points": 0, "coins": 0}  # since the lines of a score add up
    for step in ending(now):
        told += [Step(step.kind, text, nothing) for text in (step.text, *step.facts["why"])]
    if words != ["end"]:
        steps = workshop(now.engine).explain(past, words)
        return steps + told if words[0] in ("score", "coins") else steps
    if not now.over:
        return [Step("end", say("The game is not over yet."))]
    winners = now.snapshot()["winners"]
    own = workshop(now.engine).explain(past, ["score", winners[0]])
    over = [step for step in now.account if step.kind == "over"]
    bonuses = [step for step in now.account if step.facts.get("parameter") == "final_bonus"]
    return [*over, *told, *bonuses, *(step for step in own if step.kind == "tie-break")]


def workshop(engine: Engine[Any]) -> Workshop:
    load = engine.variant.game.workshop
    assert load
    return load()
