"""A batch of Khronos positions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from timesim.engine.batch import Array, Batch, Ints, Mask
from timesim.engine.chance import Keys
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules.tables import Tables
from timesim.games.khronos.terms import NO_QUESTION, Verb


@dataclass
class State(Batch):
    """`era*` runs over Might and Faith only, and `kind*` over military and religious."""

    tables: Tables

    # The boards. A building is one bit, at its anchor.
    tiles: Plane  # [era, kind, size, row, game] printed hamlets are no tiles
    covered: Plane  # [era, row, game] every cell under a tile
    marked: Plane  # [era, row, player, game] buildings with a cube of that player
    ruins: Plane  # [row, game] in Reason
    cubes: Array  # [player, row, column, game] how many, in Reason
    full: Plane  # [row, game] civil buildings in Reason with no room left
    overfull: Plane  # [row, game] those with cubes yet to evict
    stock: Array  # [kind, size, game]

    # What follows from the domains. `domains.survey` renews it where a board has changed.
    bridges: Plane  # [era*, size, row, game] anchors where a tile touches two domains or more
    rivals: Plane  # [era*, kind*, size, row, game] anchors where it would equal a domain's top
    tied: Plane  # [era*, row, game] buildings that break the hierarchy
    unsettled: Mask  # [era*, game] whether there are any

    # Players and cards. The draw pile has no order: each draw is a random card of it.
    coins: Array  # [player, game]
    house_coins: Array  # [player, game] what bonuses have added to them
    counters: Array  # [counter, player, game] of the house rules
    supply: Array  # [player, game] cubes
    pawns: Array  # [pawn, player, game] eras, in time order
    hands: Array  # [kind, player, game]
    pile: Array  # [kind, game]
    discards: Array  # [kind, game]
    open_cards: Array  # [kind, game] in Hold'em
    drawn: Array  # [game] random draws so far
    stacked: Array  # [game] how many of `tables.draws` are still to come

    # The turn.
    round: Array  # [game]
    first: Array  # [game] the player who began it
    turn: Array  # [game] the mover
    over: Mask  # [game]
    moved: Mask  # [game] whether this turn has had a move
    exchanged: Mask  # [game] in Hold'em, whether the last move was an exchange
    action_uses: Array  # [extra action, game] in this turn
    played: Array  # [game] cards this turn
    journeys: Array  # [game] this turn
    shares: Array  # [pawn, game] bit n: this pawn may be the one that played n of them

    # The move in progress.
    stage: Array  # [game] a `Stage`
    move: Array  # [game]
    owed: Array  # [game] surcharge cards
    bonus: Array  # [game] coins that are due after its reward
    old_size: Array  # [game] of the building that is upgraded, else -1
    old_anchor: Array  # [game]
    blocked: Mask  # [game] whether its shadow was blocked in Faith
    began: Plane  # [era*, row, game] occupied cells when the move began
    first_tied: Plane  # [row, game] buildings that were tied when this settling began

    # The open question.
    question: Array  # [game] the `Verb` that answers it, or NO_QUESTION
    asked: Array  # [game] the player
    options: Plane  # [row, game] cells; a kind or a player counts as a cell of the first row
    subject: Array  # [game] the anchor of the building that shrinks or is overfull

    def ask(self, games: Ints, verb: Verb, player: Ints, options: Plane) -> None:
        self.question[games] = verb
        self.asked[games] = player
        self.options[:, games] = options

    def ask_among(self, games: Ints, verb: Verb, offered: Mask) -> None:
        """Ask the mover to choose among kinds or players; `offered` is [option, game]."""
        options = np.zeros((self.tables.height, len(games)), np.uint32)
        options[0] = (offered << np.arange(len(offered))[:, None]).sum(axis=0)
        self.ask(games, verb, self.turn[games], options)

    def answered(self, games: Ints, answer: "Answer", options: Ints, asked: Mask) -> Mask:
        """Fill in the options of the `asked` games, if there is one to `answer` on the spot.

        Returns which games can go on.
        """
        if answer is None or not asked.any():
            return ~asked
        options[asked] = answer(self, games[asked])
        self.question[games[asked]] = NO_QUESTION
        return np.ones(len(games), bool)


#: For each game, one of the options of its open question. A bot that imagines moves gives this,
#: so that they all take each stage together, and none holds the batch up.
Answer = Callable[[State, Ints], Ints] | None


def empty(tables: Tables, keys: Keys) -> State:
    """Bare boards, a full stock and deck, and no cards dealt."""
    games, players, height = len(keys), tables.players, tables.height

    def plane(*axes: int) -> Plane:
        return np.zeros((*axes, games), np.uint32)

    def numbers(value: Array | int, *axes: int) -> Array:
        return np.full((*axes, games), np.asarray(value)[..., None], np.intp)

    def flags() -> Mask:
        return np.zeros(games, bool)

    return State(
        key=keys,
        tables=tables,
        tiles=plane(3, 3, 3, height),
        covered=plane(3, height),
        marked=plane(3, height, players),
        ruins=plane(height),
        cubes=np.zeros((players, height, tables.width, games), np.int8),
        full=plane(height),
        overfull=plane(height),
        stock=numbers(tables.stock, 3, 3),
        bridges=plane(2, 3, height),
        rivals=plane(2, 2, 3, height),
        tied=plane(2, height),
        unsettled=np.zeros((2, games), bool),
        coins=numbers(tables.house.start_values("start_coins"), players),
        house_coins=numbers(0, players),
        counters=numbers(0, len(tables.house.counters), players),
        supply=numbers(tables.rules.cubes, players),
        pawns=numbers(0, 2, players),
        hands=numbers(0, 3, players),
        pile=numbers(tables.deck, 3),
        discards=numbers(0, 3),
        open_cards=np.zeros((3, games), np.int8),
        drawn=numbers(0),
        stacked=numbers(0),
        round=numbers(1),
        first=numbers(0),
        turn=numbers(0),
        over=flags(),
        moved=flags(),
        exchanged=flags(),
        action_uses=np.zeros((len(tables.house.actions), games), np.int8),
        played=numbers(0),
        journeys=numbers(0),
        shares=numbers(1, 2),
        stage=numbers(0),
        move=numbers(0),
        owed=numbers(0),
        bonus=numbers(0),
        old_size=numbers(-1),
        old_anchor=numbers(0),
        blocked=flags(),
        began=plane(2, height),
        first_tied=plane(height),
        question=numbers(NO_QUESTION),
        asked=numbers(0),
        options=plane(height),
        subject=numbers(0),
    )
