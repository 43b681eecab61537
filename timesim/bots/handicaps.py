"""Bots that play as another does, but with a handicap."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from timesim.bots.base import Bot, Random, Rater
from timesim.bots.ratings import Avoided, Ratings
from timesim.engine import chance
from timesim.engine.batch import Batch, Ints, Mask, where
from timesim.engine.contract import Engine, Json, listed


@dataclass(frozen=True, repr=False)
class _Handicapped(Rater):
    bot: Bot

    @property
    def batch_size(self) -> int | None:  # type: ignore[override]
        return self.bot.batch_size

    @property
    def inner(self) -> Bot:
        return self.bot

    def check(self, game: str) -> None:
        self.bot.check(game)

    def check_rules(self, engine: Engine[Any]) -> None:
        self.bot.check_rules(engine)


@dataclass(frozen=True, repr=False)
class WithMistakes(_Handicapped):
    """Makes so many decisions in 100 at random."""

    mistakes: int
    label: str = ""

    def describe(self) -> Json:
        if self.label:
            return {"name": self.label}
        return {**self.bot.describe(), "slips": self.mistakes}

    def rate(
        self,
        engine: Engine[Any],
        state: Batch,
        games: Ints,
        decisions: Ints,
        avoided: Avoided | None = None,
    ) -> Ratings:
        hundred = np.full(len(games), 100)
        lot = chance.below(hundred, state.key[games], chance.Stream.BOTS, decisions + (1 << 45))
        errs = lot < self.mistakes
        return Ratings.joined(
            player.rate(engine, state, games[i], decisions[i], avoided).of(i)
            for player, i in ((Random(), where(errs)), (self.bot, where(~errs)))
            if i.size
        )


@dataclass(frozen=True, repr=False)
class Avoiding(_Handicapped):
    """Plays its best move among those that are not avoided, unless no other is legal.

    `label` says what is avoided, and tells two such bots apart in records.
    """

    avoided: Avoided
    label: str = "some moves"

    def describe(self) -> Json:
        return {**self.bot.describe(), "avoiding": self.label}

    def rate(
        self,
        engine: Engine[Any],
        state: Batch,
        games: Ints,
        decisions: Ints,
        avoided: Avoided | None = None,
    ) -> Ratings:
        def either(moves: Ints) -> Mask:
            return self.avoided(moves) | avoided(moves) if avoided else self.avoided(moves)

        rated = self.bot.rate(engine, state, games, decisions, either).without(either)
        # A bot rates only some moves, and may have thought of none but avoided ones.
        if not (i := np.unique(rated.rows[either(rated.moves)])).size:
            return rated
        rows, moves = listed(engine.choices(state, games[i]))
        others = Ratings(i[rows], moves, np.full(len(rows), -np.inf))
        return Ratings.joined([rated, others]).without(either)
