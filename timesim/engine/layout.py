"""The named parts of an observation, which is one flat row of numbers for each game."""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

from timesim.engine.batch import Array, at, of_player
from timesim.engine.formulas.house import House

#: Each part's name and shape, in their order within the row.
Layout = Mapping[str, tuple[int, ...]]


def width(layout: Layout) -> int:
    return sum(map(prod, layout.values()))


def split(layout: Layout, observations: Array) -> dict[str, Array]:
    """Views of [..., number] observations by name, each as [..., *shape]."""
    parts, start = {}, 0
    for name, shape in layout.items():
        part = observations[..., start : start + prod(shape)]
        parts[name] = part.reshape((*observations.shape[:-1], *shape))
        start += prod(shape)
    return parts


def blank(layout: Layout, rows: int, spare: Array | None = None) -> tuple[Array, dict[str, Array]]:
    """[row, number] zeros, and the views through which to fill them."""
    if spare is not None:
        spare.view(np.uint8).fill(0)  # quicker by bytes
    observations = np.zeros((rows, width(layout)), np.float32) if spare is None else spare
    return observations, split(layout, observations)


def of_house_rules(house: House) -> Layout:
    """The last parts, which only a game with counters or extra actions has."""
    parts = {"counters": (len(house.counters), house.players), "action_uses": (len(house.actions),)}
    return {name: shape for name, shape in parts.items() if shape[0]}


def fill_house_rules(parts: dict[str, Array], state: Any, order: Array, games: Array) -> None:
    """The players are in each row's [place, row] order."""
    if "counters" in parts:
        parts["counters"][...] = np.moveaxis(of_player(state.counters, order, games), -1, 0)
    if "action_uses" in parts:
        parts["action_uses"].T[...] = at(state.action_uses, games)


def round_the_table(players: int, seats: Array) -> Array:
    """[place, row] the players in turn order, beginning with each row's seat."""
    order: Array = (seats.astype(np.intp) + np.arange(players)[:, None]) % players
    return order
