"""The bot that takes what looks best now, and its styles."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from timesim import catalog
from timesim.bots.base import Bot
from timesim.bots.ratings import Ratings
from timesim.bots.tactics import tactics
from timesim.engine.batch import Batch, Ints
from timesim.engine.contract import Engine, Json
from timesim.errors import InputError

_SHARE = 8

Settings = tuple[tuple[str, float], ...]


@dataclass(frozen=True, repr=False)
class Greedy(Bot):
    """Rates its moves by a few weights and plays the best. A style is a set of weights."""

    style: str = "greedy"
    settings: Settings = ()  # weights that differ from the style's

    def describe(self) -> Json:
        return {"name": self.style, **dict(self.settings)}

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        return self.rate(engine, state, games).best()

    def rate(self, engine: Engine[Any], state: Batch, games: Ints) -> Ratings:
        """Some legal moves of each game, at least one, and how much it likes them."""
        rate, weights = tactics(engine.name).rate, weights_of(self, engine.name)
        # A game has dozens of moves to rate, so far fewer fit into memory at once.
        parts = -(-len(games) * _SHARE // max(engine.batch_size, _SHARE))
        every = np.array_split(np.arange(len(games)), max(parts, 1))
        return Ratings.joined(rate(state, games[rows], weights).of(rows) for rows in every)

    def weights(self, game: str | None = None) -> dict[str, float]:
        if game is None:
            if len(games := self.games()) != 1:
                raise InputError(
                    f"game: the weights of {self.name} differ by game. "
                    f"Choose from: {', '.join(games)}."
                )
            game = games[0]
        return dict(weights_of(self, catalog.find(game).name))

    def check(self, game: str) -> None:
        weights_of(self, game)

    def games(self) -> list[str]:
        """Those that have its style and all of its weights."""
        return [
            game
            for game in catalog.BUILT_IN
            if self.style in tactics(game).STYLES
            and all(name in tactics(game).Weights.model_fields for name, _ in self.settings)
        ]


@lru_cache(maxsize=256)
def weights_of(bot: Greedy, game: str) -> Any:
    """The game's `Weights` for a bot."""
    part = tactics(game)
    if bot.style not in part.STYLES:
        title = catalog.find(game).title
        raise InputError(
            f"{bot.style!r} does not play {title}. Its styles are: {', '.join(part.STYLES)}."
        )
    return part.Weights.read({**part.STYLES[bot.style], **dict(bot.settings)}, bot.style)
