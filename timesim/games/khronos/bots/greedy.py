"""The greedy bot's turn: exchange a poor hand, play what pays, go where income is due, and end."""

from dataclasses import replace

import numpy as np

from timesim.bots.ratings import Ratings
from timesim.engine import chance
from timesim.engine.batch import Array, Ints, at, where
from timesim.engine.chance import Keys
from timesim.engine.contract import listed
from timesim.games.khronos.bots import candidates, holdings
from timesim.games.khronos.bots.holdings import Lands, Paydays
from timesim.games.khronos.bots.weights import Weights
from timesim.games.khronos.grid import planes
from timesim.games.khronos.rules import board, legal, moves, pawns
from timesim.games.khronos.rules.choices import Choices
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import CIVIL, ERAS, KINDS, NO_QUESTION, SETTLING, Verb

#: Journeys in a turn: so many to play cards, and two more to collect, even if they are free.
_ERRANDS = 3
#: `end` has the value 0. A journey to collect comes before it, but after every action.
_LAST, _LEAST_GAIN = 1e-3, 0.05
_ERAS = np.arange(len(ERAS))[:, None]


def rate(state: State, games: Ints, weights: Weights) -> Ratings:
    # The luck lasts until a card is played, so that a journey is followed by what it was for.
    moment = (state.round[games] * 8 + state.turn[games]) * 64 + state.played[games]
    luck = chance.bits(state.key[games], chance.Stream.BOTS, moment + (1 << 40))
    asked = state.question[games] != NO_QUESTION
    parts = []
    if (i := where(asked)).size:
        parts.append(_answers(state, games[i], weights).of(i))
    if (i := where(~asked)).size:
        parts += [part.of(i) for part in _moves(Mover.of(state, games[i]), weights, luck[i])]
    return Ratings.joined(parts).shaken(luck)


def _moves(mover: Mover, weights: Weights, luck: Keys) -> list[Ratings]:
    state, games = mover.state, mover.games
    parts = [_ending(mover, weights)]
    due = state.tables.pays_income[state.round[games]]
    if (i := where(due | (mover.held > 0) & (pawns.together(state, games) > 0))).size:
        mover = mover.only(i)
        known = holdings.survey(state, mover.games, mover.player)
        income = np.array([each.total(each.standing.worth * each.standing.held) for each in known])
        rated = [*_actions(mover, known, income, weights, luck[i]), _collecting(mover, income)]
        parts += [part.of(i) for part in rated]
    return parts


def _may_travel(mover: Mover, most: int) -> Array:
    able: Array = legal.travel_needs(mover)["coins"] & (mover.state.journeys[mover.games] < most)
    return able


def _journey(origin: Ints, destination: Ints) -> Ints:
    return moves.encode(Verb.TRAVEL) | moves.journey_field(origin, destination)


def _errands(mover: Mover, income: Array) -> tuple[Ints, Ints]:
    """[era, game] the allowance there after one more journey, and where that would start."""
    state, games, (first, second) = mover.state, mover.games, mover.pawns
    left, every = pawns.alone(state, games), np.arange(len(games))
    poorer = income[second, every] < income[first, every]
    free = np.where((left[1] > left[0]) | (left[1] == left[0]) & poorer, second, first)
    here = mover.pawns[:, None] == _ERAS
    origin = np.where(here[0], second, np.where(here[1], first, free))
    reach = np.where(here[0] | here[1], pawns.together(state, games), left.max(axis=0))
    return np.where(_may_travel(mover, _ERRANDS), reach, mover.allowance), origin


def _actions(
    mover: Mover, known: list[Lands], income: Array, weights: Weights, luck: Keys
) -> list[Ratings]:
    """Actions, or the journeys that they need; and an exchange of the cards that have no use."""
    state, rules = mover.state, mover.state.tables.rules
    reach, origin = _errands(mover, income)
    found = candidates.gather(replace(mover, allowance=reach), known, luck)
    gain, cards = candidates.gains(mover, found, known, weights), found.cards(state.tables)
    rows, era = found.rows, candidates.ERA[found.action]

    away = cards > mover.allowance[era, rows]
    # On a payday, a pawn that leaves its income behind has to come back.
    start = origin[era, rows]
    left_behind = income[start, rows] * (mover.pawns[0] != mover.pawns[1])[rows]
    forgone = left_behind - income[era, rows] * (mover.allowance[era, rows] == 0)
    due = state.tables.pays_income[state.round[mover.games]][rows]
    fare = rules.travel_cost + due * np.clip(forgone, 0, rules.travel_cost)
    gain -= away * (fare * weights.thrift + _LEAST_GAIN)
    move = np.where(away, _journey(start, era), candidates.STEM[found.action] | found.cell)
    value = np.where(gain >= _LEAST_GAIN, gain / (cards + 1) + _LAST, gain - 1)

    use = np.zeros((len(KINDS), len(mover.games)))  # the most that a card of each kind brings
    np.maximum.at(
        use.ravel(), candidates.KIND[found.action] * len(mover.games) + rows, gain / cards
    )
    return [Ratings(rows, move, value), _exchange(mover, use, weights)]


def _exchange(mover: Mover, use: Array, weights: Weights) -> Ratings:
    state = mover.state
    now, later, _ = Paydays.of(state, mover.games, mover.player)
    hope = weights.fresh_card * (1 + np.minimum(now + later, 2) / 2)
    given = mover.hand * (use < hope)
    military, religious, civil = given * (hope - use)
    gain = military + religious + civil - state.tables.rules.exchange_cost * weights.thrift
    needs = legal.exchange_needs(mover)
    i = where(needs["exchange"] & needs["coins"] & given.any(axis=0))
    move = moves.encode(Verb.EXCHANGE) | moves.card_field(*at(given, i))
    # It has to come first or not at all.
    return Ratings(i, move, np.where(gain[i] > 0, use.max(axis=0)[i] * 2 + 1, gain[i] - 1))


def _collecting(mover: Mover, income: Array) -> Ratings:
    """On a payday, the journeys that bring more than they cost."""
    state, (first, second) = mover.state, mover.pawns
    every, cost = np.arange(len(first)), state.tables.rules.travel_cost
    origin = np.where(income[second, every] < income[first, every], second, first)
    gain = income - income[origin, every] * (first != second) - cost
    due = state.tables.pays_income[state.round[mover.games]] & _may_travel(mover, _ERRANDS + 2)
    era, i = ((gain > 0) & (first != _ERAS) & (second != _ERAS) & due).nonzero()
    return Ratings(i, _journey(origin[i], era), _LAST * (1 - 0.5 / (1 + gain[era, i])))


def _liking(weights: Weights) -> Array:
    """[kind] above 0 for the cards that it holds on to. Civil ones make income in any era."""
    return np.array([weights.military, weights.religious, weights.civil + 0.25])


def _ending(mover: Mover, weights: Weights) -> Ratings:
    rules = mover.state.tables.rules
    kept = np.minimum(mover.hand, rules.hand_size // 2) * (_liking(weights) > 0)[:, None]
    given = (mover.hand - kept) * rules.keep_cards
    move = moves.encode(Verb.END) | moves.card_field(*given)
    return Ratings(np.arange(len(move)), move, np.zeros(len(move)))


def _answers(state: State, games: Ints, weights: Weights) -> Ratings:
    rows, move = listed(Choices(state, games))
    games, verb, option = games[rows], moves.verb_of(move), moves.cell_of(move)
    value = np.zeros(len(rows))

    # Pay with an odd card, since pairs make the tiles that earn a reward.
    i = where(verb == Verb.PAY)
    held = state.hands[option[i], state.turn[games[i]], games[i]]
    value[i] = held % 2 - _liking(weights)[option[i]]

    i = where(verb == Verb.EVICT)
    value[i] = np.where(option[i] == state.turn[games[i]], -1, state.coins[option[i], games[i]])

    # Keep a shrunk building beside civil ones, and let one shrink that is beside few.
    for era, stage in enumerate(SETTLING):
        if (i := where(state.stage[games] == stage)).size:
            civil = board.cells_of(board.buildings(state, era, games[i])[CIVIL:])
            around = planes.halo(board.square(state, option[i]))
            value[i] = planes.count(around & civil) * np.where(verb[i] == Verb.PLACE, 1, -1)
    return Ratings(rows, move, value)
