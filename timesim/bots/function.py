"""A user's own bot: a plain function from a game to a move."""

import hashlib
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from types import CellType, CodeType
from typing import Any, ClassVar

import numpy as np

from timesim.bots.base import Bot, Misplay
from timesim.engine import chance
from timesim.engine.batch import Batch, Ints
from timesim.engine.contract import Engine, Json
from timesim.errors import IllegalMove, shown
from timesim.play.game import Game, game_at


@dataclass(frozen=True, repr=False)
class Function(Bot):
    """Hands the function a copy of each game, in which the hidden cards are drawn afresh."""

    function: Callable[[Game], str]

    # It plays one game at a time anyway, and a fault should show soon.
    batch_size: ClassVar[int | None] = 16

    @property
    def name(self) -> str:
        inner = self.function.func if isinstance(self.function, partial) else self.function
        return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")

    def describe(self) -> Json:
        digest = hashlib.sha256(repr(_essence(self.function)).encode()).hexdigest()
        return {"name": self.name, "function": digest[:16]}

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        keys = chance.bits(state.key[games], chance.Stream.GUESSES, decisions)
        guessed = engine.resample(state.select(games), engine.decider(state, games), keys)
        luck = chance.bits(state.key[games], chance.Stream.BOTS, decisions) >> np.uint64(32)
        moves = np.zeros(len(games), np.intp)
        with _generators_kept():
            for row, game in enumerate(games.tolist()):
                # So that a function that draws random numbers can be replayed too.
                random.seed(int(luck[row]))
                np.random.seed(int(luck[row]))  # noqa: NPY002
                moves[row] = self._ask(engine, guessed.select(np.array([row])), game)
        return moves

    def _ask(self, engine: Engine[Any], state: Batch, game: int) -> int:
        try:
            text = self.function(game_at(engine, state.copy()))
        except Exception as error:
            raise Misplay(self.name, game, f"raised {type(error).__name__}: {error}") from error
        if not isinstance(text, str):
            fault = f"returned {shown(text)}, but a move is text, as in game.legal_moves()."
            raise Misplay(self.name, game, fault)
        try:
            return engine.read(state, text)
        except IllegalMove as refusal:
            fault = f"played {shown(text)}, which is refused ({refusal.rule}): {refusal}"
            raise Misplay(self.name, game, fault) from None


@contextmanager
def _generators_kept() -> Iterator[None]:
    """Leave the global random generators as they were."""
    plain, numeric = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(plain)
        np.random.set_state(numeric)  # noqa: NPY002


def _unbound(cell: CellType) -> bool:
    return cell == CellType()


def _essence(thing: object, depth: int = 0) -> object:
    """A function's code and the plain values that it holds, the same in every process."""
    if thing is None or isinstance(thing, str | bytes | int | float | np.number):
        return thing
    parts: Any = ()
    if depth > 8:  # a function may hold itself
        pass
    elif isinstance(thing, CodeType):
        parts = (thing.co_code, thing.co_names, thing.co_consts)
    elif isinstance(thing, partial):
        parts = (thing.func, thing.args, thing.keywords)
    elif isinstance(thing, list | tuple):
        parts = thing
    elif isinstance(thing, set | frozenset):
        return sorted(repr(_essence(item, depth + 1)) for item in thing)
    elif isinstance(thing, dict):
        parts = thing.items()
    elif isinstance(code := getattr(thing, "__code__", None), CodeType):
        cells = getattr(thing, "__closure__", None) or ()
        defaults = [getattr(thing, name, None) for name in ("__defaults__", "__kwdefaults__")]
        held = [cell.cell_contents for cell in cells if not _unbound(cell)]
        parts = (code, defaults, held)
    elif callable(thing) and not depth:
        parts = (type(thing).__call__, getattr(thing, "__dict__", None))
    return [type(thing).__name__, *(_essence(part, depth + 1) for part in parts)]
