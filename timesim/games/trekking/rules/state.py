"""A batch of Trekking positions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from timesim.engine.batch import Array, Batch, Mask

if TYPE_CHECKING:  # the tables hold formulas, whose names read a state
    from timesim.games.trekking.rules.tables import Tables


@dataclass
class State(Batch):
    tables: "Tables"

    # The table. Cards are numbers into `tables.cards`, or GAP.
    day: Array  # [game]
    deck: Array  # [place, game] all days' decks, one after the other
    dealt: Array  # [game] how many places of it have come to light
    offer: Array  # [source, game] the display, the top of the deck, and an ancestor if any is left
    ancestors: Array  # [game]

    # The players.
    clock: Array  # [player, game]
    arrival: Array  # [player, game] higher lies further up in a stack of watches
    crystals: Array  # [player, game]
    plan_points: Array  # [player, game]
    punctual_points: Array  # [player, game]
    bonus_points: Array  # [player, game] from house rules, in play
    final_points: Array  # [player, game] from house rules, at the end
    start_points: Array  # [player, game]
    counters: Array  # [counter, player, game] of the house rules
    hand: Array  # [place, player, game] unused itineraries, in table order; NO_PLAN once used
    plan: Array  # [player, game] today's, or NO_PLAN
    planned: Array  # [day, player, game] those chosen so far, or NO_PLAN
    tokens: Array  # [column, player, game]
    trek_length: Array  # [player, game] of the open trek
    trek_year: Array  # [player, game] of its last history card
    closed_points: Array  # [player, game] for the treks before it

    # Every card taken so far, from which the treks can be told.
    takes: Array  # [game]
    taken: Array  # [take, game] the card
    taker: Array  # [take, game] the player
    position: Array  # [take, game] its place in its trek, from 1; 0 for takes to come

    # The turn.
    over: Mask  # [game]
    turn: Array  # [game]
    expected: Array  # [game] the `Verb` of the next move
    action_uses: Array  # [extra action, game] in this turn
    source: Array  # [game] of the card being taken, which lies there until the wilds are placed
    continues: Mask  # [game] whether that card continues the open trek
    wilds: Array  # [game] yet to place
