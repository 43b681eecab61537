"""Weights at work on a game: proposing moves, playing them on copies, and judging the outcome."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from math import erf, pi, sqrt
from typing import Any, NamedTuple

import numpy as np

from timesim.bots import network
from timesim.bots.features import NOTHING, PROMISE, URGENT, Offers, Origin, features_of, lead
from timesim.bots.network import Network
from timesim.bots.ratings import Avoided, Ratings
from timesim.bots.weights import DOUBT, GAIN, Weights
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, Mask, where
from timesim.engine.chance import Keys, Stream
from timesim.engine.contract import Engine

_GUESSES = 1 << 20  # keys for each decision; more than any search needs
_RANKS = 2**20  # a proposer's answers are told apart up to this many steps from 0

#: Changes the proposer's ratings of some offers, to explore.
Nudge = Callable[[Offers, Array], Array]


def guess(
    engine: Engine[Any], state: Batch, games: Ints, decisions: Ints, number: Ints | int = 0
) -> Any:
    """Copies of the games in which all that the decider cannot see is drawn afresh."""
    keys = chance.bits(state.key[games], Stream.GUESSES, decisions * _GUESSES + number)
    return engine.resample(state.select(games), engine.decider(state, games), keys)


class Options(NamedTuple):
    """The moves that were judged, by game, in the proposer's order."""

    rows: Ints
    moves: Ints
    values: Array  # the final lead to expect after each
    leads: Array  # the same by the scores and the position's promise alone
    over: Mask  # whether it ends the game
    seen: Array  # [input, option] the position that it leads to
    traits: Array  # [input, option] the move itself

    def best(self, values: Array | None = None) -> Ints:
        """Each game's option of the highest value. Among equals the proposer's order decides."""
        values = self.values if values is None else values
        starts = where(np.diff(self.rows, prepend=-1) != 0)
        top = where(values == np.maximum.reduceat(values, starts)[self.rows])
        return top[where(np.diff(self.rows[top], prepend=-1) != 0)]


class Judge:
    """A learned bot's opinions, for batches of positions of one engine."""

    def __init__(self, engine: Engine[Any], weights: Weights) -> None:
        self.engine, self.weights, self.features = engine, weights, features_of(engine)
        #: How many games to consider at once, so that all of their copies make about one batch.
        self.batch_size = max(engine.batch_size // self.features.width, 1)

    @cached_property
    def networks(self) -> tuple[Network, Network]:
        """The judge and the proposer, with the inputs that these rules give them."""
        games = np.zeros(1, np.intp)
        state = self.engine.start(chance.keys(0, games))
        seen = self.features.position(state, games)
        traits = self.features.offers(state, games, state.key).traits
        return (
            self.weights.judge.reading(network.names_of(seen)),
            self.weights.proposer.reading(network.names_of(traits)),
        )

    def rate(
        self, state: Batch, games: Ints, decisions: Ints, avoided: Avoided | None = None
    ) -> Ratings:
        """The moves that it considers in each game, with the final lead that it expects of each."""
        parts = []
        for rows in self.parts(len(games)):
            guessed = guess(self.engine, state, games[rows], decisions[rows])
            options = self.consider(guessed, state.key[games[rows]], avoided=avoided)
            # Among equals the proposer's order decides, in which luck has a say.
            place = np.arange(len(options.rows)) - options.rows.searchsorted(options.rows)
            values = options.values - place * self.weights.record.unit * 2.0**-24
            parts.append(Ratings(rows[options.rows], options.moves, values))
        return Ratings.joined(parts)

    def decide(self, guessed: Batch, games: Ints, luck: Keys) -> tuple[Ints, Array]:
        """The best move in each of some guessed games, and the final lead to expect of it."""
        moves, values = np.zeros(len(games), np.intp), np.zeros(len(games))
        for rows in self.parts(len(games)):
            whole = len(rows) == len(guessed)
            options = self.consider(guessed if whole else guessed.select(games[rows]), luck[rows])
            best = options.best()
            moves[rows], values[rows] = options.moves[best], options.values[best]
        return moves, values

    def parts(self, games: int) -> Iterator[Ints]:
        """The rows of so many games, a few at a time."""
        yield from np.array_split(np.arange(games), max(-(-games // self.batch_size), 1))

    def consider(
        self,
        guessed: Batch,
        luck: Keys,
        width: int | None = None,
        nudge: Nudge | None = None,
        avoided: Avoided | None = None,
    ) -> Options:
        """Play the most promising moves of each game on copies, and judge where they lead."""
        games = np.arange(len(guessed))
        offers, traits = self._shortlist(
            guessed, games, luck, width or self.features.width, nudge, avoided
        )
        return self.outcomes(guessed, offers, luck)._replace(traits=traits)

    def outcomes(self, guessed: Batch, offers: Offers, luck: Keys) -> Options:
        """Where these moves lead, on average. `luck` is by game."""
        if (samples := self.features.samples) == 1:
            return self._played(guessed, offers, luck)
        engine, games, values = self.engine, len(guessed), list[Array]()
        at_once = max(engine.batch_size // max(len(offers.rows), 1), 1)
        for first in range(0, samples, at_once):
            count = min(at_once, samples - first)
            number, game = np.divmod(np.arange(count * games), games)
            rows = (offers.rows + games * np.arange(count)[:, None]).ravel()
            again = Offers(rows, np.tile(offers.moves, count), np.tile(offers.sequels, count), {})
            other = guess(engine, guessed, game, game * 0, first + number)
            played = self._played(other, again, luck[game])
            values += list(played.values.reshape(count, -1))
        one = Options._make(part[..., : len(offers.rows)] for part in played)
        return one._replace(values=np.add.accumulate(values)[-1] / samples)

    def _played(self, guessed: Batch, offers: Offers, luck: Keys) -> Options:
        engine, (rows, moves, sequels, _) = self.engine, offers
        after = guessed.select(rows)
        engine.step(after, np.arange(len(rows)), moves)
        last = moves.copy()
        if (i := where(sequels != NOTHING)).size:
            i = i[engine.is_legal(after, i, sequels[i])]
            engine.step(after, i, sequels[i])
            last[i] = sequels[i]
        while (i := where(self.features.unfinished(after))).size:
            engine.step(after, i, self._shortlist(after, i, luck[rows[i]], 1)[0].moves)

        seats = engine.decider(guessed, np.arange(len(guessed)))[rows]
        leads, seen = self.look(after, seats, Origin(guessed, rows, last))
        over = engine.over(after)
        values = leads + self.networks[0](seen)[GAIN] * self.weights.record.unit * ~over
        return Options(rows, moves, values, leads, over, seen, seen[:0])

    def _shortlist(
        self,
        state: Batch,
        games: Ints,
        luck: Keys,
        width: int,
        nudge: Nudge | None = None,
        avoided: Avoided | None = None,
    ) -> tuple[Offers, Array]:
        """Each game's best offers by the proposer, in order, and their [input, offer] traits."""
        offers = self.features.offers(state, games, luck)
        if avoided:
            offers = offers.without(avoided)
        rows, moves, sequels, named = offers
        traits = network.inputs(named, len(rows))
        ratings = self.networks[1](traits)[0] + _promise(self.networks[1], traits)
        if URGENT in named:
            ratings += 200 * named[URGENT]
        ratings = nudge(offers, ratings) if nudge else ratings
        rank = (ratings * -network.SIGNAL_STEPS).clip(-_RANKS, _RANKS).astype(np.int64) + _RANKS
        # Luck breaks ties, so that no slot, column or cell is favoured.
        lot = chance.bits(state.key[games][rows], Stream.BOTS, moves + (sequels + 1 << 20))
        order = (rows << 42 | rank << 20 | (lot >> np.uint64(44)).astype(np.int64)).argsort(
            kind="stable"
        )
        counts = np.bincount(rows, minlength=len(games))
        i = order[np.arange(len(rows)) - (counts.cumsum() - counts)[rows[order]] < width]
        return Offers(rows[i], moves[i], sequels[i], {}), traits.take(i, axis=1)

    def look(self, state: Batch, seats: Ints, origin: Origin | None = None) -> tuple[Array, Array]:
        """[game] each seat's lead with what it promises, and [input, game] what it sees."""
        seen = network.inputs(self.features.position(state, seats, origin), len(state))
        leads = lead(self.features.standing(state), seats) + _promise(self.networks[0], seen)
        if (i := where(self.engine.over(state))).size:
            leads[i] = lead(self.engine.scores(state)[:, i], seats[i])
        return leads, seen

    def outlook(self, state: Batch, seats: Ints) -> tuple[Array, Array]:
        """[game] the final lead that each seat may expect, and its standard deviation."""
        leads, seen = self.look(state, seats)
        answers = self.networks[0](seen) * self.weights.record.unit * ~self.engine.over(state)
        doubt = np.maximum(answers[DOUBT], self.weights.record.unit / 16)
        return leads + answers[GAIN], doubt * sqrt(pi / 2)

    def spread(self, state: Batch, seats: Ints) -> Array:
        """[game] the standard deviation of each seat's final lead, from what it can see."""
        return self.outlook(state, seats)[1]

    def leads(self, state: Batch) -> Array:
        """[player, game] the final lead that each player may expect, from what they can see.

        A lead is over the best of the others and over their mean, in equal parts.
        """
        return self._outlooks(state)[0]

    def chances(self, state: Batch) -> Array:
        """[player, game] each player's chance to win. They add up to 1."""
        leads, spreads = self._outlooks(state)
        # Each seat sees its own hand only, so the table as a whole knows more than any of them.
        leads -= leads.mean(axis=0)
        spread = spreads.mean(axis=0)
        odds = 1e-9 + (1 + np.vectorize(erf, otypes=[float])(leads / spread / sqrt(2))) / 2
        odds **= 1 + (len(leads) - 2) * _CROWDING
        if (i := where(self.engine.over(state))).size:
            odds[:, i] = self.engine.winners(state.select(i))
        chances: Array = odds / odds.sum(axis=0)
        return chances

    def _outlooks(self, state: Batch) -> tuple[Array, Array]:
        seats = (np.full(len(state), seat) for seat in range(self.engine.players))
        leads, spreads = zip(*(self.outlook(state, seat) for seat in seats), strict=True)
        return np.array(leads), np.array(spreads)


def _promise(reader: Network, table: Array) -> Array | float:
    """[game] from [input, game] features."""
    if PROMISE not in reader.names:
        return 0.0
    promised: Array = table[reader.names.index(PROMISE)] / network.INPUT_STEPS
    return promised


#: With more players, a winner has to be further ahead of their mean.
_CROWDING = 0.5


@lru_cache(maxsize=16)
def judge_of(engine: Engine[Any], weights: Weights) -> Judge:
    return Judge(engine, weights)
