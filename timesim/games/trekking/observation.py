"""Trekking as numbers for a learning agent. Agents are trained on this order, so it stays."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from timesim.engine.batch import Array
from timesim.games.trekking.engine import Trekking
from timesim.games.trekking.terms import ANCESTOR, COLUMNS, MAX_HOURS, Verb
from timesim.language.english import player_names


class Encoding:
    def __init__(self, engine: Trekking) -> None:
        self._engine, tables = engine, engine.tables
        # Only the order of years matters, so a year is its place among them, from 0 to 1.
        self._years = np.unique(tables.year)

    def moves(self) -> Iterator[str]:
        """Every move that could ever be listed."""
        tables = self._engine.tables
        most = MAX_HOURS if tables.house["hours"] else tables.hours.max()
        for source in [*range(1, tables.slots + 1), "deck", ANCESTOR]:
            yield f"take {source}"
            yield from (f"take {source} crystals {n}" for n in range(1, most))
        yield from (f"wild {column}" for column in COLUMNS)
        yield from (f"plan {plan.id}" for plan in tables.plans)

    def observe(self, state: Any, seat: int) -> Array:
        """The offer, the players from `seat` round the table, its own itineraries, the rest."""
        tables, players = self._engine.tables, self._engine.players
        seen, offer = self._engine.snapshot(state), state.offer[:, 0]
        names, plans = player_names(players), np.arange(len(tables.plans))
        by_player = [
            [
                seen["order"].index(names[p]),
                *(seen[key][p] for key in ("clock", "crystals", "score")),
                state.trek_length[p, 0],
                self._place(state.trek_year[p, 0]),
                *seen["tokens"][p],
                *(plans == state.plan[p, 0]),
            ]
            for p in ((seat + step) % players for step in range(players))
        ]
        parts: list[Any] = [
            np.vstack(
                [tables.hours[offer], self._place(tables.year[offer]), tables.rewards[:, offer]]
            ).T,
            by_player,
            np.isin(plans, state.hand[:, seat, 0]),
            np.isin(np.arange(tables.ancestor), state.taken[: state.takes[0], 0]),
            [seen["day"], seen["ancestors"], state.wilds[0]],
            [state.expected[0] == verb for verb in Verb],
        ]
        return np.concatenate([np.ravel(part) for part in parts])

    def _place(self, year: Any) -> Any:
        return np.searchsorted(self._years, year) / len(self._years)
