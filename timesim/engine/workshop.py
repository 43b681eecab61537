"""What a game offers to the workbench, beyond its rules."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

from timesim.engine.contract import Engine, Json
from timesim.engine.events import Step
from timesim.engine.moment import Moment
from timesim.engine.parameters import Model


@dataclass(frozen=True)
class Fault:
    """What is wrong with a position. `mark` tells the board where to point."""

    text: str
    mark: Json | None = None


class Draft(Protocol):
    """A position that is being set up, and may break the rules. It is never changed."""

    @property
    def rules(self) -> Model: ...

    @property
    def setup(self) -> Model: ...

    def edited(self, words: list[str], ripple: bool) -> Self:
        """After a command in the game's own words. Raises `InputError` if it is none."""

    def with_setup(self, changes: Mapping[str, Any]) -> Self: ...

    def inspect(self) -> tuple[Json, list[Fault]]:
        """A view of as much as can stand, and the faults."""


class Workshop(Protocol):
    #: The snapshot key, by player, on which a move's effect is worth foreseeing.
    STAKE: str
    #: By snapshot key, its `sayable` label. Positions are compared by these.
    LABELS: dict[str, str]

    def midway(self, moment: Moment) -> bool:
        """Whether a question has stopped a move before its end."""

    def explain(self, past: Sequence[Moment], words: list[str]) -> list[Step]:
        """Why something is as it is in the last of these moments."""

    def conceal(self, view: Json, shown: Collection[int]) -> Json:
        """The view with the secrets of just these seats."""

    def measures(self, snapshot: Json) -> Json:
        """What a puzzle's goal may ask about, apart from the snapshot's own keys."""

    def draft(self, moment: Moment) -> Draft:
        """This position, which is not midway, to be changed."""


def workshop(engine: Engine[Any]) -> Workshop:
    load = engine.variant.game.workshop
    assert load
    return load()
