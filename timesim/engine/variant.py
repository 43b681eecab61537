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

    Files, workers and caches all hold this. Two are equal if they have the same `digest`.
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
        new = self.read(self.game, **changes.changed(type(self.rules), self.written(), changed))
        vars(new)["edition"] = self.edition
        return new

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
        """A digest of a kit game's code, data and default rules. A built-in game has none.

        It is taken when first asked for, so a variant that is read after an edit has a new one.
        """
        return self.game.engine.edition(self.game)

    @cached_property
    def digest(self) -> str:
        """Its identity for caches, folders and workers. It is the same in every process."""
        text = json.dumps(self.written()) + self.edition
        return hashlib.sha256(text.encode()).hexdigest()[:20]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "edition": self.edition}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variant) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)


def shared_engine(variant: Variant) -> "Engine[Any]":
    """One engine for equal variants. A worker is sent the same one with every batch."""
    return _engine(variant, variant.game)


@lru_cache(maxsize=16)
def _engine(variant: Variant, _game: Description) -> "Engine[Any]":
    # An earlier class of a kit game may have been equal once, and have been edited since.
    return variant.engine()
