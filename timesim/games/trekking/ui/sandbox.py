"""A Trekking position in the sandbox."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from timesim.engine.chance import Keys
from timesim.engine.contract import Json
from timesim.engine.moment import Moment
from timesim.engine.parameters import Model
from timesim.engine.variant import Variant
from timesim.engine.workshop import Fault
from timesim.errors import InputError
from timesim.games.trekking.setup import Setup

_AS_IN_SNAPSHOT = (
    *("day", "clock", "order", "display", "deck", "ancestors"),
    *("crystals", "points", "treks", "plans", "tokens"),
)
_OF_THE_DAY = ("display", "deck", "plans", "tokens", "unused")


@dataclass(frozen=True)
class Draft:
    """A change that would break the rules is refused, so it never has faults."""

    variant: Variant
    setup: Setup
    key: Keys

    @classmethod
    def of(cls, moment: Moment) -> "Draft":
        view, engine = moment.view(), moment.engine
        setup = {
            "shuffle": engine.setup.shuffle,
            **{key: view[key] for key in _AS_IN_SNAPSHOT},
            "punctual": view["bySource"]["punctuality"],
            "handicap": view["bySource"]["handicap"],
            "bonus": moment.state.bonus_points[:, 0].tolist(),
            "counters": moment.state.tables.house.counted(moment.state) or None,
            "unused": [[plan["id"] for plan in hand] for hand in view["unused"]],
        }
        return cls(engine.variant, Setup.read(setup), moment.state.key)

    @property
    def rules(self) -> Model:
        return self.variant.rules

    def with_setup(self, changes: Mapping[str, Any]) -> "Draft":
        kept = self.setup.written()
        if changes.get("day", self.setup.day) != self.setup.day:
            kept = {key: value for key, value in kept.items() if key not in _OF_THE_DAY}
        return replace(self, setup=Setup.read({**kept, **changes}, "setup"))

    def edited(self, words: list[str], ripple: bool) -> "Draft":
        raise InputError("This game has no board to edit. Use set, as in set(clock=[3, 0]).")

    def inspect(self) -> tuple[Json, list[Fault]]:
        engine = replace(self.variant, setup=self.setup).engine()
        view = engine.view(engine.start(self.key))
        # With all watches at the day's end the view shows the next day, but these are edited.
        return {**view, "setup": self.setup.written()}, []
