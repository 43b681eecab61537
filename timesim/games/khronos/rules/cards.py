"""Hands, the draw pile and the discards."""

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Ints, add_at, at, of_player, where
from timesim.engine.events import Recorder
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import KINDS, Verb


def hand(state: State, games: Ints) -> Ints:
    """[kind, game] the mover's cards."""
    return of_player(state.hands, state.turn[games], games)


def discard(state: State, games: Ints, kind: Ints | int, number: Ints | int = 1) -> None:
    """The mover discards cards of one kind."""
    add_at(state.hands, (kind, state.turn[games], games), -number)
    add_at(state.discards, (kind, games), number)


def discard_all(state: State, games: Ints, cards: Ints) -> None:
    """The mover discards `cards`, [kind, game]."""
    for kind, number in enumerate(cards):
        discard(state, games, kind, number)


def swap(state: State, games: Ints, kind: Ints, given: Ints) -> None:
    """The mover takes open cards of a kind, and lays open as many others, [kind, game]."""
    laid = given - given.sum(axis=0) * (np.arange(len(KINDS))[:, None] == kind)
    state.hands[:, state.turn[games], games] -= laid
    state.open_cards[:, games] += laid


def draw(state: State, games: Ints, player: Ints, number: Ints, log: Recorder | None) -> None:
    """Each player draws that many cards, or as many as there are."""
    for already in range(number.max(initial=0)):
        wanting = where(number > already)
        got, kind = _next_card(state, games[wanting], log)
        add_at(state.hands, (kind, player[wanting[got]], games[wanting[got]]), 1)


def redeal(state: State, seats: Ints) -> None:
    """Shuffle the cards that each game's seat cannot see, and deal the other hands again.

    Discards are public, since every move names its cards.
    """
    every, kinds = np.arange(len(state)), np.arange(len(KINDS))[:, None]
    hidden = np.arange(state.tables.players)[:, None] != seats  # [player, game]
    missing = state.hands.sum(axis=0) * hidden
    still_stacked = np.cumsum(np.append(-1, state.tables.draws[::-1]) == kinds, axis=1)
    state.pile += (state.hands * hidden).sum(axis=1) + at(still_stacked, state.stacked)
    state.hands *= ~hidden
    state.stacked[:] = state.drawn[:] = 0

    # The options of a payment show which kinds the mover holds.
    paying = where((state.question == Verb.PAY) & (state.turn != seats))
    mover, shown = state.turn[paying], (state.options[0, paying] >> kinds & 1).astype(np.intp)
    withheld = at(state.pile, paying) * (1 - shown)
    state.hands[:, mover, paying] = shown
    state.pile[:, paying] -= shown + withheld
    draw(state, paying, mover, missing[mover, paying] - shown.sum(axis=0), None)
    state.pile[:, paying] += withheld
    missing[mover, paying] = 0

    for player, number in enumerate(missing):
        draw(state, every, np.full(len(every), player), number, None)


def _next_card(state: State, games: Ints, log: Recorder | None) -> tuple[Ints, Ints]:
    """Take a card off each pile. Returns the indices of the games that had one, and its kind."""
    stacked, pile = state.stacked[games] > 0, at(state.pile, games)
    if (spent := games[~stacked & ~pile.any(axis=0)]).size:
        if log:
            log.add("reshuffled", spent[at(state.discards, spent).any(axis=0)])
        state.pile[:, spent] = at(state.discards, spent)
        state.discards[:, spent] = 0
        pile = at(state.pile, games)

    random = where(~stacked & pile.any(axis=0))
    drawing, (military, religious, civil) = games[random], at(pile, random)
    card = chance.below(
        military + religious + civil, state.key[drawing], chance.Stream.DECK, state.drawn[drawing]
    )
    kind = (card >= military).astype(np.intp) + (card >= military + religious)
    add_at(state.pile, (kind, drawing), -1)
    state.drawn[drawing] += 1
    if not stacked.any():
        return random, kind

    known = state.tables.draws[-state.stacked[games[stacked]]]
    state.stacked[games[stacked]] -= 1
    return np.concatenate([random, where(stacked)]), np.concatenate([kind, known])
