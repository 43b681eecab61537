"""A user's own bot: a plain function from a game to a move."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from timesim.bots import generators
from timesim.bots.base import Bot, Misplay
from timesim.bots.policy import Policy, is_policy
from timesim.engine import chance
from timesim.engine.batch import Batch, Ints
from timesim.engine.contract import Engine, Json
from timesim.engine.identity import code_digest
from timesim.errors import IllegalMove, shown
from timesim.language import say
from timesim.play.game import game_at


@dataclass(frozen=True, repr=False)
class Function(Bot):
    """Hands the function a copy of each game, in which the hidden cards are drawn afresh.

    Parameters
    ----------
    function
        From a `Game` to a move as text. If it also has a parameter `rng` without a default, it is
        given a numpy `Generator` that depends on the seed, the game and the move alone. The global
        generators, and any that the function holds, are seeded likewise.
        One with two parameters goes from observations and masks to actions: see `Policy`.

    Examples
    --------
    >>> Function(lambda game, rng: rng.choice(game.legal_moves()))
    <bot lambda>
    """

    function: Callable[..., str]
    # Both are taken at once: the function's variables may be changed after its study.
    _digest: str = field(init=False, compare=False)
    _salt: int = field(init=False, compare=False)  # from the states of the generators it holds

    @property
    def batch_size(self) -> int | None:  # type: ignore[override]
        """Few if it plays one game at a time anyway, so that a fault shows soon."""
        return None if is_policy(self.function) else 16

    def __post_init__(self) -> None:
        with generators.borrowed():  # or another thread's bot may be using its generators
            salt = int(code_digest(self._generators), 16)
            vars(self).update(_digest=code_digest(self.function), _salt=salt)

    def __getstate__(self) -> dict[str, object]:
        # A worker that imports the function has generators of its own, and must find those.
        return {name: v for name, v in vars(self).items() if name != "_generators" or not v}

    @cached_property
    def _generators(self) -> list[object]:
        return generators.held_by(self.function)

    @cached_property
    def _wants_rng(self) -> bool:
        try:
            _game, *others = inspect.signature(self.function).parameters.values()
        except (TypeError, ValueError):  # it has no signature, or no parameters
            return False
        return any(each.name == "rng" and each.default is each.empty for each in others)

    @property
    def name(self) -> str:
        inner = self.function.func if isinstance(self.function, partial) else self.function
        return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")

    def describe(self) -> Json:
        return {"name": self.name, "function": self._digest}

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        if is_policy(self.function):
            policy = Policy(self.function, self.name, self._generators, self._salt)
            return policy.choose(engine, state, games, decisions)
        keys = chance.bits(state.key[games], chance.Stream.GUESSES, decisions)
        guessed = engine.resample(state.select(games), engine.decider(state, games), keys)
        luck = chance.bits(state.key[games], chance.Stream.BOTS, decisions).tolist()
        moves = np.zeros(len(games), np.intp)
        with generators.borrowed(self._generators, self._salt) as seed:
            for row, game in enumerate(games.tolist()):
                seed(luck[row] >> 32)
                moves[row] = self._ask(engine, guessed.select(np.array([row])), game, luck[row])
        return moves

    def _ask(self, engine: Engine[Any], state: Batch, game: int, luck: int) -> int:
        more = {"rng": np.random.default_rng(luck)} if self._wants_rng else {}
        try:
            text = self.function(game_at(engine, state.copy()), **more)
        except Exception as error:
            fault = say("raised {error}", error=f"{type(error).__name__}: {error}")
            raise Misplay(self.name, game, fault) from error
        if not isinstance(text, str):
            fault = say(
                "returned {it}, but a move is text, as in game.legal_moves().", it=shown(text)
            )
            raise Misplay(self.name, game, fault)
        text = str(text)  # `rng.choice` gives numpy's kind of text
        try:
            return engine.read(state, text)
        except IllegalMove as refusal:
            fault = say(
                "played {move}, which is refused ({rule}): {reason}",
                move=shown(text),
                rule=refusal.rule,
                reason=refusal,
            )
            raise Misplay(self.name, game, fault) from None
