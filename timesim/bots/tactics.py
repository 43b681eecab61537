"""What a game may tell `greedy` and `search` about itself."""

from typing import Any, NamedTuple, Protocol

from timesim import catalog
from timesim.bots.ratings import Ratings
from timesim.engine.batch import Array, Ints
from timesim.engine.parameters import Model


class Style(NamedTuple):
    """`greedy` with a leaning. The title and the meaning are `sayable`."""

    title: str
    meaning: str
    weights: dict[str, float]  # those that differ from the defaults


class Tactics(Protocol):
    """A game's own estimates of the future. Prices and scores come from its engine."""

    STYLES: dict[str, Style]
    #: How often a search's guide rates a position, and the most of its moves that are tried.
    LOOKS: int
    WIDTH: int

    @property
    def Weights(self) -> type[Model]: ...

    def rate(self, state: Any, games: Ints, weights: Any) -> Ratings:
        """Some legal moves of each game, at least one, and how good they look."""

    def period(self, state: Any) -> Ints:
        """[game] a number that rises as the game goes on."""

    def horizon(self, state: Any) -> Ints:
        """[game] the period at which a simulation from here stops."""

    def outlook(self, state: Any, weights: Any) -> Array:
        """[player, game] the final score to expect."""


def tactics(game: str) -> Tactics:
    load = catalog.find(game).tactics
    assert load
    return load()
