"""What games cost, in counted work. No clock has a say, so a seed gives one audit everywhere."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from timesim.bots import registry
from timesim.bots.actor_critic import ActorCritic
from timesim.bots.features import features_of
from timesim.bots.search import search
from timesim.bots.shortlist import Shortlist
from timesim.bots.survey import survey_of
from timesim.bots.weights import Weights
from timesim.engine.batch import Batch, Ints, where
from timesim.engine.contract import Engine

SEARCH_BUDGET = 24  # simulations a decision, for the audit's `search`
_POSITIONS = 16
#: Seconds for each time that a batch's arrays are read: once, for each game, and for each of a
#: game's numbers and moves. They are fitted to the times of five bots in thirteen kit games.
_READ, _GAME, _NUMBER = 2.7e-6, 3.5e-9, 1.6e-10


class Cost(NamedTuple):
    """Rough CPU seconds: of a batch however small, and of each game in it."""

    batch: float
    game: float


@lru_cache(maxsize=64)
def of_a_decision(engine: Engine[Any], bot: str) -> Cost:
    """From how often the rules touch their state while that kind of bot decides a few positions."""
    positions = survey_of(engine).positions
    if not (running := where(~engine.over(positions))).size:
        return Cost(_READ, _GAME)
    state = positions.select(running[np.arange(_POSITIONS) * len(running) // _POSITIONS])
    size = sum(a.size for a in vars(state).values() if isinstance(a, np.ndarray)) / _POSITIONS
    size += len(engine.actions)
    reads = list[int]()  # the games in each batch that was read

    def read(batch: Batch, name: str) -> Any:
        value = object.__getattribute__(batch, name)
        if name == "__dict__" or isinstance(value, np.ndarray):
            reads.append(len(object.__getattribute__(batch, "__dict__").get("key", ())))
        return value

    # Copies keep the class, so all that a bot tries out is counted too.
    counting = type(type(state).__name__, (type(state),), {"__getattribute__": read})
    object.__setattr__(state, "__class__", counting)
    games = np.arange(_POSITIONS)
    engine.step(state, games, _chooser(engine, bot)(state, games, games * 0))
    return Cost(_READ * len(reads), (_GAME + _NUMBER * size) * sum(reads) / _POSITIONS)


def _chooser(engine: Engine[Any], bot: str) -> Callable[[Any, Ints, Ints], Ints]:
    """A bot that learns has not done so yet, but works as hard. An unknown one counts as slow."""
    if bot in ("random", "greedy"):
        return partial(registry.bot(bot).choose, engine)
    if bot not in ("learned", "perfect", "expert"):
        return partial(registry.bot("search", budget=SEARCH_BUDGET).choose, engine)
    blank = Weights.blank(engine.name, engine.players)
    kind = ActorCritic if features_of(engine).actor_critic else Shortlist
    judge = kind(engine, blank.noting(foresight=float(bot == "learned")))
    if bot == "expert":
        searched = partial(search, engine, judge.guide, judge.guide.budget)
        return lambda state, games, decisions: searched(state, games, decisions, None).best()
    return lambda *asked: judge.rate(*asked).best()
