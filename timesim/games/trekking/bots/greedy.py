"""The greedy bot's turn: the card that brings most for its hours."""

import numpy as np

from timesim.bots.ratings import Ratings
from timesim.engine import chance
from timesim.engine.batch import Ints, at, of_player, runs, where
from timesim.games.trekking.bots import itinerary_outlook, trek_outlook
from timesim.games.trekking.bots.weights import Weights
from timesim.games.trekking.rules import legal, moves, scoring
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import COLUMNS, CRYSTAL, WILD, Verb

_COLUMN = np.arange(len(COLUMNS))[:, None]


def rate(state: State, games: Ints, weights: Weights) -> Ratings:
    """Every legal move."""
    parts = []
    for verb, rater in ((Verb.TAKE, _takes), (Verb.PLAN, _plans), (Verb.WILD, _wilds)):
        if (i := where(state.expected[games] == verb)).size:
            parts.append(rater(state, games[i], weights).of(i))
    moment = (state.takes[games] * 8 + state.turn[games]) * 1024 + state.wilds[games]
    luck = chance.bits(state.key[games], chance.Stream.BOTS, moment + (1 << 40))
    return Ratings.joined(parts).shaken(luck)


def hours_left(state: State, games: Ints, player: Ints) -> tuple[Ints, Ints]:
    """Today, and on the days to come."""
    rules = state.tables.rules
    today = rules.day_hours - of_player(state.clock, player, games)
    return today, (rules.days - state.day[games]) * rules.day_hours


def _takes(state: State, games: Ints, weights: Weights) -> Ratings:
    tables, rules, player = state.tables, state.tables.rules, state.turn[games]
    known = trek_outlook.of(tables)
    empty, owned, minimum_hour = legal.most_crystals(state, games).values()
    most = np.minimum(np.minimum(empty, owned), minimum_hour)
    source, row = (most >= 0).nonzero()
    card = state.offer[source, games[row]].astype(np.intp)

    # What does not depend on the crystals spent.
    rewards = at(tables.rewards, card) + at(tables.source_rewards, source)
    plan, before = (at(of_player(a, player, games), row) for a in (state.plan, state.tokens))
    tokens = np.minimum(before + rewards[:WILD], at(tables.spaces, plan))
    crystals = rewards[CRYSTAL]

    length, year = (of_player(a, player, games) for a in (state.trek_length, state.trek_year))
    goes_on = scoring.continues(tables, card, year[row])
    closed = tables.trek_points[length][row] * ~goes_on
    length = length[row] * goes_on + 1
    era = np.where(card == tables.ancestor, known.era_of(year)[row], known.era[card])

    i, spent = runs(most[source, row] + 1)
    today, later = (hours[row[i]] for hours in hours_left(state, games, player))
    left = today - (tables.hours[card[i]] - spent)
    punctual, left = left == 0, np.maximum(left, 0)
    hope = known.punctual(left, owned[0][row[i]] + crystals[i] - spent)
    ahead = known.usable(left)
    points = itinerary_outlook.of(tables).expected(plan[i], at(tokens, i), ahead, rewards[WILD][i])
    value = (
        weights.treks * (closed[i] + known.trek(ahead + later, length[i], era[i]))
        + weights.itinerary * points
        + weights.punctuality * rules.punctuality * np.where(left > 0, hope, punctual)
        + (crystals[i] - spent) * (rules.crystal_points + weights.crystal * (left + later > 0))
        + weights.hour * left
    )
    return Ratings(row[i], moves.encode(spent * 0 + Verb.TAKE, source[i], spent), value)


def _plans(state: State, games: Ints, weights: Weights) -> Ratings:
    rows, move = legal.Choices(state, games).listed()
    hours = hours_left(state, games, state.turn[games])[0][rows]
    bare = np.zeros((len(COLUMNS), len(rows)), np.intp)
    return Ratings(
        rows, move, itinerary_outlook.of(state.tables).expected(moves.choice_of(move), bare, hours)
    )


def _wilds(state: State, games: Ints, weights: Weights) -> Ratings:
    rows, move = legal.Choices(state, games).listed()
    games, player = games[rows], state.turn[games[rows]]
    plan, before = (of_player(a, player, games) for a in (state.plan, state.tokens))
    tokens, hours = before + (moves.choice_of(move) == _COLUMN), hours_left(state, games, player)[0]
    hours = trek_outlook.of(state.tables).usable(hours)
    value = itinerary_outlook.of(state.tables).expected(plan, tokens, hours, state.wilds[games] - 1)
    return Ratings(rows, move, value)
