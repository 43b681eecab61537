"""The course of a day: laying it out, choosing itineraries, whose turn it is, and its end."""

import numpy as np

from timesim.engine.batch import Ints, at, first_lowest, of_player, set_player, where
from timesim.engine.events import Recorder
from timesim.games.trekking.rules import clock, display, legal, scoring
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import GAP, NO_PLAN, Verb

_NEVER = np.iinfo(np.int64).max


def lay_out(state: State, games: Ints) -> None:
    state.dealt[games] = state.tables.day_end[state.day[games] - 1]
    for source in range(state.tables.slots + 1):
        state.offer[source][games] = display.turn_up(state, games)


def ask_for_plans(state: State, games: Ints, log: Recorder | None) -> Ints:
    """Turn to the next player without an itinerary. Returns the games where all have one."""
    ready = [games[:0]]
    while games.size:
        waiting = at(state.plan, games) == NO_PLAN
        ready.append(games[~waiting.any(axis=0)])
        i = where(waiting.any(axis=0))
        games = games[i]
        rank = np.where(at(waiting, i), clock.queue(state, games), _NEVER)
        state.turn[games] = first_lowest(rank)
        state.expected[games] = Verb.PLAN
        # With one itinerary left there is nothing to ask.
        games = games[state.day[games] == state.tables.rules.plans_dealt]
        choose_plan(state, games, of_player(state.hand, state.turn[games], games).max(axis=0), log)
    return np.concatenate(ready)


def choose_plan(state: State, games: Ints, plan: Ints, log: Recorder | None) -> None:
    player = state.turn[games]
    hand = of_player(state.hand, player, games)
    set_player(state.hand, player, games, np.where(hand == plan, NO_PLAN, hand))
    set_player(state.plan, player, games, plan)
    state.planned[state.day[games] - 1, player, games] = plan
    if log:
        log.add("planned", games, player=player, plan=plan)


def call_next(state: State, games: Ints, log: Recorder | None) -> None:
    """Give the turn to whoever is furthest behind, after ending the day if it is over."""
    end = state.tables.rules.day_hours
    while games.size:
        player = first_lowest(clock.queue(state, games))
        state.turn[games] = player
        state.expected[games] = Verb.TAKE
        ended = of_player(state.clock, player, games) == end
        # A player without a legal take goes to the day's end.
        i = where(~ended & ~legal.may_take(state, games))
        clock.move(state, games[i], player[i], end)
        if log:
            forbidden = (at(state.offer, games[i]) != GAP).any(axis=0)
            log.add("waited", games[i], player=player[i], forbidden=forbidden)
        games = np.concatenate([games[i], _next_day(state, games[ended], log)])


def _next_day(state: State, games: Ints, log: Recorder | None) -> Ints:
    """Returns the games whose new day needs no question before its first turn."""
    if not games.size:
        return games
    last = state.day[games] == state.tables.rules.days
    if state.tables.house.endings.ends:
        last[~last] = state.tables.house.endings.early(state, games[~last], log)
    ended, games = games[last], games[~last]
    if state.tables.house["final_bonus"]:
        state.final_points[:, ended] = state.tables.house.for_all("final_bonus", state, ended, log)
    state.over[ended] = True
    state.day[games] += 1
    state.clock[:, games] = 0
    state.plan[:, games] = NO_PLAN
    state.tokens[..., games] = 0
    lay_out(state, games)
    if log:
        log.add("day", games, day=state.day[games])
        log.add_end(ended, scoring.winners(state, ended, log), scoring.score(state, ended))
    return ask_for_plans(state, games, log)
