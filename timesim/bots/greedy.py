"""The bot that takes what looks best now, and its styles."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from timesim import catalog
from timesim.bots import early_end, plain_greedy
from timesim.bots.base import Rater
from timesim.bots.ratings import Avoided, Ratings
from timesim.bots.tactics import tactics
from timesim.engine.batch import Batch, Ints
from timesim.engine.contract import Engine, Json
from timesim.errors import InputError
from timesim.language import say

_SHARE = 8

Settings = tuple[tuple[str, float], ...]


@dataclass(frozen=True, repr=False)
class Greedy(Rater):
    """Rates its moves by a few weights and plays the best. A style is a set of weights."""

    style: str = "greedy"
    settings: Settings = ()  # weights that differ from the style's

    def describe(self) -> Json:
        return {"name": self.style, **dict(self.settings)}

    def rate(
        self,
        engine: Engine[Any],
        state: Batch,
        games: Ints,
        decisions: Ints,
        avoided: Avoided | None = None,
    ) -> Ratings:
        if engine.variant.game.tactics:
            rated = self.by_tactics(engine, state, games)
            return early_end.weighed(engine, state, games, decisions, rated, avoided)
        return plain_greedy.rate(engine, state, games, decisions, avoided)

    def games_a_second(self, engine: Engine[Any]) -> float:
        return 150 if engine.variant.game.tactics else 10

    def by_tactics(self, engine: Engine[Any], state: Batch, games: Ints) -> Ratings:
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
        if (found := catalog.find(game)).tactics:
            weights_of(self, game)
        elif self != Greedy():
            raise InputError(
                say("In {game}, greedy has no styles and no weights.", game=found.title)
            )

    def games(self) -> list[str]:
        """Those that have its style and all of its weights."""
        return [
            game
            for game in catalog.BUILT_IN
            if self.style in ("greedy", *tactics(game).STYLES)
            and all(name in tactics(game).Weights.model_fields for name, _ in self.settings)
        ]


@lru_cache(maxsize=256)
def weights_of(bot: Greedy, game: str) -> Any:
    """The game's `Weights` for a bot."""
    part = tactics(game)
    styles: dict[str, dict[str, float]] = {"greedy": {}}
    styles |= {name: style.weights for name, style in part.STYLES.items()}
    if bot.style not in styles:
        title = catalog.find(game).title
        raise InputError(
            f"{bot.style!r} does not play {title}. Its styles are: {', '.join(styles)}."
        )
    return part.Weights.read({**styles[bot.style], **dict(bot.settings)}, bot.style)
