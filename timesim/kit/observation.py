"""A kit game as numbers for a learning agent: every part that the seat may see."""

from collections.abc import Iterator

import numpy as np

from timesim.engine.batch import Array, Ints, of_player
from timesim.engine.layout import Layout, round_the_table
from timesim.kit.game import Game
from timesim.kit.names import total
from timesim.kit.plan import SEALED, Plan


def _seen(plan: Plan, state: Game, seats: Ints) -> Iterator[tuple[str, Array]]:
    """By name, [..., game]. A player's axis comes first, and runs from the seat round the table."""
    order, games = round_the_table(state.players, seats), state.games

    def by_place(values: Array) -> Array:
        return np.moveaxis(of_player(values, order, games), -2, 0)

    for name, part in plan.parts.items():
        if part.seen_by == "nobody":
            continue
        values = getattr(state, name)
        if part.by_player:
            values = by_place(values)[0] if part.seen_by == "owner" else by_place(values)
        if part.words:
            entries = np.arange(len(plan.labels[part.words]))[:, None]
            values = values[..., None, :] == (order if part.words == "player" else entries)
        yield name, values
    for name, pile in plan.piles.items():
        handle, arranged = getattr(state, name), by_place if pile.by_player else np.asarray
        if pile.seen_by != "all":
            yield f"cards in {name}", arranged(vars(state)[name].sum(axis=0))
        if pile.shows_top or (pile.ordered and pile.seen_by != "nobody"):
            tops = arranged(handle.top)[0] if pile.seen_by == "owner" else arranged(handle.top)
            yield f"top of {name}", tops[..., None, :] == np.arange(len(handle))[:, None]
    if plan.simultaneous:
        yield "own choice", (1 + vars(state)[SEALED][seats, games]) / len(plan.moves)
    yield "seat", np.arange(state.players)[:, None] == seats
    yield "turn", (order == state.turn) & ~state.over
    yield "round", state.round
    yield "score", by_place(total(state))
    if len(state.counters):
        yield "counters", by_place(state.counters)
    if len(state.action_uses):
        yield "action_uses", state.action_uses


def layout(plan: Plan, one: Game) -> Layout:
    return {name: v.shape[:-1] or (1,) for name, v in _seen(plan, one, np.zeros(1, np.intp))}


def observe(plan: Plan, state: Game, seats: Ints) -> Array:
    """[game, number]"""
    parts = [
        v.reshape(int(np.prod(v.shape[:-1])), len(state)) for _, v in _seen(plan, state, seats)
    ]
    return np.ascontiguousarray(np.concatenate(parts, dtype=np.float32).T)
