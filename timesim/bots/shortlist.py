"""How `learned` plays a game with features of its own.

The proposer picks a few moves, the engine plays them on copies, and the judge rates the outcomes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import erf, inf, pi, sqrt
from typing import Any, NamedTuple

import numpy as np

from timesim.bots import network, plain_greedy, stored
from timesim.bots.features import NOTHING, PROMISE, URGENT, Offers, Origin, lead
from timesim.bots.guesses import guess
from timesim.bots.judge import Judge
from timesim.bots.network import Network
from timesim.bots.ratings import Avoided, Ratings
from timesim.bots.search import STEPS, Guide
from timesim.bots.survey import survey_of
from timesim.bots.weights import DOUBT, GAIN, Weights
from timesim.engine import chance
from timesim.engine.batch import ONLY, Array, Batch, Ints, Mask, where
from timesim.engine.chance import Keys, Stream
from timesim.engine.contract import Engine

_PATIENCE = 3  # decisions that a simulation allows each player, for one of its own
_LEAST_GAIN = 0.1  # points, for which an extra action is worth a move
_TEST_DECISIONS = 10_000  # of `greedy`, to calibrate the chances before any training
_RANKS = 2**20  # a proposer's answers are told apart up to this many steps from 0

#: Changes the proposer's ratings of some offers, to explore.
Nudge = Callable[[Offers, Array], Array]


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


class Shortlist(Judge):
    def __init__(self, engine: Engine[Any], weights: Weights) -> None:
        super().__init__(engine, weights)
        variant, features = engine.variant, self.features
        shipped = stored.is_shipped(variant) and stored.shipped(variant.game, variant.players)
        self._width, self._gap = (weights == shipped and features.practised) or (
            features.width,
            inf,
        )
        #: How many games to consider at once, so that all of their copies make about one batch.
        self.batch_size = max(min(engine.batch_size, features.copies) // self._width, 1)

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
        """By the final lead that it expects. Where it considers only one move, that gets 0."""
        parts = []
        for rows in self.parts(len(games)):
            guessed = guess(self.engine, state, games[rows], decisions[rows])
            luck = state.key[games[rows]]
            offers, _ = self._shortlist(guessed, luck, self._width, self._gap, avoided=avoided)
            # Among equals the proposer's order decides, in which luck has a say.
            first = offers.rows.searchsorted(offers.rows)
            values = (first - np.arange(len(first))) * self.weights.record.unit * 2.0**-24
            if (i := where(np.bincount(offers.rows)[offers.rows] > 1)).size:
                values[i] += self.outcomes(guessed, offers.only(i), luck).values
            parts.append(Ratings(rows[offers.rows], offers.moves, values))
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
        gap = inf if width else self._gap
        offers, traits = self._shortlist(guessed, luck, width or self._width, gap, nudge, avoided)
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
        last, going = moves.copy(), sequels == NOTHING
        if (i := where(~going)).size:
            self.features.play(after, i, moves[i])
            i = i[engine.is_legal(after, i, sequels[i])]
            last[i], going[i] = sequels[i], True
        self.features.play(after, where(going), last[going])

        seats = engine.decider(guessed, np.arange(len(guessed)))[rows]
        leads, seen = self.look(after, seats, Origin(guessed, rows, last))
        over = engine.over(after)
        values = leads + self.networks[0](seen)[GAIN] * self.weights.record.unit * ~over
        if engine.extra_moves.size:
            self._like_with_like(guessed, offers, values, seats, ~over)
        return Options(rows, moves, values, leads, over, seen, seen[:0])

    def _like_with_like(
        self, guessed: Batch, offers: Offers, values: Array, seats: Ints, running: Mask
    ) -> None:
        """Value an extra action as the best other move, and what it adds to the position.

        The judge hopes too much of a turn that is yet to be played, so any delay would look good.
        """
        extra, best = np.isin(offers.moves, self.engine.extra_moves), np.full(len(guessed), -np.inf)
        np.maximum.at(best, offers.rows[~extra], values[~extra])
        if (i := where(extra & running & np.isfinite(best)[offers.rows])).size:
            now = self.outlook(guessed.select(offers.rows[i]), seats[i])[0]
            values[i] += best[offers.rows[i]] - now - _LEAST_GAIN

    def _shortlist(
        self,
        state: Batch,
        luck: Keys,
        width: int,
        gap: float,
        nudge: Nudge | None = None,
        avoided: Avoided | None = None,
    ) -> tuple[Offers, Array]:
        """Each game's best offers by the proposer, in order, and their [input, offer] traits."""
        offers = self.features.offers(state, np.arange(len(state)), luck)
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
        lot = chance.bits(state.key[rows], Stream.BOTS, moves + (sequels + 1 << 20))
        order = (rows << 42 | rank << 20 | (lot >> np.uint64(44)).astype(np.int64)).argsort(
            kind="stable"
        )
        counts, ratings = np.bincount(rows), ratings[order]
        first = (counts.cumsum() - counts).repeat(counts)
        i = order[(np.arange(len(rows)) - first < width) & (ratings >= ratings[first] - gap)]
        return Offers(rows, moves, sequels, {}).only(i), traits.take(i, axis=1)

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
        if self.weights.judge.is_blank:
            return leads, np.full(len(leads), survey_of(self.engine).spread)
        doubt = np.maximum(answers[DOUBT], self.weights.record.unit / 16)
        return leads + answers[GAIN], doubt * sqrt(pi / 2)

    def leads(self, state: Batch) -> Array:
        return self._outlooks(state)[0]

    def _logits(self, state: Batch) -> Array:
        leads, spreads = self._outlooks(state)
        # Each seat sees its own hand only, so the table as a whole knows more than any of them.
        logits: Array = leads / spreads.mean(axis=0) * _STEEPNESS[len(leads) - 2]
        return logits

    @property
    def _test_games(self) -> int:
        """Under the rules that it has learned, it knows how far off it usually is."""
        record, variant = self.weights.record, self.engine.variant
        if self.weights.judge.is_blank:
            length = max(survey_of(self.engine).decisions, 1)
            return int(np.clip(_TEST_DECISIONS / length, 50, 1000))
        known = (record.players, record.rules) == (variant.players, stored.changed_rules(variant))
        return 0 if known else self.features.effort // 16

    def _choose(self, state: Batch, games: Ints, decisions: Ints) -> Ints:
        if not self.weights.judge.is_blank:
            return super()._choose(state, games, decisions)
        return plain_greedy.rate(self.engine, state, games, decisions).best(state.key[games])

    def _outlooks(self, state: Batch) -> tuple[Array, Array]:
        seats = (np.full(len(state), seat) for seat in range(self.engine.players))
        leads, spreads = zip(*(self.outlook(state, seat) for seat in seats), strict=True)
        return np.array(leads), np.array(spreads)

    def play_on(self, guessed: Batch, luck: Keys, decisions: int) -> None:
        for _ in range(decisions):
            if not (going := where(~self.engine.over(guessed))).size:
                break
            self.engine.step(guessed, going, self.decide(guessed, going, luck[going])[0])

    def try_out(self, guessed: Batch, moves: Ints, luck: Keys) -> tuple[Array, Array]:
        seats = self.engine.decider(guessed, np.arange(len(guessed)))
        doubt = self.outlook(guessed, seats)[1]
        leads = self.guide.judge(guessed, moves, seats, luck) / STEPS
        return leads, (1 + np.vectorize(erf, otypes=[float])(leads / doubt / sqrt(2))) / 2

    @property
    def spread(self) -> float:
        return float(self.outlook(self.engine.start(chance.keys(0, ONLY)), ONLY)[1][0])

    @property
    def guide(self) -> Guide:
        return _Guide(self)


def _promise(reader: Network, table: Array) -> Array | float:
    """[game] from [input, game] features."""
    if PROMISE not in reader.names:
        return 0.0
    promised: Array = table[reader.names.index(PROMISE)] / network.INPUT_STEPS
    return promised


#: From two players up: the logit of a lead that is as large as its standard deviation.
_STEEPNESS = (0.84, 1.05, 1.07, 1.1)


@dataclass(frozen=True)
class _Guide:
    """Lets `learned` play all seats for a few decisions, and takes its verdict on the last."""

    owner: Shortlist
    looks: int = 1
    caution: float = 0

    @property
    def budget(self) -> int:
        return self.owner.features.tries * self.owner.features.guesses

    def width(self, budget: int) -> int:
        return self.owner.features.tries

    def propose(self, state: Batch, luck: Keys, avoided: Avoided | None = None) -> Ratings:
        options = self.owner.consider(state, luck, self.owner.features.width * 3, avoided=avoided)
        # An extra action is left where `learned` would leave it: simulations favour any delay.
        wanted = ~np.isin(options.moves, self.owner.engine.extra_moves)
        wanted[options.best()] = True
        return Ratings(options.rows[wanted], options.moves[wanted], options.values[wanted])

    def judge(self, state: Batch, moves: Ints, seats: Ints, luck: Keys) -> Array:
        owner, engine, features = self.owner, self.owner.engine, self.owner.features
        verdicts, decided = np.zeros(len(state)), np.zeros(len(state), np.intp)
        judged = features.is_last_word(moves)
        if (i := where(judged)).size:
            last_words = Offers(np.arange(len(i)), moves[i], np.full(len(i), NOTHING), {})
            verdicts[i] = owner.outcomes(state.select(i), last_words, luck[i]).values
        going = where(~judged)
        engine.step(state, going, moves[going])
        for _ in range(features.depth * engine.players * _PATIENCE):
            if not (going := going[~engine.over(state)[going]]).size:
                break
            moves, verdicts[going] = owner.decide(state, going, luck[going])
            own = engine.decider(state, going) == seats[going]
            decided[going] += own
            done = own & ((decided[going] == features.depth) | features.is_last_word(moves))
            judged[going] = done
            engine.step(state, going := going[~done], moves[~done])
        if (i := where(~judged)).size:
            verdicts[i] = owner.outlook(state.select(i), seats[i])[0]
        return (verdicts * STEPS).round()
