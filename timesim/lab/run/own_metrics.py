"""A user's own metrics: functions from a finished game to a number."""

from collections.abc import Callable, Collection, Mapping
from numbers import Real
from typing import Any

import numpy as np

from timesim.bots import generators
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints
from timesim.engine.contract import Json
from timesim.errors import InputError, shown
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part
from timesim.play.game import Game

MAX_METRIC = 1e150  # beyond it, the squares of a study's values would overflow
Metrics = Mapping[str, Callable[[Any], Any]]


def read(metrics: object) -> Metrics:
    if metrics is None:
        return {}
    if not isinstance(metrics, Mapping) or not all(
        isinstance(name, str) and callable(metric) for name, metric in metrics.items()
    ):
        raise InputError(f"metrics: must be a dict of functions by name, not {shown(metrics)}.")
    return dict(metrics)


def columns(
    metrics: Metrics, taken: Collection[str], match: Match, deals: Ints, state: Batch, part: Part
) -> dict[str, Array]:
    """[game] by metric, for a finished batch. `taken` are the names of the built-in ones."""
    for name in metrics.keys() & taken:
        raise InputError(f"metrics: {shown(name)} is the name of a built-in metric.")
    found = {name: np.zeros(len(deals)) for name in metrics}
    if not found:
        return found
    luck = chance.bits(state.key, chance.Stream.BOTS, part.decisions) >> np.uint64(32)
    with generators.borrowed() as seed:
        for i, (deal, moves) in enumerate(zip(deals.tolist(), part.script.by_game(), strict=True)):
            end = state.select(np.array([i]))
            for name, metric in metrics.items():
                seed(int(luck[i]))
                found[name][i] = _value(name, metric, FinishedGame(match, deal, moves, end), deal)
    return found


class FinishedGame:
    """What one metric is given. It is replayed as a `Game` only if the metric needs that."""

    def __init__(self, match: Match, deal: int, moves: Ints, state: Batch) -> None:
        self._match, self._deal, self._moves, self._end = match, deal, moves, state
        self.name, self.players = match.engine.name, match.engine.players
        self._game: Game | None = None

    def snapshot(self) -> Json:
        if self._game is not None:
            return self._game.snapshot()
        return self._match.engine.snapshot(self._end)

    @property
    def moves(self) -> list[str]:
        if self._game is not None:
            return self._game.moves
        return [self._match.engine.write(move) for move in self._moves.tolist()]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # as when it is copied, before it has any attributes
            raise AttributeError(name)
        if self._game is None:
            self._game = self._match.replay(self._deal, self._moves)
        return getattr(self._game, name)


def _value(name: str, metric: Callable[[Any], Any], game: FinishedGame, deal: int) -> float:
    try:
        value = metric(game)
    except Exception as error:
        raise InputError(f"metrics: {shown(name)} failed in game {deal}: {error!r}") from error
    if value is None:
        return np.nan
    if not isinstance(value, Real | np.bool_):
        raise InputError(
            f"metrics: {shown(name)} must give a number, a truth value or None, "
            f"but gave {shown(value)} in game {deal}."
        )
    size = abs(value) if isinstance(value, int) else abs(float(value))
    if size > MAX_METRIC:
        raise InputError(
            f"metrics: {shown(name)} must give a number from {-MAX_METRIC:g} to {MAX_METRIC:g}, "
            f"but gave {shown(value)} in game {deal}."
        )
    return float(value)
