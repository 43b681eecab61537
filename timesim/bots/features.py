"""What a learning bot notices of a game. It learns what all of that is worth."""

from collections.abc import Mapping
from functools import lru_cache
from math import prod
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from timesim.bots.ratings import Avoided, unless
from timesim.engine import chance
from timesim.engine.batch import Array, Ints, Mask, of_player, runs
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine

#: Numbers by name, each [game] or [..., game]. They count to a sixteenth, and up to 2,047.
Named = Mapping[str, Array]
#: The name of a feature that counts at face value, so that only its errors have to be learned. Of
#: a position, it is the lead that it seems set to add; of a move, how good it seems.
PROMISE = "promise"
#: The name of a trait of moves that are judged whatever the proposer thinks of them.
URGENT = "urgent"
#: In place of a second move.
NOTHING = -1


class Offers(NamedTuple):
    """Some legal moves of several games. `rows` count the games from 0, and none is left out."""

    rows: Ints
    moves: Ints
    #: A move that the first is made for, as an action is after a journey; or NOTHING.
    sequels: Ints
    #: What tells the promising ones from the others, before any is played.
    traits: Named

    def without(self, avoided: Avoided) -> "Offers":
        """A move that is made for an avoided one goes too."""
        sequels = np.where(self.sequels == NOTHING, self.moves, self.sequels)
        return self.only(unless(self.rows, avoided(self.moves) | avoided(sequels)))

    def only(self, i: Ints) -> "Offers":
        traits = {name: numbers[..., i] for name, numbers in self.traits.items()}
        return Offers(self.rows[i], self.moves[i], self.sequels[i], traits)


class Origin(NamedTuple):
    """How imagined positions came about: each by a move in a game of `state`."""

    state: Any
    games: Ints
    moves: Ints


class Positions(Protocol):
    """What the solver asks of a game without secrets."""

    #: The counters, such as the round, that the rules have been seen to read.
    counted: set[str]

    @property
    def engine(self) -> Engine[Any]: ...

    def start(self) -> Any:
        """A batch of one."""

    def step(self, state: Any, moves: Ints) -> None:
        """Play a move in every game. None is cut off, unless its moves are `counted`."""

    def by_chance(self, state: Any) -> Mask:
        """[game] whether chance has had a say in it."""

    def moves_left(self, state: Any) -> Ints:
        """[game] until it is cut off."""

    def numbers(self, state: Any) -> Array:
        """[number, game] as int64, all that tells two positions apart."""


class Features:
    """The plain features, which need only an engine. A game overrides what it can do better.

    Parameters
    ----------
    engine
        The game under the rules in play.

    Examples
    --------
    >>> class RaceFeatures(Features):
    ...     def position(self, state, seats, origin=None):
    ...         return {"squares to go": state.to_go[seats, np.arange(len(state))]}
    """

    #: Whether `learned` is an actor and a critic, which need no `position` and no `offers`.
    actor_critic: ClassVar[bool] = False
    #: Whether a player can know what another does not.
    has_secrets: bool = True
    #: How many of the offers are played and judged for a decision.
    width: int = 24
    #: The same for the shipped weights under the printed rules, whose proposer has had practice;
    #: and how far below its favourite it may rate one of them.
    practised: tuple[int, float] | None = None
    #: How often each is played, with other luck. Once is enough if `position` leaves luck out.
    samples: ClassVar[int] = 12
    #: The copies of games that are judged at once. More take more memory, and hardly less time.
    copies: ClassVar[int] = 8000
    #: The games that a study trains for, and `train` unless it is told otherwise.
    effort: ClassVar[int] = 9000
    #: The games behind its shipped weights: from the fewest players up. The last repeats.
    schooling: ClassVar[tuple[int, ...]] = (20_000, 10_000)
    #: Traits that self-play now and then favours for a whole game, to find out where they lead.
    whims: ClassVar[tuple[str, ...]] = ()
    #: For `expert`: the moves that it tries, its guesses at the hidden cards for each, and how
    #: many more decisions of its own it follows each for.
    tries: ClassVar[int] = 3
    guesses: ClassVar[int] = 24
    depth: ClassVar[int] = 1

    def __init__(self, engine: Engine[Any]) -> None:
        self.engine = engine

    def position(self, state: Any, seats: Ints, origin: Origin | None = None) -> Named:
        """What each game's seat sees. Always the same names, whatever the position.

        With an `origin`, the cards that came to light since are guesses, and best left out.
        """
        standing, every = self.standing(state), np.arange(len(state))
        house = by_side(self.house_rules(state), seats, (seats + 1) % self.engine.players)
        return {
            "seen": self.engine.observe(state, every, seats).T,
            "lead": lead(standing, seats),
            "on turn": self.engine.decider(state, every) == seats,
            **house,
        }

    def secrets(self, state: Any, seats: Ints) -> Named:
        """For a critic: what the engine's observation for each game's seat leaves out."""
        return {}

    def lucky(self, guessed: Any) -> Mask:
        """[game] whether chance may have had a say since the game was guessed."""
        return np.ones(len(guessed), bool)

    def positions(self) -> Positions | None:
        """None if the game is not one for the solver."""
        return None

    def house_rules(self, state: Any) -> dict[str, Array]:
        """[player, game] the house rules' counters, and what `final_bonus` and `ends` say now."""
        if (house := self.engine.house) is None:
            return {}
        counts = zip(house.counters, getattr(state, "counters", ()), strict=False)
        found = {f"counter {counter.label}": count for counter, count in counts}
        if house.rules.takes("final_bonus") and house["final_bonus"]:
            found["final bonus"] = house.for_all("final_bonus", state, np.arange(len(state)))
        if house.endings.ends:
            found["meets the end"] = house.for_all("ends", state, np.arange(len(state)))
        return found

    def rounds_left(self, state: Any) -> Ints:
        """[game] after this one, unless a house rule ends it early. A game with tactics tells."""
        raise NotImplementedError

    def at_rounds_end(self, state: Any, seats: Ints) -> tuple[Any, Array | float]:
        """Roughly the position in which `ends` is next tested, and a lead that may yet be lost."""
        return state, 0

    def progress(self, state: Any) -> Array:
        """[game] roughly how much of it has been played, from 0 to 1."""
        return np.zeros(len(state))

    def standing(self, state: Any) -> Array:
        """[player, game] the scores if the game ended now."""
        scores: Array = self.engine.scores(state)
        if (house := self.engine.house) and house["final_bonus"]:
            scores = scores + house.for_all("final_bonus", state, np.arange(len(state)))
        return scores

    def offers(self, state: Any, games: Ints, luck: Keys) -> Offers:
        """The moves worth a thought: by default all, or evenly spaced ones where there are many.

        A game's `luck` is the same at each of its decisions.
        """
        rows, moves = some_moves(self.engine, state, games, self.width)
        return Offers(rows, moves, np.full(len(rows), NOTHING), {})

    def play(self, state: Any, games: Ints, moves: Ints) -> None:
        """Play imagined moves as far as they can be judged: through any questions that follow."""
        self.engine.step(state, games, moves)

    def is_last_word(self, moves: Ints) -> Mask:
        """Which of its own moves `expert` does not look beyond, short of its `depth`."""
        return np.zeros(len(moves), bool)


@lru_cache(maxsize=16)
def features_of(engine: Engine[Any]) -> Features:
    load = engine.variant.game.features
    return (load() if load else Features)(engine)


def some_moves(
    engine: Engine[Any], state: Any, games: Ints, most: int = Features.width
) -> tuple[Ints, Ints]:
    """As (rows, moves): all legal moves, or evenly spaced ones where there are too many."""
    choices = engine.choices(state, games)
    counts = choices.counts.astype(np.intp)
    taken = np.minimum(counts, most)
    rows, place = runs(taken)
    first = chance.below(counts, state.key[games], chance.Stream.BOTS, np.zeros_like(games))
    moves = choices.pick(rows, (first[rows] + place * counts[rows] // taken[rows]) % counts[rows])
    # Moves that use nothing up are now and then left out, so that every turn comes to an end.
    i = unless(rows, engine.idles(moves) & (state.key[games] % np.uint64(4) == 0)[rows])
    return rows[i], moves[i]


def lead(scores: Array, seats: Ints) -> Array:
    """[game] a seat's lead in [player, game] scores: half over the best rival, half over all."""
    players, own = len(scores), of_player(scores, seats, np.arange(len(seats))).astype(float)
    if players == 1:
        return own
    best = np.where(np.arange(players)[:, None] == seats, -np.inf, scores).max(axis=0)
    ahead: Array = own - (best + (sum(scores) - own) / (players - 1)) / 2
    return ahead


def by_side(each: Named, seats: Ints, rival: Ints) -> dict[str, Array]:
    """From [..., player, game] numbers: a seat's own, the others' mean, and those of one rival.

    The names are the same for any number of players, so that weights can pass between them.
    """
    if not each:
        return {}
    every, players = np.arange(len(seats)), next(iter(each.values())).shape[-2]
    parts = [
        numbers.reshape(prod(numbers.shape[:-2]), players, len(seats)) for numbers in each.values()
    ]
    table = np.concatenate(parts, dtype=np.float32)
    own, one = of_player(table, seats, every), of_player(table, rival, every)
    tables = {"own": own, "others'": one}
    if players > 2:
        tables |= {"others'": (sum(table.swapaxes(0, 1)) - own) / (players - 1), "rival's": one}
    sides, end = {}, 0
    for (name, numbers), part in zip(each.items(), parts, strict=True):
        rows = slice(end, end := end + len(part))
        for side, found in tables.items():
            sides[f"{side} {name}"] = found[rows if numbers.ndim > 2 else rows.start]
    return sides
