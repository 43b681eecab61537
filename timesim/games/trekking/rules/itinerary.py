"""Tokens on the mover's itinerary, and what they pay."""

import numpy as np

from timesim.engine.batch import Ints, Mask, at, of_player, set_player, where
from timesim.engine.events import Recorder
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.rules.tables import Tables


def has_room(state: State, games: Ints) -> Mask:
    """[column, game]"""
    player = state.turn[games]
    spaces = at(state.tables.spaces, of_player(state.plan, player, games))
    room: Mask = of_player(state.tokens, player, games) < spaces
    return room


def fill(tables: Tables, plan: Ints, before: Ints, added: Ints) -> tuple[Ints, Ints]:
    """[column, game] the tokens after adding some, and [2, game] the points and crystals paid."""
    after = np.minimum(before + added, at(tables.spaces, plan))
    old, new = tables.cell(plan, before), tables.cell(plan, after)
    paid = (at(tables.paid, new) - at(tables.paid, old)).sum(axis=1)

    completed = np.bitwise_and.reduce(tables.served[new]) & ~np.bitwise_and.reduce(
        tables.served[old]
    )
    i = where(completed != 0)
    rows = completed[i]
    while i.size:
        row = np.bitwise_count(~rows & (rows - 1))
        for prize, bonus in zip(paid, tables.bonus, strict=True):
            prize[i] += bonus[plan[i], row]
        rows &= rows - 1
        i, rows = i[rows != 0], rows[rows != 0]
    return after, paid


def place(state: State, games: Ints, added: Ints, log: Recorder | None, wild: bool = False) -> None:
    """Give the mover [column, game] tokens. Those that find no free space are lost."""
    player = state.turn[games]
    before = of_player(state.tokens, player, games)
    after, (points, crystals) = fill(
        state.tables, of_player(state.plan, player, games), before, added
    )
    set_player(state.tokens, player, games, after)
    for account, prize in ((state.plan_points, points), (state.crystals, crystals)):
        set_player(account, player, games, of_player(account, player, games) + prize)
    if log:
        i = where(added.sum(axis=0) > 0)
        log.add(
            "tokens",
            games[i],
            player=player[i],
            placed=at(after - before, i),
            lost=at(before + added - after, i),
            points=points[i],
            crystals=crystals[i],
            wild=wild,
        )
