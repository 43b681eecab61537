"""Games of a learning bot against itself, and what is kept of them to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

import numpy as np

from timesim.bots.features import Offers, lead
from timesim.bots.guesses import guess
from timesim.bots.network import INPUT_STEPS
from timesim.bots.shortlist import Options, Shortlist
from timesim.bots.weights import Weights
from timesim.engine import chance
from timesim.engine.batch import Array, Ints, keep_freed_memory, where
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine
from timesim.errors import InputError

MOST_DECISIONS = 20_000
#: In the judge's unit: the noise on every move's value, and the most that a whim adds.
_NOISE, _WHIM = 0.02, 0.2
_WHIMSICAL = 0.3  # the share of the players who have a whim
_BLUNDERS = 0.03  # the share of the moves that are drawn by lot from those judged
_ONLOOKERS = 0.2  # the share of the positions that some seat, on turn or not, also learns from
_SPARE = 0.2
_STRAYS = 2  # about so many of the offers that are judged get there whatever the proposer thinks
_UNSEEN = -1e9  # the value in a decision's unused places


@dataclass(frozen=True)
class Experience:
    """Positions as a seat saw them, by game, then by seat, then in order; and decisions."""

    seen: Array  # [position, input]
    leads: Array  # [position] the seat's lead at that time
    finals: Array  # [position] its lead at the end of the game
    #: [position] what exploring cost it before its next position, by the judge's own account.
    regrets: Array
    to_go: Array  # [position] how many more of that seat and game follow
    spare: Array  # [position] whether its game may be set aside, to check what others teach
    traits: Array  # [decision, place, input] of the moves that were judged
    values: Array  # [decision, place] and the verdicts

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))


def self_play(engine: Engine[Any], weights: Weights, seed: int, deals: range) -> Experience:
    """Play these games. What comes of each depends only on the weights, the seed and its number."""
    keep_freed_memory()
    judge = Shortlist(engine, weights)
    parts = (np.array(deals)[rows] for rows in judge.parts(len(deals)))
    return Experience.joined([_Table(judge, chance.keys(seed, part)).play() for part in parts])


def _uniform(keys: Keys, count: Ints | int) -> Array:
    """From 0 to 1, with neither."""
    drawn = chance.bits(keys, chance.Stream.BOTS, np.atleast_1d(count) + (1 << 44))
    return ((drawn >> np.uint64(40)) + 0.5) / 2**24


class _Table:
    """One batch of games in progress."""

    def __init__(self, judge: Shortlist, keys: Keys) -> None:
        self.judge, self.engine, self.unit = judge, judge.engine, judge.weights.record.unit
        self.state = self.engine.start(keys)
        self.width = judge.features.width
        seats = np.arange(self.engine.players)[:, None]
        self.regret = np.zeros((len(seats), len(keys)))  # [player, game] so far

        # [player, game] the trait that each favours, as an input of the proposer, and how much.
        names = judge.networks[1].names
        whims = np.array([names.index(name) for name in judge.features.whims] or [0])
        self.whim = whims[(_uniform(keys, seats) * len(whims)).astype(np.intp)]
        whimsical = (_uniform(keys, seats + 1000) < _WHIMSICAL) & bool(judge.features.whims)
        self.liking = _uniform(keys, seats + 2000) * whimsical

        self.positions: list[tuple[Array, ...]] = []  # each: games, seats, leads, regrets, seen
        self.decisions: list[tuple[Array, ...]] = []  # each: games, traits, values

    def play(self) -> Experience:
        for number in range(MOST_DECISIONS):
            if not (games := where(~self.engine.over(self.state))).size:
                return self._experience()
            self._move(games, number)
        raise InputError(f"A game of self-play had not ended after {MOST_DECISIONS:,} moves.")

    def _move(self, games: Ints, number: int) -> None:
        judge, engine, state = self.judge, self.engine, self.state
        seats = engine.decider(state, games)
        guessed = guess(engine, state, games, np.full(len(games), number))
        self._look_on(games, guessed.key)
        nudge = partial(
            self._nudged, guessed.key, self.whim[seats, games], self.liking[seats, games]
        )
        options = judge.consider(guessed, state.key[games], self.width, nudge)
        rows, best = options.rows, options.best()
        place = np.arange(len(rows)) - rows.searchsorted(rows)

        lot = _uniform(guessed.key[rows], place + 2)
        blunders = _uniform(guessed.key, 0) < _BLUNDERS
        fancy = _NOISE * np.log(lot / (1 - lot))
        if len(options.traits):
            favoured = options.traits[self.whim[seats, games][rows], np.arange(len(rows))]
            fancy += _WHIM * self.liking[seats, games][rows] * np.minimum(favoured / INPUT_STEPS, 2)
        chosen = options.best(np.where(blunders[rows], lot, options.values + fancy * self.unit))

        # What the mover throws away, the others gain.
        regret = options.values[best] - options.values[chosen]
        own = np.arange(engine.players)[:, None] == seats
        self.regret[:, games] += np.where(own, regret, -regret / max(engine.players - 1, 1))
        self._keep_decisions(games, options, place)
        engine.step(state, games, options.moves[chosen])
        if judge.features.samples == 1:
            i = where(~options.over[chosen])
            self._keep(games[i], seats[i], options.leads[chosen[i]], options.seen[:, chosen[i]])
        elif (i := where(~engine.over(state)[games])).size:
            # Luck shows in these features, so only the real outcome fits what follows.
            self._keep(games[i], seats[i], *judge.look(state.select(games[i]), seats[i]))

    def _nudged(self, keys: Keys, whim: Ints, liking: Array, offers: Offers, rated: Array) -> Array:
        """Lift a few offers by lot, so that the proposer learns of what it overlooks."""
        rows, names = offers.rows, self.judge.networks[1].names
        lot = _uniform(keys[rows], (offers.moves + (offers.sequels + 1 << 20)) % (1 << 43))
        lifted: Array = rated + 100 * (lot * np.bincount(rows)[rows] < _STRAYS - 0.5)
        for name in self.judge.features.whims:
            mine = liking * (whim == names.index(name))
            lifted += 3 * mine[rows] * np.minimum(offers.traits[name], 2)
        return lifted

    def _look_on(self, games: Ints, keys: Keys) -> None:
        """The judge is also asked about real positions, and for players who are not on turn."""
        lot = _uniform(keys, 1) / _ONLOOKERS
        if (i := where(lot < 1)).size:
            seats = (lot[i] * self.engine.players).astype(np.intp)
            self._keep(games[i], seats, *self.judge.look(self.state.select(games[i]), seats))

    def _keep(self, games: Ints, seats: Ints, leads: Array, seen: Array) -> None:
        self.positions.append((games, seats, leads, self.regret[seats, games], seen.T))

    def _keep_decisions(self, games: Ints, options: Options, place: Ints) -> None:
        traits = np.zeros((len(games), self.width, len(options.traits)), np.int16)
        values = np.full((len(games), self.width), _UNSEEN, np.float32)
        traits[options.rows, place] = options.traits.T
        values[options.rows, place] = options.values - options.values[options.best()][options.rows]
        i = where((np.bincount(options.rows) > 1) & bool(len(options.traits)))
        self.decisions.append((games[i], traits[i], values[i]))

    def _experience(self) -> Experience:
        none = np.zeros(0, np.intp)  # so that even a game of one move leaves arrays
        seen = np.zeros((len(self.judge.networks[0].names), 0), np.int16)
        self._keep(none, none, none * 1.0, seen)
        games, seats, leads, regrets, seen = map(np.concatenate, zip(*self.positions, strict=True))
        line = games * self.engine.players + seats
        order = line.argsort(kind="stable")
        games, seats, regrets, line = games[order], seats[order], regrets[order], line[order]
        to_go = line.searchsorted(line, "right") - np.arange(len(line)) - 1
        regrets = np.where(to_go > 0, np.roll(regrets, -1), self.regret[seats, games]) - regrets
        finals = lead(self.engine.scores(self.state)[:, games], seats)

        deciding, traits, values = map(np.concatenate, zip(*self.decisions, strict=True))
        i = deciding.argsort(kind="stable")
        spare = _uniform(self.state.key[games], 3000) < _SPARE
        positions = seen[order], leads[order], finals, regrets, to_go, spare
        return Experience(*positions, traits[i], values[i])
