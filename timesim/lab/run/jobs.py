"""One run of games, as a worker plays it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from timesim.bots import generators
from timesim.bots.base import Random
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, where
from timesim.engine.contract import Engine, Json
from timesim.errors import InputError, shown
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import watcher
from timesim.lab.run.parts import Part
from timesim.play.game import Game

MAX_METRIC = 1e150  # beyond it, the squares of a study's values would overflow
Metrics = Mapping[str, Callable[[Any], Any]]
Script = tuple[Array, Ints]  # the moves game after game, and how many each game has


@dataclass(frozen=True, eq=False)
class Job:
    """A match, and what to keep of its games."""

    match: Match
    keeps_moves: bool = False
    measured: bool = False
    metrics: Metrics = field(default_factory=dict)
    source: Part | None = None  # games that were played before, whose moves are only repeated

    @property
    def quick(self) -> bool:
        """Whether a full batch is sure to take only seconds."""
        return not self.metrics and (self.source is not None or is_random(self.match))

    @property
    def batch_size(self) -> int:
        return (self.match if self.source is None else self.match.engine).batch_size

    def task(self, deals: range) -> tuple[Callable[..., Part], tuple[Any, ...]]:
        """A call that plays these games, with no more data than it needs."""
        if (source := self.source) is None:
            return self.play, (deals,)
        script = source.moves_of(deals), source.decisions[deals.start : deals.stop]
        return replace(self, source=None).play, (deals, script)

    def play(self, deals: range, script: Script | None = None) -> Part:
        match, engine = self.match, self.match.engine
        if not (self.keeps_moves or self.measured):
            return Part(*match.play(deals))
        state, record = engine.start(chance.keys(match.seed, np.array(deals))), list[Ints]()
        if not self.measured:
            decisions = match.finish(state, deals, record)
            return outcome(engine, state, decisions, _by_game(record, decisions))

        watch = watcher(engine)(engine, state)
        if script is None:
            decisions = match.finish(state, deals, record, watch.step)
            script = _by_game(record, decisions), decisions
        else:
            _repeat(*script, watch.step)
        moves, decisions = script
        part = outcome(engine, state, decisions, moves)
        columns = watch.columns(part.shares.T, decisions)
        columns |= self._own_columns(deals, state, part, columns)
        kept = moves if self.keeps_moves else None
        return replace(part, moves=kept, columns=columns, tallies=watch.tallies(part.shares.T))

    def _own_columns(
        self, deals: range, state: Batch, part: Part, taken: Mapping[str, Any]
    ) -> dict[str, Array]:
        for name in self.metrics.keys() & {*taken, *part.basics()}:
            raise InputError(f"metrics: {shown(name)} is the name of a built-in metric.")
        columns = {name: np.zeros(len(deals)) for name in self.metrics}
        if not columns:
            return columns
        scripts = np.split(np.asarray(part.moves), part.decisions.cumsum()[:-1])
        luck = chance.bits(state.key, chance.Stream.BOTS, part.decisions) >> np.uint64(32)
        with generators.borrowed() as seed:
            for i, (deal, moves) in enumerate(zip(deals, scripts, strict=True)):
                game = Finished(self.match, deal, moves, state.select(np.array([i])))
                for name, metric in self.metrics.items():
                    seed(int(luck[i]))
                    columns[name][i] = _value(name, metric, game, deal)
        return columns


def is_random(match: Match) -> bool:
    return all(isinstance(bot, Random) for bot in match.bots)


def outcome(engine: Engine[Any], state: Batch, decisions: Ints, moves: Array | None = None) -> Part:
    return Part(engine.scores(state).T.astype(np.int64), engine.winners(state).T, decisions, moves)


def _by_game(record: list[Ints], decisions: Ints) -> Array:
    """The moves game after game, from each step's moves in the games that were still running."""
    first, script = decisions.cumsum() - decisions, np.zeros(decisions.sum(), np.int64)
    for number, moves in enumerate(record):
        script[first[decisions > number] + number] = moves
    return script.astype(np.int32) if script.max(initial=0) < 2**31 else script


def _repeat(script: Array, lengths: Ints, step: Callable[[Ints, Ints], object]) -> None:
    first = lengths.cumsum() - lengths
    for number in range(lengths.max(initial=0)):
        games = where(lengths > number)
        step(games, script[first[games] + number].astype(np.intp))


def replayed(match: Match, deal: int, moves: Ints) -> Game:
    game = Game(match.engine, match.seed, deal)
    for move in moves.tolist():
        game.play(match.engine.write(move))
    return game


class Finished:
    """What a user's metric is given. It is replayed as a `Game` only if the metric needs that."""

    def __init__(self, match: Match, deal: int, moves: Ints, state: Batch) -> None:
        self._match, self._deal, self._moves, self._end = match, deal, moves, state
        self.name, self.players = match.engine.name, match.engine.players

    def snapshot(self) -> Json:
        return self._match.engine.snapshot(self._end)

    @cached_property
    def moves(self) -> list[str]:
        return [self._match.engine.write(move) for move in self._moves.tolist()]

    @cached_property
    def _game(self) -> Game:
        return replayed(self._match, self._deal, self._moves)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # as when it is copied, before it has any attributes
            raise AttributeError(name)
        return getattr(self._game, name)


def _value(name: str, metric: Callable[[Any], Any], game: Finished, deal: int) -> float:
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


def read_metrics(metrics: object) -> Metrics:
    if metrics is None:
        return {}
    if not isinstance(metrics, Mapping) or not all(
        isinstance(name, str) and callable(metric) for name, metric in metrics.items()
    ):
        raise InputError(f"metrics: must be a dict of functions by name, not {shown(metrics)}.")
    return dict(metrics)
