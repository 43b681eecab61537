"""What is being played, as one value."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Self

from timesim.engine import changes
from timesim.engine.description import Description
from timesim.engine.parameters import Model, whole_number
from timesim.errors import InputError

if TYPE_CHECKING:
    from timesim.engine.contract import Engine


@dataclass(frozen=True, eq=False)
class Variant:
    """A game, its number of players, its rules and its start position.

    Files, workers and caches all hold this. Two are equal if they are written alike.
    """

    game: Description
    players: int
    rules: Model
    setup: Model

    @classmethod
    def read(
        cls, game: Description, players: object, rules: Mapping[str, Any], setup: object = None
    ) -> Self:
        """From a user's values. Reports the problems of all of them at once."""
        kind, problems, models = game.engine, list[str](), list[Model]()
        try:
            seats = whole_number("players", players, kind.player_range[0], kind.player_range[-1])
        except InputError as error:
            problems += error.problems
        for place, model, values in (
            ("rules", kind.rules_model, rules),
            ("setup", kind.setup_model, {} if setup is None else setup),
        ):
            try:
                whole = changes.expanded(model, values) if place == "rules" else values
                models.append(model.read(whole, place))
            except InputError as error:
                problems += error.problems
        if problems:
            raise InputError(*problems)
        return cls(game, seats, *models)

    def changed(self, changed: Mapping[str, Any]) -> Self:
        """With other rules, `players` or `setup`. A name may be a path, such as `deck.civil`."""
        return self.read(self.game, **changes.changed(type(self.rules), self.written(), changed))

    def engine(self) -> "Engine[Any]":
        """A new engine that plays it. Raises `InputError` if its parts do not fit together."""
        return self.game.engine(self)

    def written(self) -> dict[str, Any]:
        """As plain data, with every rule spelled out."""
        return {
            "game": self.game.name,
            "players": self.players,
            "rules": self.rules.written(),
            "setup": self.setup.written(),
        }

    @cached_property
    def edition(self) -> str:
        """A digest of a kit game's code and default rules. It is empty for a built-in game."""
        return self.game.engine.edition

    @cached_property
    def digest(self) -> str:
        """A short name for it that is the same in every process, for caches."""
        text = json.dumps(self.written()) + self.edition
        return hashlib.sha256(text.encode()).hexdigest()[:20]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variant) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)


@lru_cache(maxsize=16)
def shared_engine(variant: Variant) -> "Engine[Any]":
    """One engine for equal variants. A worker is sent the same one with every batch."""
    return variant.engine()
