"""What a game may tell the audit about itself."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from timesim.bots.base import Bot
from timesim.engine.batch import Ints, Mask
from timesim.engine.contract import Engine, Json
from timesim.lab.run.measuring import vocabulary, watcher
from timesim.lab.vocabulary import quoted

#: In place of an item or a move.
NONE = -1


class Cost(NamedTuple):
    """Rough CPU seconds of two-player games. They set how many are played, so no clock does."""

    batch: float
    game: float


class Part(NamedTuple):
    """A part of the game that one seat can be denied, such as an action."""

    subject: str
    #: In the spoken language, as it follows "without".
    name: str
    #: The `forbid` formula that denies it.
    condition: str
    #: Which moves meet that condition.
    used_by: Callable[[Ints], Mask]


class Item(NamedTuple):
    """A card, or something else that players pick, and that another of its pile could replace."""

    id: str
    pile: int
    is_itinerary: bool = False


class Hints:
    """What the audit can work out from a game's engine and its watcher. A game may know more.

    Parameters
    ----------
    engine
        The game under the rules in play.

    Examples
    --------
    >>> class RaceHints(Hints):
    ...     handicap = "head_start"
    """

    #: The rule that gives each seat a start value, and the key of `setup` that overrides it.
    handicap: ClassVar[str] = "start_points"
    handicap_in_setup: ClassVar[str] = ""
    #: By kind of bot. Those of `search` and `expert` are for one seat.
    costs: ClassVar[Mapping[str, Cost]] = {
        "random": Cost(0.1, 0.0002),
        "greedy": Cost(0.3, 0.002),
        "learned": Cost(0.5, 0.005),
        "search": Cost(4, 0.1),
        "expert": Cost(4, 0.1),
    }

    def __init__(self, engine: Engine[Any]) -> None:
        self.engine = engine

    def sources(self) -> dict[str, tuple[str, str]]:
        """By subject, each source of score that is played for: its metric, and its plain name."""
        named = vocabulary(self.engine).sources().items()
        found = {metric.partition("_")[2] or metric: (metric, name) for metric, name in named}
        found.pop("handicap", None)
        return found

    def strategies(self) -> dict[str, Bot]:
        """By the subject of a source of score, a bot that plays for little else."""
        return {}

    def parts(self) -> list[Part]:
        """What a seat can be denied. By default, each of the watcher's actions."""
        watch, words = watcher(self.engine), vocabulary(self.engine)
        return [
            Part(
                name,
                self.action_name(words.action(f"actions_{name}")),
                f"action == '{name}'",
                partial(_has_verb, watch.verb_of, verb),
            )
            for name, verb in watch.actions.items()
        ]

    def action_name(self, word: str) -> str:
        """An action as a sentence names it. A bare verb needs quotation marks."""
        return quoted(word)

    def with_handicap(self, extra: Sequence[int]) -> Json | None:
        """The change of rules that starts each seat so much richer. None if there is no such."""
        if own := getattr(self.engine.setup, self.handicap_in_setup, None):
            return {f"setup.{self.handicap_in_setup}": np.add(own, extra).tolist()}
        usual = getattr(self.engine.rules, self.handicap, None)
        if self.engine.house is None or usual is None:
            return None
        if isinstance(usual, str):
            terms = (f" + {n} * (seat == {seat + 1})" for seat, n in enumerate(extra) if n)
            return {self.handicap: f"({usual}){''.join(terms)}"}
        return {self.handicap: np.add(usual, extra).tolist()}

    def items(self) -> list[Item]:
        """What can be valued by experiment. The next three methods number them in this order."""
        return []

    def item_name(self, item: Item) -> str:
        """In the spoken language."""
        return item.id

    def picked(self, state: Any, games: Ints, moves: Ints) -> Ints:
        """The item that each of these moves is about to take, or NONE."""
        return np.full(len(games), NONE)

    def replace(self, state: Any, moves: Ints, items: Ints) -> Ints:
        """In each game of the batch, put an item in place of the one that its move would take.

        Returns the moves that take the new ones, or NONE where the bot is to choose.
        """
        return moves


def _has_verb(verb_of: Callable[[Ints], Ints], verb: int, moves: Ints) -> Mask:
    return np.equal(verb_of(moves), verb)


@lru_cache(maxsize=16)
def hints_of(engine: Engine[Any]) -> Hints:
    """The game's own hints, or the plain ones."""
    load = engine.variant.game.hints
    return (load() if load else Hints)(engine)
