"""The greedy bot's turn: exchange a poor hand, play what pays, go where income is due, and end."""

from dataclasses import replace

import numpy as np

from timesim.bots.ratings import Ratings
from timesim.engine import chance
from timesim.engine.batch import Array, Ints, Mask, at, where
from timesim.engine.chance import Keys
from timesim.games.khronos.bots import candidates, control, extras
from timesim.games.khronos.bots.control import Incomes, Paydays, PayingDomains
from timesim.games.khronos.bots.weights import Weights
from timesim.games.khronos.grid import planes
from timesim.games.khronos.rules import board, legal, moves, pawns, prices
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.rules.names import MoveParts
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import CIVIL, ERAS, KINDS, NO_QUESTION, SETTLING, Verb

#: Journeys in a turn: so many to play cards, and two more to collect, even if they are free.
_JOURNEYS = 3
#: `end` has the value 0. A journey to collect comes before it, but after every action.
_LAST, _LEAST_GAIN = 1e-3, 0.05
_GOOD_SWAP = 1.5  # coins
_ERAS = np.arange(len(ERAS))[:, None]


def rate(state: State, games: Ints, weights: Weights) -> Ratings:
    # The luck lasts until a card is played, so that a journey is followed by what it was for.
    moment = (state.round[games] * 8 + state.turn[games]) * 64 + state.played[games]
    luck = chance.bits(state.key[games], chance.Stream.BOTS, moment + (1 << 40))
    asked = state.question[games] != NO_QUESTION
    parts = []
    if (i := where(asked)).size:
        parts.append(answers(state, games[i], weights).of(i))
    if (i := where(~asked)).size:
        parts += [part.of(i) for part in _moves(Mover.of(state, games[i]), weights, luck[i])]
    return Ratings.joined(parts).shaken(luck)


def _moves(mover: Mover, weights: Weights, luck: Keys) -> list[Ratings]:
    state, games = mover.state, mover.games
    parts = [_ending(mover, weights)]
    due = state.tables.pays_income[state.round[games]] | bool(state.tables.house["bonus"])
    due |= (has_extras := state.tables.rules.holdem or bool(state.tables.house.actions))
    if (i := where(due | (mover.held > 0) & (pawns.together(state, games) > 0))).size:
        mover = mover.only(i)
        known = control.survey(state, mover.games, mover.player)
        worth = Incomes.of(state, mover.games, mover.player, known)
        rated = [*_actions(mover, known, worth, weights, luck[i]), _collecting(mover, worth.income)]
        if has_extras:
            rated.append(_in_order(extra_gains(mover, known, worth, weights, luck[i]), *rated[:2]))
        parts += [part.of(i) for part in rated]
    return parts


def _in_order(extra: Ratings, actions: Ratings, exchanges: Ratings) -> Ratings:
    """Those that pay come before any action, a swap first. A good one spares an exchange."""
    (rows, move, gain), swaps = extra, moves.verb_of(extra.moves) == Verb.SWAP
    top = np.zeros((2, max(each.rows.max(initial=0) for each in (extra, actions, exchanges)) + 1))
    np.maximum.at(top[0], actions.rows, actions.values)
    np.maximum.at(top[1], exchanges.rows, exchanges.values)
    above = np.where(swaps & (gain > _GOOD_SWAP), top.max(axis=0)[rows], top[0, rows])
    place = 0.1 + 0.2 * swaps + 0.1 * gain / (1 + abs(gain))
    return Ratings(rows, move, np.where(gain >= _LEAST_GAIN, above + place, gain - 1))


def extra_gains(
    mover: Mover, known: list[PayingDomains], worth: Incomes, weights: Weights, luck: Keys
) -> Ratings:
    """The swaps and extra actions, with the coins that each would bring."""

    def plays(with_hand: Mover) -> tuple[Ints, Ints, Ints, Array]:
        found, cards, gain, _ = _plays(with_hand, known, worth, weights, luck)
        return found.rows, candidates.KIND[found.action], cards, gain

    return extras.gains(mover, plays)


def _may_travel(mover: Mover, origin: Ints, most: int) -> Mask:
    """[era, game] whether it may go there from that origin, and has made fewer journeys."""
    able = legal.met(legal.travel_needs(mover, origin, _ERAS))
    fresh: Mask = mover.state.journeys[mover.games] < most
    return able & fresh


def _fares(mover: Mover) -> Array:
    """[era, game] what a journey there costs, less its bonus."""
    parts = MoveParts(Verb.TRAVEL, _ERAS)
    fare = prices.coins(mover.names, parts) - prices.bonus(mover.names, parts)
    return np.broadcast_to(fare, (len(ERAS), len(mover.games)))


def _after_a_journey(mover: Mover, income: Array) -> tuple[Ints, Ints]:
    """[era, game] the allowance there after one more journey, and where that would start."""
    state, games, (first, second) = mover.state, mover.games, mover.pawns
    left, every = pawns.alone(state, games), np.arange(len(games))
    poorer = income[second, every] < income[first, every]
    free = np.where((left[1] > left[0]) | (left[1] == left[0]) & poorer, second, first)
    here = mover.pawns[:, None] == _ERAS
    origin = np.where(here[0], second, np.where(here[1], first, free))
    reach = np.where(here[0] | here[1], pawns.together(state, games), left.max(axis=0))
    return np.where(_may_travel(mover, origin, _JOURNEYS), reach, mover.allowance), origin


def _plays(
    mover: Mover, known: list[PayingDomains], worth: Incomes, weights: Weights, luck: Keys
) -> tuple[candidates.Candidates, Ints, Array, Ints]:
    """Some actions; the cards and the gain of each; and its move, or the journey that it needs."""
    state, income = mover.state, worth.income
    reach, origin = _after_a_journey(mover, income)
    found = candidates.gather(
        mover, candidates.open_actions(replace(mover, allowance=reach)), known, luck
    )
    quote = prices.quote(state, mover.games[found.rows], found.moves)
    gain, _ = candidates.gains(mover, found, quote, worth, known, weights)
    cards = quote.cards + quote.surcharge
    rows, era = found.rows, candidates.ERA[found.action]

    away = cards > mover.allowance[era, rows]
    # On a payday, a pawn that leaves its income behind has to come back.
    start = origin[era, rows]
    left_behind = income[start, rows] * (mover.pawns[0] != mover.pawns[1])[rows]
    forgone = left_behind - income[era, rows] * (mover.allowance[era, rows] == 0)
    due = state.tables.pays_income[state.round[mover.games]][rows]
    fares = np.maximum(_fares(mover), 0)
    fare = fares[era, rows] + due * np.clip(forgone, 0, fares[start, rows])
    gain -= away * (fare * weights.thrift + _LEAST_GAIN)
    return found, cards, gain, np.where(away, moves.journey(start, era), found.moves)


def _actions(
    mover: Mover, known: list[PayingDomains], worth: Incomes, weights: Weights, luck: Keys
) -> list[Ratings]:
    """Actions, or the journeys that they need; and an exchange of the cards that have no use."""
    found, cards, gain, move = _plays(mover, known, worth, weights, luck)
    rows = found.rows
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
    parts = MoveParts(Verb.EXCHANGE)
    price = prices.coins(mover.names, parts) * weights.thrift - prices.bonus(mover.names, parts)
    gain = military + religious + civil - price
    i = where(legal.met(legal.exchange_needs(mover)) & given.any(axis=0))
    move = moves.handing_in(Verb.EXCHANGE, at(given, i))
    # It has to come first or not at all.
    return Ratings(i, move, np.where(gain[i] > 0, use.max(axis=0)[i] * 2 + 1, gain[i] - 1))


def _collecting(mover: Mover, income: Array) -> Ratings:
    """The journeys that bring more than they cost: on a payday, or by a bonus."""
    state, (first, second) = mover.state, mover.pawns
    every, due = np.arange(len(first)), state.tables.pays_income[state.round[mover.games]]
    origin = np.where(income[second, every] < income[first, every], second, first)
    vacant = (first != _ERAS) & (second != _ERAS)
    gain = due * (income * vacant - income[origin, every] * (first != second)) - _fares(mover)
    era, i = ((gain > 0) & _may_travel(mover, origin, _JOURNEYS + 2)).nonzero()
    return Ratings(i, moves.journey(origin[i], era), _LAST * (1 - 0.5 / (1 + gain[era, i])))


def _liking(weights: Weights) -> Array:
    """[kind] above 0 for the cards that it holds on to. Civil ones make income in any era."""
    return np.array([weights.military, weights.religious, weights.civil + 0.25])


def _ending(mover: Mover, weights: Weights) -> Ratings:
    spare, full = (
        legal.spare_cards(mover, Verb.END),
        mover.state.tables.house["hand_size"](mover.names),
    )
    kept = np.minimum(spare, full // 2) * (_liking(weights) > 0)[:, None]
    move = moves.handing_in(Verb.END, spare - kept)
    return Ratings(np.arange(len(move)), move, np.zeros(len(move)))


def answers(state: State, games: Ints, weights: Weights) -> Ratings:
    """Every answer to the games' open questions."""
    rows, option = planes.members(at(state.options, games))
    games, value = games[rows], np.zeros(len(rows))
    verb, mover = state.question[games], state.turn[games]

    # Pay with an odd card, since pairs make the tiles that earn a reward.
    if (i := where(verb == Verb.PAY)).size:
        value[i] = state.hands[option[i], mover[i], games[i]] % 2 - _liking(weights)[option[i]]

    if (i := where(verb == Verb.EVICT)).size:
        value[i] = np.where(option[i] == mover[i], -1, state.coins[option[i], games[i]])

    # Keep a shrunk building beside civil ones, and let one shrink that is beside few.
    for era, stage in enumerate(SETTLING):
        if (i := where(state.stage[games] == stage)).size:
            civil = board.cells_of(board.buildings(state, era, games[i])[CIVIL:])
            around = planes.halo(board.square(state, option[i]))
            value[i] = planes.count(around & civil) * np.where(verb[i] == Verb.PLACE, 1, -1)
    return Ratings(rows, moves.with_verb(verb) | option, value)
