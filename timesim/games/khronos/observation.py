"""Khronos as numbers for a learning agent. Agents are trained on this order, so it stays."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, permutations, product
from typing import Any

import numpy as np

from timesim.engine.batch import Array
from timesim.games.khronos.engine import Khronos
from timesim.games.khronos.terms import (
    ANSWERS,
    ERAS,
    KINDS,
    MAX_HAND,
    SPAN,
    TILE_BY_NAME,
    cell_name,
)
from timesim.games.khronos.text.notation import read_cell, read_player
from timesim.language.english import player_names

_TERRAIN = "fm~h"
_RUIN, _CUBES = len(TILE_BY_NAME), len(TILE_BY_NAME) + 1  # layers after those of the tiles


class Encoding:
    def __init__(self, engine: Khronos) -> None:
        self._engine = engine
        self._grid = np.array([list(row) for row in engine.rules.map.split()])

    def moves(self) -> Iterator[str]:
        """Every move that could ever be listed."""
        engine, (height, width) = self._engine, self._grid.shape
        assert engine.house
        rule = engine.house["hand_size"]
        most = max([MAX_HAND if rule else rule.number or 0, *map(len, engine.setup.hands or ())])
        hands = [
            " ".join(cards)
            for number in range(1, most + 1)
            for cards in combinations_with_replacement(KINDS, number)
        ]
        cells = [cell_name(y * SPAN + x) for y, x in product(range(height), range(width))]
        larger = [tile for tile, (_, size) in TILE_BY_NAME.items() if size]
        stems = [
            *(f"build {era} {tile}" for era, tile in product(ERAS[:2], TILE_BY_NAME)),
            *(f"upgrade {era} {tile}" for era, tile in product(ERAS[:2], larger)),
            *(f"demolish {era}" for era in ERAS[:2]),
            *("populate", "restore", "shrink", "place"),
        ]
        yield "end"
        yield from map(" ".join, product(("end discard", "exchange"), hands))
        yield from (f"travel {origin} {to}" for origin, to in permutations(ERAS, 2))
        yield from (f"pay {kind}" for kind in KINDS)
        yield from (f"evict {name}" for name in player_names(engine.players))
        yield from map(" ".join, product(stems, cells))

    def observe(self, state: Any, seat: int) -> Array:
        """The boards, the terrain, then the counts. Players run from `seat` round the table."""
        players, seen = self._engine.players, self._engine.snapshot(state)
        # [era, layer, row, column]: each tile's footprint, ruins, and each player's cubes
        boards = np.zeros((len(ERAS), _CUBES + players, *self._grid.shape))
        for building in seen["buildings"]:
            era, tile, anchor, *marks = building.split()
            cell, (kind, size) = read_cell(anchor.lower()), TILE_BY_NAME[tile]
            rows, columns = (slice(at, at + size + 1) for at in (cell.row, cell.column))
            under = boards[ERAS.index(era), :, rows, columns]
            under[3 * kind + size] = 1
            for mark in marks:
                under[
                    _RUIN if mark == "ruin" else _CUBES + (read_player(mark) - seat) % players
                ] += 1
        names, asked = player_names(players), seen["pending"].get("options", [""])[0].split(" ")[0]
        order = [(seat + step) % players for step in range(players)]
        by_player = [
            [
                seen["turn"] == names[p],
                p,
                seen["coins"][p],
                seen["income"][p],
                len(seen["hands"][p]),
            ]
            + [seen["pawns"][p].count(era) for era in ERAS]
            for p in order
        ]
        parts: list[Any] = [
            boards,
            [self._grid == sign for sign in _TERRAIN],
            by_player,
            [seen["hands"][seat].count(kind) for kind in KINDS],
            state.discards[:, 0],
            [seen["round"], state.played[0]],
            [asked == verb.name.lower() for verb in ANSWERS],
        ]
        return np.concatenate([np.ravel(part) for part in parts])
