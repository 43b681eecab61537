"""The exact solution of a small game for two without chance or secrets.

A search over batches lists every position that can be reached. Results then pass backward from the
finished games. Results are the first player's: 1 for a win, 0 for a draw, -1 for a loss.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from timesim.bots.base import Rater
from timesim.bots.features import Positions, features_of
from timesim.bots.ratings import Avoided, Ratings, allowed
from timesim.engine import chance
from timesim.engine.batch import ONLY, Array, Batch, Ints, Mask, joined, runs, where
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine, Json, listed
from timesim.engine.variant import Variant, shared_engine
from timesim.errors import InputError
from timesim.language import numeral, say

MOST_POSITIONS = 1_200_000
_MOST_MOVES = 20_000_000  # between all positions together
_MOST_NUMBERS = 40_000_000  # in the positions that wait to be searched
_MOST_RESULTS = 100_000_000  # kept for a game that can be cut off
#: The random games that tell whether a search is worth starting, and their length.
_PROBES, _PROBE_MOVES = 4096, 60


class _Unsolvable(Exception):
    pass


class _Graph(NamedTuple):
    """Positions are numbered in the order in which they were found. The start is 0."""

    codes: Keys  # [position]
    signs: Array  # [position] 1 where the first player decides, else -1
    results: Array  # [position] if the game ended there
    counts: Ints  # [position] of its moves; 0 where the game is over
    targets: Ints  # [move] the position that each leads to, by the position that it is made in


class _Results(NamedTuple):
    #: [moves left, position] With more moves left, the last `period` rows repeat.
    table: Array
    period: int = 1
    #: [position] in a game that can go round in circles, the moves that it takes to force that.
    distances: Array | None = None

    def at(self, positions: Ints, left: Ints) -> Array:
        first = len(self.table) - self.period
        rows = np.where(left < first, left, first + (left - first) % self.period)
        found: Array = self.table[rows, positions]
        return found


class Solution:
    """What best play makes of every position of one variant.

    Attributes
    ----------
    result
        The first player's share of the win: 1, 0.5 for a draw, or 0.
    positions
        How many can be reached, the finished ones included.
    """

    def __init__(self, positions: Positions, codes: Keys, results: _Results) -> None:
        self._engine, self._game, self._results = positions.engine, positions, results
        self._order = codes.argsort().astype(np.int32)
        self._codes = codes[self._order]
        self.positions = len(codes)
        self.result = float(self.chances(positions.start())[0, 0])

    def _find(self, state: Batch) -> tuple[Ints, Mask]:
        places, known = _search(self._codes, _codes(self._game, state))
        return self._order[places], known

    def covers(self, state: Batch) -> Mask:
        """[game] whether play can lead to the position. One that was edited may be unknown."""
        return self._find(state)[1] | self._engine.over(state)

    def chances(self, state: Batch) -> Array:
        """[player, game] each one's share of the win with best play; NaN unless it `covers` it."""
        found, known = self._find(state)
        results = np.where(known, self._results.at(found, self._game.moves_left(state)), np.nan)
        results = np.where(self._engine.over(state), _results_now(self._engine, state), results)
        shares: Array = np.array([1 + results, 1 - results]) / 2
        return shares

    def rate(self, state: Batch, games: Ints, avoided: Avoided | None = None) -> Ratings:
        """Every legal move, by the mover's share of the win."""
        engine, parts = self._engine, []
        for rows, moves in _in_batches(engine, state, games, avoided):
            after, every = state.select(games[rows]), np.arange(len(rows))
            seats = engine.decider(after, every)
            engine.step(after, every, moves)
            values = np.nan_to_num(self.chances(after)[seats, every], nan=0.25)
            if (distances := self._results.distances) is not None:
                # Or a winner would wander until the game is about to be cut off.
                far = distances[self._find(after)[0]] * ~engine.over(after)
                values -= (values == 1) * far / len(self._results.table) / 1024
            values -= np.isin(moves, engine.extra_moves) * 2.0**-30  # none is made for nothing
            parts.append(Ratings(rows, moves, values))
        return Ratings.joined(parts)


def solve(engine: Engine[Any]) -> Solution | None:
    """None if the game has chance, secrets, more than two players or too many positions."""
    return _solved(engine.variant)


@lru_cache(maxsize=16)
def _solved(variant: Variant) -> Solution | None:
    engine = shared_engine(variant)
    if engine.players != 2 or (positions := features_of(engine).positions()) is None:
        return None
    try:
        _probe(positions)
        graph = None
        while graph is None:
            graph = _explore(positions)
        most = int(positions.moves_left(positions.start())[0])
        return Solution(
            positions, graph.codes, _backward(graph, most) or _by_moves_left(graph, most)
        )
    except _Unsolvable:
        return None


def _codes(positions: Positions, state: Batch) -> Keys:
    """[game] 64 bits for each position. Among a million, two agree in one game of 30 million."""
    numbers = positions.numbers(state).view(np.uint64)
    codes: Keys = np.einsum("n,ng->g", chance.keys(0, np.arange(len(numbers))), numbers)
    return codes


def _search(ordered: Keys, codes: Keys) -> tuple[Ints, Mask]:
    places = np.minimum(ordered.searchsorted(codes), len(ordered) - 1)
    return places, ordered[places] == codes


def _results_now(engine: Engine[Any], state: Batch) -> Array:
    first, second = engine.winners(state).astype(np.int8)
    results: Array = first - second
    return results


def _in_batches(
    engine: Engine[Any], state: Batch, games: Ints, avoided: Avoided | None = None
) -> Iterator[tuple[Ints, Ints]]:
    """All legal moves of the games as (rows, moves), a batch's worth at a time."""
    size = max(engine.batch_size, 1)
    for first in range(0, len(games), size):
        rows, moves = listed(engine.choices(state, games[first : first + size]))
        kept = allowed(rows, moves, avoided)
        for i in np.array_split(kept, -(-len(kept) // size)):
            yield first + rows[i], moves[i]


def _step(positions: Positions, state: Batch, moves: Ints) -> None:
    positions.step(state, moves)
    if positions.by_chance(state).any():
        raise _Unsolvable


def _probe(positions: Positions) -> None:
    """Give up early if random games meet chance, or hardly ever meet each other."""
    engine, luck = positions.engine, chance.keys(0, np.arange(_PROBES))
    if positions.by_chance(start := positions.start()).any():
        raise _Unsolvable
    state = start.select(ONLY.repeat(_PROBES))
    for number in range(_PROBE_MOVES):
        if not (going := where(~engine.over(state))).size:
            return
        state, every = state.select(going), np.arange(len(going))
        choices = engine.choices(state, every)
        nth = chance.below(choices.counts, luck[every], chance.Stream.BOTS, every * 0 + number)
        _step(positions, state, choices.pick(every, nth))
        # Chao's lower bound on the number of kinds, from those that were met once and twice.
        met = np.unique(_codes(positions, state), return_counts=True)[1]
        if (met == 1).sum() ** 2 / (2 * (met == 2).sum() + 2) > 1.5 * MOST_POSITIONS:
            raise _Unsolvable


def _explore(positions: Positions) -> _Graph | None:
    """None if the game turned out to read a counter, so that the search has to start again."""
    engine, state, counted = positions.engine, positions.start(), set(positions.counted)
    size, known = len(positions.numbers(state)), _codes(positions, state)
    levels, targets, total = [], [known[:0]], 0
    for left in range(int(positions.moves_left(state)[0]), -1, -1):
        every, counts = np.arange(len(state)), np.zeros(len(state), np.intp)
        signs = (1 - 2 * engine.decider(state, every)).astype(np.int8)
        levels.append((_codes(positions, state), signs, _results_now(engine, state), counts))
        going, found, waiting = where(~engine.over(state) & (left > 0)), [], 0
        for rows, moves in _in_batches(engine, state, going):
            np.add.at(counts, going[rows], 1)
            _step(positions, after := state.select(going[rows]), moves)
            if positions.counted != counted:
                return None
            targets.append(_codes(positions, after))
            codes, first = np.unique(targets[-1], return_index=True)
            new = ~_search(known, codes)[1]
            known = np.insert(known, known.searchsorted(codes[new]), codes[new])
            found.append(after.select(first[new]))
            total, waiting = total + len(moves), waiting + len(found[-1])
            if len(known) > MOST_POSITIONS or total > _MOST_MOVES or waiting * size > _MOST_NUMBERS:
                raise _Unsolvable
        if not waiting:
            break
        state = joined(found)
    if positions.counted != counted:
        return None
    codes, signs, results, counts = map(np.concatenate, zip(*levels, strict=True))
    order = codes.argsort().astype(np.int32)
    numbers = np.concatenate([order[known.searchsorted(each)] for each in targets])
    return _Graph(codes, signs, results, counts, numbers)


def _best(signs: Array, counts: Ints, results: Array) -> Array:
    """[position] the best for its decider, of the [move] results of its `counts` moves."""
    best: Array = np.maximum.reduceat(results * signs.repeat(counts), counts.cumsum() - counts)
    return best * signs


def _spans(starts: Ints, lengths: Ints) -> Ints:
    run, place = runs(lengths)
    indices: Ints = starts[run] + place
    return indices


def _backward(graph: _Graph, most: int) -> _Results | None:
    """Settle each position once all that follow it are. None if a game can outlast `most` moves."""
    _, signs, results, counts, targets = graph
    results, unsettled, starts = results.copy(), counts.copy(), counts.cumsum() - counts
    sources = np.arange(len(counts), dtype=np.int32).repeat(counts)[targets.argsort()]
    arrivals = np.bincount(targets, minlength=len(counts))
    first_arrival, settled = arrivals.cumsum() - arrivals, where(counts == 0)
    for _ in range(most):
        before = sources[_spans(first_arrival[settled], arrivals[settled])]
        np.subtract.at(unsettled, before, 1)
        if not (settled := np.unique(before[unsettled[before] == 0])).size:
            break
        following = targets[_spans(starts[settled], counts[settled])]
        results[settled] = _best(signs[settled], counts[settled], results[following])
    return None if unsettled.any() else _Results(results[None])


def _by_moves_left(graph: _Graph, most: int) -> _Results:
    """For a game that can be cut off: results with 0, 1, 2… moves left, until they repeat."""
    _, signs, results, counts, targets = graph
    going, distances = where(counts > 0), np.zeros(len(counts), np.int32)
    rows = {results.tobytes(): 0}
    while len(rows) <= most:
        before, results = results, results.copy()
        results[going] = _best(signs[going], counts[going], before[targets])
        if results.tobytes() in rows:
            break
        distances[results != before] = rows[results.tobytes()] = len(rows)
        if len(rows) * len(results) > _MOST_RESULTS:
            raise _Unsolvable
    table = np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), -1)
    return _Results(table, len(rows) - rows[results.tobytes()], distances)


@dataclass(frozen=True, repr=False)
class Perfect(Rater):
    """Plays by the solution."""

    def describe(self) -> Json:
        return {"name": "perfect"}

    def rate(
        self,
        engine: Engine[Any],
        state: Batch,
        games: Ints,
        decisions: Ints,
        avoided: Avoided | None = None,
    ) -> Ratings:
        return self._solution(engine).rate(state, games, avoided)

    def check_rules(self, engine: Engine[Any]) -> None:
        self._solution(engine)

    def _solution(self, engine: Engine[Any]) -> Solution:
        if (solution := solve(engine)) is None:
            raise InputError(
                say(
                    "{game} cannot be played perfectly. That needs two players, no chance, no "
                    "secrets and at most {most} positions. The best bot for it is expert.",
                    game=engine.title,
                    most=numeral(MOST_POSITIONS),
                )
            )
        return solution
