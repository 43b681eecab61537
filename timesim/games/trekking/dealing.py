"""Dealing: the start position of many games, and what a seat cannot see of one."""

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, of_player
from timesim.engine.chance import Keys, Stream
from timesim.games.trekking.rules import days, display
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.setup import Position
from timesim.games.trekking.terms import ANY_YEAR, COLUMNS, GAP, NO_PLAN
from timesim.language.english import player_names


def shuffled(keys: Keys, stream: Stream, first: int, end: int) -> Array:
    """[place, game] the numbers from `first` up to `end`, in an order of each game's own."""
    order: Array = chance.bits(keys[:, None], stream, np.arange(first, end)).argsort(axis=1)
    return (order.T + first).astype(np.int16, order="C")


def deal(position: Position, keys: Keys) -> State:
    tables, setup = position.tables, position.setup
    games, players, rules = len(keys), tables.players, tables.rules

    def numbers(value: object, *axes: int, dtype: type = np.intp) -> Array:
        return np.full((*axes, games), np.asarray(value)[..., None], dtype)

    # One more place, so that an empty deck can be indexed.
    deck = numbers(np.arange(tables.ancestor + 1), tables.ancestor + 1, dtype=np.int16)
    plans = numbers(np.arange(len(tables.plans)), len(tables.plans), dtype=np.int16)
    if setup.shuffle is not False:
        for first, end in zip(tables.day_end[:-1], tables.day_end[1:], strict=True):
            deck[first:end] = shuffled(keys, Stream.DECK, first, end)
        plans = shuffled(keys, Stream.HANDS, 0, len(tables.plans))
    order = setup.order or player_names(players)
    start_crystals = setup.crystals or tables.house.start_values("start_crystals")
    from_plans, start_points = _points(position)

    state = State(
        key=keys,
        tables=tables,
        day=numbers(position.day),
        deck=deck,
        dealt=numbers(0),
        offer=numbers(GAP, tables.slots + 2, dtype=np.int16),
        ancestors=numbers(position.ancestors),
        clock=numbers(setup.clock or 0, players),
        arrival=numbers([players - order.index(name) for name in player_names(players)], players),
        crystals=numbers(start_crystals, players),
        plan_points=numbers(from_plans, players),
        punctual_points=numbers(setup.punctual or 0, players),
        bonus_points=numbers(setup.bonus or 0, players),
        final_points=numbers(0, players),
        start_points=numbers(start_points, players),
        counters=numbers(position.counters, *position.counters.shape),
        hand=_hands(position, plans),
        plan=numbers(position.plans, players),
        planned=numbers(NO_PLAN, rules.days, players, dtype=np.int16),
        tokens=numbers(np.transpose(setup.tokens or 0), len(COLUMNS), players, dtype=np.int16),
        trek_length=numbers(0, players),
        trek_year=numbers(ANY_YEAR, players),
        closed_points=numbers(0, players),
        takes=numbers(0),
        taken=numbers(GAP, tables.most_takes, dtype=np.int16),
        taker=numbers(0, tables.most_takes, dtype=np.int8),
        position=numbers(0, tables.most_takes, dtype=np.int16),
        over=numbers(False, dtype=bool),
        turn=numbers(0),
        expected=numbers(0),
        action_uses=numbers(0, len(tables.house.actions), dtype=np.int8),
        source=numbers(0),
        continues=numbers(False, dtype=bool),
        wilds=numbers(0),
    )
    state.offer[tables.from_ancestors] = tables.ancestor if position.ancestors else GAP
    every = np.arange(games)
    state.planned[position.day - 1] = state.plan
    _lay_treks(state, position)
    _lay_display(state, position)
    days.call_next(state, days.ask_for_plans(state, every, None), None)
    return state


def _points(position: Position) -> tuple[Ints, Ints]:
    """[player] the points at the start that count as from itineraries, and as a handicap."""
    setup = position.setup
    total = setup.points or position.tables.house.start_values("start_points")
    rest = np.array(total) - (setup.punctual or 0) - (setup.bonus or 0)
    handicap = rest if setup.punctual is None else np.array(setup.handicap or 0)
    return rest - handicap, handicap


def _hands(position: Position, plans: Array) -> Array:
    """[place, player, game] from [place, game] shuffled itineraries."""
    tables, games = position.tables, plans.shape[1]
    hands = np.full((tables.rules.plans_dealt, tables.players, games), NO_PLAN, np.int16)
    plans = _to_front(plans, [plan for plan in position.plans if plan != NO_PLAN])
    dealt = sum(plan != NO_PLAN for plan in position.plans)
    for seat, held in enumerate(position.held):
        drawn = np.sort(plans[dealt : dealt + held], axis=0)
        hands[:held, seat] = np.array(position.unused[seat])[:, None] if position.unused else drawn
        dealt += held
    return hands


def _to_front(pile: Array, known: list[int]) -> Array:
    """A [place, game] pile with these on top, and the others below in the order that they had."""
    if not known:
        return pile
    rest = pile.T[~np.isin(pile.T, known)].reshape(pile.shape[1], -1).T
    return np.concatenate([np.tile(np.array(known, pile.dtype)[:, None], pile.shape[1]), rest])


def _lay_treks(state: State, position: Position) -> None:
    tables, take = state.tables, 0
    for seat, treks in enumerate(position.treks):
        for trek in treks:
            places = slice(take, take := take + len(trek))
            state.taken[places], state.taker[places] = np.array(trek)[:, None], seat
            state.position[places] = np.arange(1, len(trek) + 1)[:, None]
            state.closed_points[seat] += tables.trek_points[state.trek_length[seat]]
            years = [tables.year[card] for card in trek if card != tables.ancestor]
            state.trek_length[seat], state.trek_year[seat] = len(trek), [ANY_YEAR, *years][-1]
    state.takes[:] = take


def _lay_display(state: State, position: Position) -> None:
    """Today's cards that the position names count as dealt. The deck fills what it leaves open."""
    tables, every = state.tables, np.arange(len(state))
    first, end = tables.day_end[position.day - 1 : position.day + 1]
    named = [*(position.display or ()), *([] if position.top is None else [position.top])]
    taken = [card for treks in position.treks for trek in treks for card in trek]
    seen = [card for card in (*taken, *named) if first <= card < end]
    state.deck[first:end] = _to_front(state.deck[first:end], seen)
    state.dealt[:] = end if position.top == GAP else first + len(seen)
    for source in range(tables.slots + 1):
        state.offer[source] = (
            named[source] if source < len(named) else display.turn_up(state, every)
        )


def redeal(state: State, seats: Ints) -> None:
    """Shuffle the cards not yet seen, and deal the other players' unused itineraries again."""
    tables, every = state.tables, np.arange(len(state))
    for day in range(1, tables.rules.days + 1):
        first, end = tables.day_end[day - 1 : day + 1]
        cards, place = state.deck[first:end], np.arange(first, end)[:, None]
        seen = (place < state.dealt) & (state.day == day)
        # A card's lot depends on the card, not on where it lay.
        lot = chance.bits(state.key, Stream.DECK, cards) | np.uint64(1 << 63)
        cards[:] = _in_order(cards, np.where(seen, place.astype(np.uint64) << np.uint64(16), lot))

    known = np.zeros((len(tables.plans) + 1, len(state)), bool)  # NO_PLAN finds the last row
    known[state.planned, every] = known[of_player(state.hand, seats, every), every] = True
    lot = chance.bits(state.key, Stream.HANDS, plans := np.arange(len(tables.plans))[:, None])
    unseen = _in_order(plans, lot >> np.uint64(1) | known[:-1] * np.uint64(1 << 63))
    place, dealt = np.arange(len(state.hand))[:, None], np.zeros(len(state), np.intp)
    for player in range(tables.players):
        held = (state.hand[:, player] != NO_PLAN).sum(axis=0) * (seats != player)
        hand = np.where(place < held, unseen[dealt + place, every], NO_PLAN)
        state.hand[:, player] = np.where(
            seats == player, state.hand[:, player], np.sort(hand, axis=0)
        )
        dealt += held


def _in_order(numbers: Ints, lots: Keys) -> Ints:
    """[place, game] 16-bit numbers, by their lots. To sort both as one is faster than `argsort`."""
    both = np.ascontiguousarray((lots & ~np.uint64(0xFFFF) | numbers.astype(np.uint16)).T)
    both.sort()
    return both.astype(np.int16).T
