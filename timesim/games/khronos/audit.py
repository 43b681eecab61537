"""What the audit can try in Khronos: denying an era, leaning on one, and swapping a card."""

from functools import partial
from typing import ClassVar

import numpy as np

from timesim.bots.base import Bot
from timesim.bots.greedy import Greedy
from timesim.engine import chance
from timesim.engine.batch import Ints, Mask, add_at, where
from timesim.games.khronos.rules import cards, moves
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import ERAS, KINDS, NO_QUESTION, REASON, Verb
from timesim.games.khronos.text.words import ERA, KIND
from timesim.lab.audit.costs import Cost
from timesim.lab.audit.hints import NONE, Hints, Item, Part
from timesim.language import say

_STYLES = ("warlord", "bishop", "restorer")  # by era


class KhronosHints(Hints):
    handicap, handicap_in_setup = "start_coins", "coins"
    costs: ClassVar = {
        "random": Cost(0.15, 0.00025),
        "greedy": Cost(0.45, 0.00225),
        "learned": Cost(1, 0.009),
        "search": Cost(4.5, 0.4),
        "expert": Cost(5, 0.45),
    }

    def reshuffle(self, state: State, keys: chance.Keys) -> State:
        state.key = keys  # the pile has no order
        return state

    def strategies(self) -> dict[str, Bot]:
        return {era: Greedy(style) for era, style in zip(ERAS, _STYLES, strict=True)}

    def parts(self) -> list[Part]:
        eras = (
            Part(name, str(ERA[era]), f"era == '{name}'", partial(_in_era, era))
            for era, name in enumerate(ERAS)
        )
        swaps = Part("swap", say("swapping cards"), "action == 'swap'", _swaps)
        return [*super().parts(), *[swaps] * self.engine.rules.holdem, *eras]

    def rewarded(self, condition: str) -> str:
        """Pawns would only go to and fro."""
        return condition + " and action != 'travel'" * condition.startswith("era")

    def action_name(self, word: str) -> str:
        return word

    def items(self) -> list[Item]:
        return [Item(kind, 0) for kind in KINDS]

    def item_name(self, item: Item) -> str:
        return format(KIND[KINDS.index(item.id)], "card")

    def picked(self, state: State, games: Ints, moves: Ints) -> Ints:
        """Nobody picks a card here, so it is any one of the hand with which a turn begins."""
        hand = cards.hand(state, games)
        held = hand.sum(axis=0)
        lot = chance.below(
            np.maximum(held, 1), state.key[games], chance.Stream.HANDS, state.drawn[games]
        )
        begins = ~state.moved[games] & (state.question[games] == NO_QUESTION) & (held > 0)
        return np.where(begins, (lot >= hand.cumsum(axis=0)).sum(axis=0), NONE)

    def replace(self, state: State, moves: Ints, items: Ints) -> Ints:
        every = np.arange(len(state))
        given = self.picked(state, every, moves)
        add_at(state.hands, (given, state.turn, every), -1)
        add_at(state.hands, (items, state.turn, every), 1)
        i = where(state.pile[items, every] > 0)  # elsewhere it is a card from outside the game
        add_at(state.pile, (items[i], i), -1)
        add_at(state.pile, (given[i], i), 1)
        return np.full(len(state), NONE)


def _swaps(move: Ints) -> Mask:
    return np.equal(moves.verb_of(move), Verb.SWAP)


def _in_era(era: int, move: Ints) -> Mask:
    """Whether a move happens in the era, or takes a pawn there."""
    verb = moves.verb_of(move)
    found: Mask = (verb == Verb.TRAVEL) & (moves.cell_of(move) == era)
    if era == REASON:
        return found | np.isin(verb, (Verb.POPULATE, Verb.RESTORE))
    builds = np.isin(verb, (Verb.BUILD, Verb.UPGRADE, Verb.DEMOLISH))
    found |= builds & (moves.era_of(move) == era)
    return found
