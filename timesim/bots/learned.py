"""The bots that play by what self-play has taught them: `learned` and `expert`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from timesim import catalog
from timesim.bots import early_end, plain_greedy, stored
from timesim.bots.actor_critic import ActorCritic
from timesim.bots.base import Bot, Rater
from timesim.bots.judge import Judge
from timesim.bots.planner import PlainGuide
from timesim.bots.ratings import Avoided, Ratings
from timesim.bots.search import search
from timesim.bots.shortlist import Shortlist
from timesim.bots.solver import solve
from timesim.bots.weights import Weights
from timesim.engine.batch import Batch, Ints, where
from timesim.engine.contract import Engine, Json
from timesim.engine.variant import Variant
from timesim.errors import InputError, shown
from timesim.formats.files import FilePath
from timesim.language import numeral, say

if TYPE_CHECKING:
    from pandas import DataFrame

_BEHIND = 0.03  # of the wins


@dataclass(frozen=True, repr=False, eq=False)
class Learned(Rater):
    """Plays its most promising moves on copies of the game, and picks the position it likes best.

    `timesim.train` and `timesim.load_bot` give one with weights of its own, which it plays by under
    any rules. The bot of the name `"learned"` takes weights for whatever rules it meets.

    Examples
    --------
    >>> bot = timesim.train("trekking", games=100, seed=1, days=1)
    >>> bot.save("short.npz")
    >>> timesim.simulate("trekking", games=10, bots=[bot, "greedy"], days=1)
    """

    own: Weights | None = None
    #: What a study has found or trained for it. It travels with the bot to the workers.
    _prepared: dict[str, Weights] = field(default_factory=dict, compare=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Learned) and self.own == other.own

    def __hash__(self) -> int:
        return hash(self.own)

    def describe(self) -> Json:
        return {"name": "learned", **({"weights": self.own.digest} if self.own else {})}

    def check(self, game: str) -> None:
        if self.own and self.own.record.game != (playing := catalog.find(game)).name:
            raise InputError(
                say(
                    "{bot} has learned {other}, and does not play {game}.",
                    bot=self.name,
                    other=shown(self.own.record.game),
                    game=playing.title,
                )
            )

    def games_a_second(self, engine: Engine[Any]) -> float:
        return 70

    def prepared_for(self, variant: Variant) -> bool:
        return variant.digest in self._prepared

    def adopt(self, variant: Variant, weights: Weights) -> None:
        """Play that variant by these weights from now on."""
        self._prepared[variant.digest] = weights

    def weights_for(self, variant: Variant) -> Weights:
        """Those that it would play by now. This never trains."""
        return self.own or self._prepared.get(variant.digest) or stored.at_hand(variant)

    def judge(self, engine: Engine[Any]) -> Judge:
        """Its opinions of batches of positions and moves."""
        return judge_of(engine, self.weights_for(engine.variant))

    def rate(
        self,
        engine: Engine[Any],
        state: Batch,
        games: Ints,
        decisions: Ints,
        avoided: Avoided | None = None,
    ) -> Ratings:
        solution, parts = solve(engine), []
        solved = solution.covers(state.select(games)) if solution else np.zeros(len(games), bool)
        if solution and (i := where(solved)).size:
            parts.append(solution.rate(state, games[i], avoided).of(i))
        if (i := where(~solved)).size:
            judge = self.judge(engine)
            rate = partial(plain_greedy.rate, engine) if _untrained(judge) else judge.rate
            parts.append(rate(state, games[i], decisions[i], avoided).of(i))
        return early_end.weighed(engine, state, games, decisions, Ratings.joined(parts), avoided)

    def remarks(self, variant: Variant) -> list[str]:
        weights = self.weights_for(variant)
        if not (curve := weights.record.curve):
            return []
        if weights.is_actor_critic:  # in many small games, greedy cannot be beaten
            return [verdict(weights)] * (curve[-1].win_rate < 1 / weights.record.players - _BEHIND)
        return [verdict(weights)] * (not _past_greedy(weights))

    def _trained(self) -> Weights:
        if self.own is None:
            raise InputError(
                "This bot takes its weights from the rules that it meets. "
                "For one with weights of its own, use timesim.train."
            )
        return self.own

    def save(self, path: FilePath) -> None:
        """Write its weights to a file that `timesim.load_bot` reads.

        Parameters
        ----------
        path
            By custom it ends in `.npz`. A file of that name is replaced.

        Examples
        --------
        >>> bot.save("capped.npz")
        """
        self._trained().save(path)

    @property
    def verdict(self) -> str:
        """How it did against `greedy` at the end of its training, in words."""
        return verdict(self._trained())

    @property
    def curve(self) -> "DataFrame":
        """By games of self-play, its matches against `greedy`: games, win_rate, low, high, lead."""
        import pandas as pd

        columns = ["trained", "games", "win_rate", "low", "high", "lead"]
        rows = [trial.model_dump() for trial in self._trained().record.curve]
        return pd.DataFrame(rows, columns=columns).set_index("trained")


@dataclass(frozen=True, repr=False)
class Expert(Rater):
    """A search that `learned` proposes for and judges. `budget` counts simulations a decision."""

    guide: Learned = field(default_factory=Learned)
    budget: int | None = None  # by default, as the game's features suggest

    batch_size: ClassVar[int | None] = 200

    def describe(self) -> Json:
        budget = {} if self.budget is None else {"budget": self.budget}
        return {**self.guide.describe(), "name": "expert", **budget}

    def check(self, game: str) -> None:
        self.guide.check(game)

    def games_a_second(self, engine: Engine[Any]) -> float:
        return 10

    @property
    def inner(self) -> Bot:
        return self.guide

    def rate(
        self,
        engine: Engine[Any],
        state: Batch,
        games: Ints,
        decisions: Ints,
        avoided: Avoided | None = None,
    ) -> Ratings:
        if solve(engine):
            return self.guide.rate(engine, state, games, decisions, avoided)
        judge = self.guide.judge(engine)
        guide = PlainGuide(engine) if _untrained(judge) else judge.guide
        return search(engine, guide, self.budget or guide.budget, state, games, decisions, avoided)


@lru_cache(maxsize=16)
def judge_of(engine: Engine[Any], weights: Weights) -> Judge:
    return (ActorCritic if weights.is_actor_critic else Shortlist)(engine, weights)


def _untrained(judge: Judge) -> bool:
    """Whether it knows nothing of the game, and does best to play as `greedy` and `search` do."""
    return judge.features.actor_critic and judge.weights.judge.is_blank


def learners(bots: Iterable[Bot]) -> Iterator[Learned]:
    """The learned bots among these, and within them."""
    for bot in bots:
        if isinstance(bot, Learned):
            yield bot
        elif bot.inner:
            yield from learners([bot.inner])


def _past_greedy(weights: Weights) -> bool:
    return weights.record.curve[-1].low > 1 / weights.record.players


def verdict(weights: Weights) -> str:
    record = weights.record
    if not record.curve:
        return say("The learned bot has not been tried against greedy.")
    last = record.curve[-1]
    shares = {"rate": last.win_rate, "low": last.low, "high": last.high, "even": 1 / record.players}
    fields = {name: round(100 * share) for name, share in shares.items()}
    figures = say(
        "After {trained} games of training it wins {rate} games in 100, where {even} would be even "
        "({low} to {high}; {games} games).",
        trained=numeral(last.trained),
        games=numeral(last.games),
        **fields,
    )
    if _past_greedy(weights):
        return f"{say('The learned bot beats greedy.')} {figures}"
    return f"{say('The learned bot has not got past greedy.')} {figures}"
