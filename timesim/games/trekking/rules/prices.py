"""What a take costs and brings. The rules, the bots and the table all ask here."""

from typing import Any, NamedTuple

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, at, of_player
from timesim.engine.events import Recorder
from timesim.games.trekking.rules import clock
from timesim.games.trekking.rules.names import Names, Take
from timesim.games.trekking.rules.state import State


def of_mover(state: State, games: Ints, take: Take | None = None) -> Names:
    return Names(state, games, state.turn[games]).at(take)


def offers(state: State, games: Ints) -> Take:
    """[source, game] all that lies on the table, gaps included."""
    return Take(np.arange(len(state.offer))[:, None], at(state.offer, games))


def taking(state: State, games: Ints, source: Ints, spent: Ints) -> Take:
    """One take in each of the games. A game may repeat."""
    return Take(source, of_player(state.offer, source, games).astype(np.intp), spent)


def hours(state: State, games: Ints, take: Take, log: Recorder | None = None) -> Array:
    """What the card costs, before crystals."""
    printed: Array = state.tables.hours.take(take.card)
    if not (rule := state.tables.house["hours"]):
        return printed
    changed = rule(of_mover(state, games, take), printed, log)
    return np.broadcast_to(changed, printed.shape).astype(printed.dtype)


class Quote(NamedTuple):
    """[take] what each would do, before its tokens are placed."""

    hours: Ints  # that are paid
    hour: Ints  # where the watch stops
    punctual: Mask
    punctuality: Ints  # points, if it is punctual
    rewards: Ints  # [reward, take]
    continues: Mask  # the open trek


def quote(state: State, games: Ints, take: Take, log: Recorder | None = None) -> Quote:
    """A game may repeat, unless there is a log. That is told what house rules change."""
    tables, names = state.tables, of_mover(state, games, take)
    paid = hours(state, games, take, log) - take.spent
    hour, punctual = clock.landing(state, games, paid)
    rewards = at(tables.rewards, take.card) + at(tables.source_rewards, take.source)
    continues = tables.in_order(take.card, names.own(state.trek_year))
    if rule := tables.house["continues"]:
        ancestor = take.card == tables.ancestor
        asked = log and ~ancestor & (names.own(state.trek_length) > 0)
        continues = (rule(names, continues, log, asked) != 0) | ancestor
    punctuality = tables.house["punctuality"].each(names, None, log, punctual)
    return Quote(paid, hour, punctual, punctuality, rewards, continues)


def bonus(state: State, games: Ints, take: Take) -> Any:
    """The points that house rules would add for a take."""
    return state.tables.house["bonus"](of_mover(state, games, take))
