"""What a formula may read, and where the values come from."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, partial, reduce
from typing import Any, Self

import numpy as np

from timesim.engine.batch import Array, Ints, of_player
from timesim.engine.formulas.arithmetic import Others, whole
from timesim.language import sayable


class Sight(IntEnum):
    """How much a parameter sees. Each takes in those before it."""

    START = 0
    POSITION = 1
    MOVE = 2


@dataclass(frozen=True)
class Name:
    """`value(scope)` gives whole numbers, or indices into `words` if it has those.

    A function `takes` words, and is handed their indices: -1 for a word that is none of them.
    """

    value: Callable[..., Any]
    meaning: str
    sight: Sight = Sight.POSITION
    words: tuple[str, ...] = ()
    takes: tuple[tuple[str, ...], ...] = ()
    #: Whether a formula may spell it with capitals, as a heading is.
    any_case: bool = False
    #: Whether only the player knows its value.
    secret: bool = False


def name(
    meaning: str,
    sight: Sight = Sight.POSITION,
    words: tuple[str, ...] = (),
    takes: tuple[tuple[str, ...], ...] = (),
) -> Callable[[Callable[..., Any]], Name]:
    """Makes a method of a `Scope` a name for formulas. `meaning` is a `sayable`."""
    return lambda value: Name(value, meaning, sight, words, takes)


class Scope:
    """One player in each of some games. A game's subclass adds its own names, and `scores`.

    Each value is worked out when it is first read, so a scope holds only until the state changes.
    A game may repeat. Its state keeps `counters`, an array of [counter, player, game], and
    `action_uses`, one of [extra action, game] for the mover's turn.
    """

    def __init__(self, state: Any, games: Ints, player: Ints) -> None:
        self.state, self.games, self.player = state, games, player
        #: What the names of a move read. Its form is the game's own.
        self.move: Any = None
        self._values: dict[Name, Array] = {}
        self._of_move: dict[Name, Array] = {}
        self._of_others: dict[Others, Array] = {}
        self._is_everyone = False

    def scores(self) -> Ints:
        """[player, game] of `self.games`."""
        raise NotImplementedError

    def using(self, action: Ints) -> Self:
        """With extra actions in view, by their numbers."""
        raise NotImplementedError

    def at(self, move: Any) -> Self:
        """The same position, with a move in view. Its arrays broadcast against [game]."""
        other = copy(self)
        other.move, other._of_move = move, {}
        return other

    def read(self, name: Name, *words: Ints) -> Array:
        if words:
            return whole(name.value(self, *words))
        known = self._of_move if name.sight == Sight.MOVE else self._values
        if name not in known:
            known[name] = whole(name.value(self))
        return known[name]

    def value(self, names: Mapping[str, Name], word: str | Others, *words: Ints) -> Array:
        """What a formula reads by that word."""
        if isinstance(word, str):
            return self.read(names[word], *words)
        if word not in self._of_others:
            everyone = self if self._is_everyone else self._everyone
            players = self.state.counters.shape[1]
            each = whole(word.formula(partial(everyone.value, names)))
            each = np.broadcast_to(each, len(everyone.games)).reshape(players, -1)
            rows = np.arange(len(self.games)) % max(each.shape[1], 1)
            others = (of_player(each, (self.player + n) % players, rows) for n in range(1, players))
            self._of_others[word] = reduce(word.join, others)
        return self._of_others[word]

    @cached_property
    def _everyone(self) -> "Scope":
        """Each player in turn, in all of its games. Formulas within formulas share this one."""
        seats = np.arange(self.state.counters.shape[1])
        everyone = type(self)(
            self.state, np.tile(self.games, len(seats)), seats.repeat(len(self.games))
        )
        everyone._is_everyone = True
        return everyone

    def own(self, array: Array) -> Array:
        """[..., game] the player's entries of a state's [..., player, game] array."""
        return of_player(array, self.player, self.games)

    @cached_property
    def _leads(self) -> Ints:
        """[player, game] how far each is ahead of the player."""
        scores = self.scores()
        leads: Ints = scores - self._own_score(scores)
        return leads

    def _own_score(self, scores: Ints) -> Ints:
        return of_player(scores, self.player, np.arange(len(self.games)))

    @name(sayable("The player's seat, from 1."), Sight.START)
    def seat(self) -> Any:
        return self.player + 1

    @name(sayable("The player's score."))
    def score(self) -> Any:
        return self._own_score(self.scores())

    @name(sayable("1, plus the number of players with a higher score."))
    def rank(self) -> Any:
        return 1 + (self._leads > 0).sum(axis=0)

    @name(sayable("The highest score, less the player's own."))
    def behind(self) -> Any:
        return self._leads.max(axis=0)

    @name(sayable("Whether nobody has a higher score, and somebody has a lower one."))
    def leading(self) -> Any:
        return (self._leads.max(axis=0) == 0) & (self._leads.min(axis=0) < 0)

    @name(sayable("Whether nobody has a lower score, and somebody has a higher one."))
    def trailing(self) -> Any:
        return (self._leads.min(axis=0) == 0) & (self._leads.max(axis=0) > 0)


def declared(scope: type[Scope]) -> dict[str, Name]:
    """A scope's names, those that all games share first."""
    members = (member for kind in reversed(scope.__mro__) for member in vars(kind).items())
    return {word: member for word, member in members if isinstance(member, Name)}
