"""The greedy bot's turn: the card that brings most for its hours."""

import numpy as np

from timesim.bots.features import lead
from timesim.bots.ratings import Ratings
from timesim.engine import chance
from timesim.engine.batch import Array, Ints, at, of_player, where
from timesim.games.trekking.bots import itinerary_outlook, trek_outlook
from timesim.games.trekking.bots.weights import Weights
from timesim.games.trekking.rules import actions, itinerary, legal, moves, prices, scoring
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import COLUMNS, CRYSTAL, WILD, Verb

_LAST_TAKE = 3  # hours
_LEAST_GAIN, _WAITING = 0.05, -1000.0
_COLUMN = np.arange(len(COLUMNS))[:, None]


def rate(state: State, games: Ints, weights: Weights) -> Ratings:
    """Every legal move."""
    parts = []
    for verb, rater in ((Verb.TAKE, _takes), (Verb.PLAN, _plans), (Verb.WILD, wilds)):
        if (i := where(state.expected[games] == verb)).size:
            parts.append(rater(state, games[i], weights).of(i))
    if state.tables.house.actions and (i := where(state.expected[games] == Verb.TAKE)).size:
        parts.append(_extra_actions(state, games[i], weights).of(i))
    moment = (state.takes[games] * 8 + state.turn[games]) * 1024 + state.wilds[games]
    luck = chance.bits(state.key[games], chance.Stream.BOTS, moment + (1 << 40))
    return Ratings.joined(parts).shaken(luck)


def hours_left(state: State, games: Ints, player: Ints) -> tuple[Ints, Ints]:
    """Today, and on the days to come."""
    rules = state.tables.rules
    today = rules.day_hours - of_player(state.clock, player, games)
    return today, (rules.days - state.day[games]) * rules.day_hours


def _takes(state: State, games: Ints, weights: Weights) -> Ratings:
    known, (row, source, spent) = trek_outlook.of(state.tables), legal.takes(state, games)
    player, games = state.turn[games][row], games[row]
    take = prices.taking(state, games, source, spent)
    told = prices.quote(state, games, take)

    # The tokens do not depend on the crystals spent, so they are placed once for each card.
    new = np.diff(row * len(state.offer) + source, prepend=-1) != 0
    first, card = where(new), new.cumsum() - 1
    plan, before = (of_player(a, player[first], games[first]) for a in (state.plan, state.tokens))
    tokens, paid = itinerary.fill(state.tables, plan, before, at(told.rewards[:WILD], first))

    trek = (of_player(a, player, games) for a in (state.trek_length, state.trek_year))
    length, year, closed = scoring.extended(state, take.card, told.continues, *trek)
    left, later = state.tables.rules.day_hours - told.hour, hours_left(state, games, player)[1]
    gained = told.rewards[CRYSTAL] - spent
    hope = known.punctual(left, of_player(state.crystals, player, games) + gained)
    ahead = known.usable(left)
    points = _worth(state, paid)[card] + itinerary_outlook.of(state.tables).expected(
        plan[card], at(tokens, card), ahead, told.rewards[WILD]
    )
    value = (
        weights.treks * (closed + known.trek(ahead + later, length, known.era_of(year)))
        + weights.itinerary * points
        + weights.punctuality * told.punctuality * np.where(left > 0, hope, told.punctual)
        + scoring.for_crystals(state, gained)
        + gained * weights.crystal * (left + later > 0)
        + prices.bonus(state, games, take)
        + weights.hour * left
    )
    return Ratings(row, moves.encode(spent * 0 + Verb.TAKE, source, spent), value)


def _extra_actions(state: State, games: Ints, weights: Weights) -> Ratings:
    """What each brings at once, with the best take after it."""
    number, rows = state.tables.house.actions.legal(prices.of_mover(state, games)).nonzero()
    after, every = state.select(games[rows]), np.arange(len(rows))
    move, player = moves.encode(number * 0 + Verb.USE, number, number * 0), after.turn.copy()
    # A crystal that is kept has to be spent on a later take.
    kept = weights.crystal * (sum(hours_left(after, every, player)) > _LAST_TAKE)

    def standing() -> Array:
        scores, house = scoring.score(after, every), state.tables.house
        if house["final_bonus"]:
            scores += house.for_all("final_bonus", after, every)
        return np.asarray(lead(scores, player) + kept * after.crystals[player, every])

    value, day = -standing(), after.day.copy()
    actions.step(after, every, move, None)
    best = np.full(len(rows), _WAITING)
    if (i := where((after.turn == player) & (after.day == day) & ~after.over)).size:
        takes = _takes(after, i, weights)
        np.maximum.at(best, i[takes.rows], takes.values)
    return Ratings(rows, move, value + standing() + best - _LEAST_GAIN)


def _worth(state: State, paid: Ints) -> Array:
    """Of the points and crystals that an itinerary pays."""
    worth: Array = (
        paid[0] + scoring.for_crystals(state, paid[1]) + itinerary_outlook.SPARE_CRYSTAL * paid[1]
    )
    return worth


def _plans(state: State, games: Ints, weights: Weights) -> Ratings:
    rows, move = legal.Choices(state, games).listed()
    hours = hours_left(state, games, state.turn[games])[0][rows]
    bare = np.zeros((len(COLUMNS), len(rows)), np.intp)
    return Ratings(
        rows, move, itinerary_outlook.of(state.tables).expected(moves.choice_of(move), bare, hours)
    )


def wilds(state: State, games: Ints, weights: Weights) -> Ratings:
    rows, move = legal.Choices(state, games).listed()
    games, player = games[rows], state.turn[games[rows]]
    plan, before = (of_player(a, player, games) for a in (state.plan, state.tokens))
    tokens, paid = itinerary.fill(state.tables, plan, before, moves.choice_of(move) == _COLUMN)
    hours = trek_outlook.of(state.tables).usable(hours_left(state, games, player)[0])
    value = itinerary_outlook.of(state.tables).expected(plan, tokens, hours, state.wilds[games] - 1)
    return Ratings(rows, move, _worth(state, paid) + value)
