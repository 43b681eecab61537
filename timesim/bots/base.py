"""What every bot is, and the simplest one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Batch, Ints
from timesim.engine.contract import Engine, Json
from timesim.errors import InputError


class Bot(ABC):
    """A player that is a program. Make one with `timesim.bot`."""

    #: The most games that it should be handed at once, if the engine's batch is too many.
    batch_size: ClassVar[int | None] = None

    @property
    def name(self) -> str:
        """A label for tables and figures."""
        settings = self.describe()
        name = settings.pop("name")
        listed = ", ".join(f"{key}={value}" for key, value in settings.items())
        return f"{name}({listed})" if settings else str(name)

    @abstractmethod
    def describe(self) -> Json:
        """Plain data that identifies it. `timesim.bot(**described)` remakes a built-in one."""

    @abstractmethod
    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        """A legal move for each of the games, in which so many decisions have been made."""

    def weights(self, game: str | None = None) -> dict[str, float]:
        """What it values in that game, and how much. Empty for a bot without weights."""
        return {}

    def check(self, game: str) -> None:  # noqa: B027
        """Raise `InputError` if it cannot play that game."""

    def __repr__(self) -> str:
        return f"<bot {self.name}>"


@dataclass(frozen=True, repr=False)
class Random(Bot):
    """Any legal move, each with the same chance."""

    def describe(self) -> Json:
        return {"name": "random"}

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        choices = engine.choices(state, games)
        nth = chance.below(choices.counts, state.key[games], chance.Stream.BOTS, decisions)
        return choices.pick(np.arange(len(games)), nth)


class Misplay(InputError):
    """A bot's fault in one game of a batch, whose number only the caller knows."""

    def __init__(self, bot: str, game: int, fault: str) -> None:
        super().__init__(f"bots: {bot} {fault}")
        self.bot, self.game, self.fault = bot, game, fault

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, self.problems
