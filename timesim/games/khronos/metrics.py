"""Income by era, the ripple's accidents, and where players build."""

from itertools import product
from typing import Any, ClassVar

import numpy as np

from timesim.engine.batch import Array, Ints
from timesim.engine.contract import Engine
from timesim.engine.events import Event
from timesim.games.khronos.rules import moves
from timesim.games.khronos.terms import BUILDING_ERAS, ERAS, SIZES, SPAN, Verb, cell_name
from timesim.games.khronos.text.study_words import KhronosVocabulary
from timesim.lab.run.measuring import Watcher
from timesim.lab.run.parts import tally

_COUNTED = {"shadow": "shadows", "blocked": "blocked_shadows", "shrunk": "shrinks"}
_AT_ONCE = 256  # games whose sites are held as floats


def _extent(engine: Engine[Any]) -> tuple[int, int]:
    rows = engine.rules.map.split()
    return len(rows), len(rows[0])


class KhronosWatcher(Watcher):
    checkpoints = ("round",)
    first_rule = "travel_cost"
    vocabulary = KhronosVocabulary
    actions: ClassVar = {v.name.lower(): int(v) for v in Verb if v < Verb.END}

    def __init__(self, engine: Engine[Any], state: Any) -> None:
        super().__init__(engine, state)
        self._income = np.zeros((len(ERAS), *state.coins.shape), np.int64)  # [era, player, game]
        self._rewards = np.zeros(state.coins.shape, np.int64)  # [player, game]
        self._head_start = state.coins - state.coins.min(axis=0)  # [player, game]
        self._counts = {kind: np.zeros(self.games, np.int32) for kind in _COUNTED}
        self._swaps = np.zeros(self.games, np.int32)
        # [era, row, column, game] bit p: that player has built on the cell
        self._builders = np.zeros((len(BUILDING_ERAS), *_extent(engine), self.games), np.uint8)

    @staticmethod
    def verb_of(move: Ints) -> Ints:
        return moves.verb_of(move)

    @staticmethod
    def items(engine: Engine[Any]) -> dict[str, dict[str, list[Any]]]:
        sites = list(product(BUILDING_ERAS, *map(range, _extent(engine))))
        eras = [ERAS[era] for era, _, _ in sites]
        return {"sites": {"era": eras, "cell": [cell_name(y * SPAN + x) for _, y, x in sites]}}

    def see(self, event: Event) -> None:
        facts, games = event.facts, event.games
        if event.kind == "income":
            self._income[:, facts["player"], games] += np.stack([facts[era] for era in ERAS])
        elif event.kind == "built":
            self._rewards[facts["player"], games] += facts["coins"]
            row, column = np.divmod(facts["cell"], SPAN)
            bit = (1 << facts["player"].astype(np.intp)).astype(np.uint8)
            for down, right in product(SIZES, SIZES):
                i = facts["size"] >= max(down, right)
                era = facts["era"][i]
                self._builders[era, row[i] + down, column[i] + right, games[i]] |= bit[i]
        elif event.kind == "swapped":
            self._swaps[games] += 1
        elif event.kind in self._counts:
            # A building and the twins that follow it are one shrink.
            self._counts[event.kind][games[~facts["twin"]] if "twin" in facts else games] += 1

    def sources(self) -> dict[str, Array]:
        return {
            **{f"income_{era}": coins for era, coins in zip(ERAS, self._income, strict=True)},
            "coins_building": self._rewards,
            "coins_house_rules": self.state.house_coins,
            "coins_handicap": self._head_start,
        }

    def own_columns(self, shares: Array) -> dict[str, Array]:
        swaps = {"actions_swap": self._swaps} if self.engine.rules.holdem else {}
        return {_COUNTED[kind]: number for kind, number in self._counts.items()} | swaps

    def tallies(self, shares: Array) -> dict[str, Array]:
        won = np.packbits(shares > 0, axis=0, bitorder="little")[0]
        builders = self._builders.reshape(-1, self.games)
        some = [slice(first, first + _AT_ONCE) for first in range(0, self.games, _AT_ONCE)]
        return {
            "sites/win_rate": np.sum([_wins(builders[:, i], won[i]) for i in some], axis=0),
            "sites/build_rate": tally(builders != 0),
            "sites/winner_build_rate": tally(builders & won != 0),
        }


def _wins(builders: Array, won: Array) -> Array:
    """The tally of a builder's part of the win, from [site, game] and [game] players as bits.

    Where several have built on a site, it is the mean of theirs.
    """
    parts = np.maximum(np.bitwise_count(builders), 1) * np.bitwise_count(won)
    return tally(np.bitwise_count(builders & won) / parts, builders != 0)
