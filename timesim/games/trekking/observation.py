"""Trekking as numbers for a learning agent. Agents are trained on this order, so it stays."""

import numpy as np

from timesim.engine.batch import Array, Ints, at, of_player
from timesim.engine.layout import Layout, blank, fill_house_rules, of_house_rules, round_the_table
from timesim.games.trekking.rules import clock, moves, scoring
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.rules.tables import Tables
from timesim.games.trekking.terms import COLUMNS, MAX_HOURS, NO_PLAN, REWARDS, Verb

_COUNTS = 6  # of a player, before their tokens


def actions(tables: Tables) -> Ints:
    """Every move that could ever be listed."""
    most = MAX_HOURS if tables.house["hours"] else int(tables.hours.max())
    source, spent = np.divmod(np.arange((tables.from_ancestors + 1) * most), most)
    columns, plans = np.arange(len(COLUMNS)), np.arange(len(tables.plans))
    extra = np.arange(len(tables.house.actions))
    return np.concatenate(
        [
            moves.encode(np.full_like(choice, verb), choice, crystals)
            for verb, choice, crystals in (
                (Verb.TAKE, source, spent),
                (Verb.WILD, columns, columns * 0),
                (Verb.PLAN, plans, plans * 0),
                (Verb.USE, extra, extra * 0),
            )
        ]
    )


def layout(tables: Tables) -> Layout:
    return {
        "offer": (tables.from_ancestors + 1, 2 + len(REWARDS)),
        "players": (tables.players, _COUNTS + len(COLUMNS) + len(tables.plans)),
        "hand": (len(tables.plans),),
        "taken": (tables.ancestor,),
        "counts": (3,),
        "expected": (Verb.WILD + 1,),
        **of_house_rules(tables.house),
    }


def observe(state: State, games: Ints, seats: Ints, spare: Array | None) -> Array:
    """The offer, the players from each seat round the table, its own itineraries, the rest."""
    tables, rows = state.tables, np.arange(len(games))
    observations, part = blank(layout(tables), len(games), spare)
    # Only the order of years matters, so a year is its place among them, from 0 to 1.
    years = np.unique(tables.year)
    cards = np.vstack([tables.hours, years.searchsorted(tables.year) / len(years), tables.rewards])
    part["offer"][...] = cards.T[at(state.offer, games).T]

    order, queue = round_the_table(tables.players, seats), clock.queue(state, games)
    counts = [  # [count, place, row]
        (queue < of_player(queue, order, rows)[:, None]).sum(axis=1),
        of_player(state.clock, order, games),
        of_player(state.crystals, order, games),
        of_player(scoring.score(state, games), order, rows),
        of_player(state.trek_length, order, games),
        years.searchsorted(of_player(state.trek_year, order, games)) / len(years),
        *of_player(state.tokens, order, games),
    ]
    part["players"][..., : len(counts)] = np.transpose(counts)
    plan = of_player(state.plan, order, games)
    place, row = np.nonzero(plan != NO_PLAN)
    part["players"][row, place, len(counts) + plan[place, row].astype(np.intp)] = 1

    hand = of_player(state.hand, seats, games)
    place, row = np.nonzero(hand != NO_PLAN)
    part["hand"][row, hand[place, row]] = 1
    taken, made = at(state.taken, games), np.arange(len(state.taken))[:, None] < state.takes[games]
    take, row = np.nonzero(made & (taken < tables.ancestor))
    part["taken"][row, taken[take, row]] = 1

    part["counts"].T[...] = state.day[games], state.ancestors[games], state.wilds[games]
    part["expected"][rows, state.expected[games]] = 1
    fill_house_rules(part, state, order, games)
    return observations
