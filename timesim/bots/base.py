"""What every bot is, and the simplest one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from timesim.bots.ratings import Avoided, Ratings
from timesim.engine import chance
from timesim.engine.batch import Batch, Ints, where
from timesim.engine.contract import Engine, Json
from timesim.errors import IllegalMove, InputError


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

    def rate(
        self,
        engine: Engine[Any],
        state: Batch,
        games: Ints,
        decisions: Ints,
        avoided: Avoided | None = None,
    ) -> Ratings:
        """Some legal moves of each game, at least one, and how much it likes them.

        A bot that thinks about a few moves only makes room for others than the `avoided` ones.
        """
        moves = self.choose(engine, state, games, decisions)
        return Ratings(np.arange(len(games)), moves, np.zeros(len(games)))

    def games_a_second(self, engine: Engine[Any]) -> float:
        """A guess, by which a study sizes its first batch. Small batches cost more a game."""
        return self.inner.games_a_second(engine) if self.inner else 10

    @property
    def inner(self) -> "Bot | None":
        """The bot that it builds on, if any."""
        return None

    def weights(self, game: str | None = None) -> dict[str, float]:
        """What it values in that game, and how much. Empty for a bot without weights."""
        return {}

    def check(self, game: str) -> None:  # noqa: B027
        """Raise `InputError` if it cannot play that game."""

    def check_rules(self, engine: Engine[Any]) -> None:  # noqa: B027
        """Raise `InputError` if it cannot play under those very rules."""

    def __repr__(self) -> str:
        return f"<bot {self.name}>"


class Rater(Bot):
    """A bot that overrides `rate`, and plays the best move. Equal ones are chosen by lot."""

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        luck = chance.bits(state.key[games], chance.Stream.BOTS, decisions + (1 << 46))
        return self.rate(engine, state, games, decisions).best(luck)


@dataclass(frozen=True, repr=False)
class Random(Bot):
    """Any legal move, each with the same chance."""

    def describe(self) -> Json:
        return {"name": "random"}

    def games_a_second(self, engine: Engine[Any]) -> float:
        return 1e6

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


def checked(bot: Bot, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
    """The bot's moves. Raises `Misplay` for one that is not legal."""
    moves = np.asarray(bot.choose(engine, state, games, decisions))
    if type(bot) is Random:  # which draws from the legal ones
        return moves
    if moves.shape != games.shape or moves.dtype.kind not in "iu":
        raise Misplay(bot.name, int(games[0]), "did not give one whole number for each game.")
    moves = moves.astype(np.intp, copy=False)
    if (wrong := where(~engine.is_legal(state, games, moves))).size:
        fault = _why_illegal(engine, state.select(games[wrong[:1]]), int(moves[wrong[0]]))
        raise Misplay(bot.name, int(games[wrong[0]]), fault)
    return moves


def _why_illegal(engine: Engine[Any], state: Batch, move: int) -> str:
    try:
        text = engine.write(move)
        engine.read(state, text)
    except IllegalMove as refusal:
        return f"played {text!r}, which is refused ({refusal.rule}): {refusal}"
    except (ValueError, LookupError):
        pass
    return f"played the number {move}, which is no legal move."
