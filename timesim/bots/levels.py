"""Opponents for people: easy, medium and hard."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from timesim import catalog
from timesim.bots.base import Bot, Random
from timesim.bots.greedy import Greedy
from timesim.bots.learned import Expert, Learned, Learning
from timesim.bots.plain import seated
from timesim.engine import chance
from timesim.engine.batch import Batch, Ints, where
from timesim.engine.contract import Engine, Json
from timesim.engine.variant import Variant

LEVELS = ("easy", "medium", "hard")


@dataclass(frozen=True, repr=False)
class Slipping(Learning):
    """Plays as `bot` does, but for so many decisions in 100, which it makes at random."""

    bot: Bot
    slips: int
    label: str = ""

    def describe(self) -> Json:
        return {"name": self.label} if self.label else {**self.bot.describe(), "slips": self.slips}

    def check(self, game: str) -> None:
        seated(self.bot, catalog.find(game)).check(game)

    def prepare(
        self, engine: Engine[Any], workers: Any, progress: bool | None, folder: Path | None
    ) -> None:
        if isinstance(self.bot, Learning):
            self.bot.prepare(engine, workers, progress, folder)

    def remarks(self, variant: Variant) -> list[str]:
        return self.bot.remarks(variant) if isinstance(self.bot, Learning) else []

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        hundred, moves = np.full(len(games), 100), np.zeros(len(games), np.intp)
        lot = chance.below(hundred, state.key[games], chance.Stream.BOTS, decisions + (1 << 45))
        bot, slips = seated(self.bot, engine.variant.game), lot < self.slips
        for player, i in ((Random(), where(slips)), (bot, where(~slips))):
            if i.size:
                moves[i] = player.choose(engine, state, games[i], decisions[i])
        return moves


def level(name: str) -> Slipping:
    made = {"easy": (Greedy(), 30), "medium": (Learned(), 10), "hard": (Expert(), 0)}
    return Slipping(*made[name], name)
