"""The contract between a game's rules and everything that plays them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import numpy as np

from timesim.engine.batch import ONLY, Array, Batch, Ints, Mask, runs, where
from timesim.engine.chance import Keys
from timesim.engine.description import Description
from timesim.engine.events import Recorder, Step
from timesim.engine.formulas.house import House
from timesim.engine.layout import Layout
from timesim.engine.parameters import Model
from timesim.engine.variant import Variant, shared_engine

S = TypeVar("S", bound=Batch)
Json = dict[str, Any]


class Choices(Protocol):
    """The legal moves of several games, counted but not listed."""

    @property
    def counts(self) -> Ints:
        """[row] how many moves each of the games has."""

    def pick(self, rows: Ints, nth: Ints) -> Ints:
        """The `nth` move of each of these rows. A row may repeat."""


def listed(choices: Choices) -> tuple[Ints, Ints]:
    """Every move of every game, as (row, move), by row."""
    rows, nth = runs(choices.counts)
    return rows, choices.pick(rows, nth)


class Engine(ABC, Generic[S]):
    """One game under one set of rules, for a number of players and a start position.

    Moves are integers. `games` are indices into a batch, each at most once. The methods that
    deal in text take a batch of one.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    player_range: ClassVar[range]
    rules_model: ClassVar[type[Model]]
    setup_model: ClassVar[type[Model]]
    #: Snapshot keys whose lists have no order.
    unordered: ClassVar[frozenset[str]] = frozenset()
    #: What `scores` counts.
    score_unit: ClassVar[str]
    #: Its house rules, if its rules are `HouseRules`.
    house: House | None = None

    def __init__(self, variant: Variant) -> None:
        """Raises `InputError` if the variant's parts cannot be played together."""
        self.variant = variant
        self.players = variant.players
        self.rules: Any = variant.rules
        self.setup: Any = variant.setup

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker makes its own arrays. On unpickled ones, numpy's `ufunc.at` is five times slower.
        return shared_engine, (self.variant,)

    @classmethod
    def edition(cls, game: Description) -> str:
        """For `Variant.edition`: what the code of a game that is being designed is right now."""
        return ""

    def check(self) -> None:
        """Raises `InputError` if the game's code has a fault that would make a study wrong."""

    @property
    @abstractmethod
    def batch_size(self) -> int:
        """How many games to play at once: enough to hide numpy's overhead, in bounded memory."""

    @abstractmethod
    def start(self, keys: Keys) -> S:
        """One new game per key."""

    @abstractmethod
    def over(self, state: S) -> Mask:
        """[game]"""

    def cut_off(self, state: S) -> Mask:
        """[game] which were ended by a limit on their length, and not by their rules."""
        return np.zeros(len(state), bool)

    @abstractmethod
    def decider(self, state: S, games: Ints) -> Ints:
        """The player who moves or answers next."""

    @abstractmethod
    def choices(self, state: S, games: Ints) -> Choices:
        """The legal moves of games that are not over. Their order is the same in any batch."""

    def is_legal(self, state: S, games: Ints, moves: Ints) -> Mask:
        """Whether each move is among its game's `choices`. Here a game may repeat, or be over."""
        legal = np.zeros(len(games), bool)
        if (running := where(~self.over(state)[games])).size:
            rows, listed_moves = listed(self.choices(state, games[running]))
            legal[running[rows[listed_moves == moves[running][rows]]]] = True
        return legal

    @property
    @abstractmethod
    def actions(self) -> Ints:
        """[action] every move that could ever be legal, once. Agents are trained on this order.

        The extra actions of house rules come last.
        """

    @cached_property
    def extra_moves(self) -> Ints:
        """[extra action] the move that uses each of those that the house rules add."""
        count = len(self.house.actions) if self.house else 0
        return self.actions[len(self.actions) - count :] if count else np.zeros(0, np.intp)

    def action_of(self, moves: Ints) -> Ints:
        """Each move's place in `actions`, or -1 if it has none."""
        order = self._actions_by_move
        found = order.take(self.actions.searchsorted(moves, sorter=order), mode="clip")
        return np.where(self.actions[found] == moves, found, -1)

    @cached_property
    def _actions_by_move(self) -> Ints:
        return self.actions.argsort()

    def action_mask(self, state: S, games: Ints) -> Mask:
        """[row, action] which are legal for the decider. Here a game may repeat, or be over."""
        mask = np.zeros((len(games), len(self.actions)), bool)
        if (running := where(~self.over(state)[games])).size:
            rows, moves = listed(self.choices(state, games[running]))
            known = where((action := self.action_of(moves)) >= 0)
            mask[running[rows[known]], action[known]] = True
        return mask

    @property
    @abstractmethod
    def layout(self) -> Layout:
        """The parts of an observation, which `layout.split` takes apart."""

    @abstractmethod
    def observe(self, state: S, games: Ints, seats: Ints, spare: Array | None = None) -> Array:
        """[row, number] as float32, what each seat may see. Here a game may repeat, or be over.

        `spare` is an array of that shape, which it may overwrite and return.
        """

    @abstractmethod
    def step(self, state: S, games: Ints, moves: Ints, log: Recorder | None = None) -> None:
        """Play one legal move in each of the games, up to the next decision."""

    @abstractmethod
    def resample(self, state: S, seats: Ints, keys: Keys) -> S:
        """Draw afresh, in place, all that each game's seat may not see. Returns the state.

        The result depends only on what the seat sees and on `keys`, which become the games' keys.
        """

    def idles(self, moves: Ints) -> Mask:
        """Which moves use nothing up under some rules, so that a bot could repeat them for ever."""
        return np.zeros(len(moves), bool)

    @abstractmethod
    def scores(self, state: S) -> Ints:
        """[player, game]"""

    @abstractmethod
    def winners(self, state: S) -> Mask:
        """[player, game], for games that are over."""

    @abstractmethod
    def read(self, state: S, text: str) -> int:
        """The legal move that the text means. Raises `IllegalMove` otherwise."""

    @abstractmethod
    def write(self, move: int) -> str:
        """A move's text. Moves are listed in the order of their integers."""

    def words(self, move: int) -> tuple[str, ...]:
        """A move's verb, and then each of its choices."""
        return tuple(self.write(move).split())

    @abstractmethod
    def narrate(self, kind: str, facts: Mapping[str, Any]) -> Step:
        """A recorded event as a sentence."""

    @abstractmethod
    def prompt(self, state: S) -> str:
        """The open question as a sentence, or '' if there is none."""

    def rules_in_play(self) -> Json:
        """The rules as they are written, but with any default that follows from the players."""
        return self.variant.rules.written()

    def glossary(self, state: S, parameter: str) -> list[Json]:
        """The names that a parameter's formula may read, with their values for the decider."""
        if self.house is None:
            return []
        return self.house.glossary(
            parameter, self.house.scope(state, ONLY, self.decider(state, ONLY))
        )

    @abstractmethod
    def snapshot(self, state: S) -> Json:
        """The position as public, plain data."""

    @abstractmethod
    def view(self, state: S) -> Json:
        """All that a board or a figure needs to draw the position and offer its moves."""
