"""The class in which a designer writes a game's rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints
from timesim.engine.events import Recorder
from timesim.engine.formulas.house import House
from timesim.errors import InputError, suggest
from timesim.kit import rules as parameters
from timesim.kit.card_sheet import CARD
from timesim.kit.declarations import NONE, Labels, Part, Verb
from timesim.kit.piles import ORDER, Handle
from timesim.kit.slips import Slip

#: What a `may_…` method yields: a rule's name, where it is met, and the sentence that refuses.
Needs = Iterable[tuple[str, ArrayLike, str]]

#: For an experiment: [game] the card to stand in for the next that is drawn. Once one is drawn, it
#: holds -2 less that card.
RIGGED = "_rigged"

_FROM_THE_SCORE = ("score", "rank", "behind", "leading", "trailing")


@dataclass(frozen=True)
class Move:
    """A verb's number, and by name each choice, which broadcasts against [game]."""

    verb: int
    options: Mapping[str, Ints]
    #: The number of an extra action, which has no verb of the game's.
    extra: Ints | None = None


def throw(bounds: Ints, key: chance.Keys, rolls: Ints) -> Ints:
    """[game] each game's next random number."""
    return chance.below(bounds, key, chance.Stream.DECK, rolls)


@dataclass(frozen=True)
class Context:
    """What the engine lends to a batch while it asks the game's rules."""

    house: House
    labels: Labels
    move: Move | None = None
    #: [game] who makes that move.
    player: Ints | None = None
    log: Recorder | None = None
    #: Whether the scores are being worked out, so that no formula can read them.
    scoring: bool = False
    throw: Callable[[Ints, chance.Keys, Ints], Ints] = throw
    #: By pile that not all see, its first row in `piles.MIXED`.
    secret_piles: Mapping[str, int] = field(default_factory=dict)
    #: For a check: is told of each `take_random`, with the pile as it was and the cards.
    on_taking: "Callable[[Game, Array, Array], None] | None" = None


@dataclass(init=False, eq=False, repr=False)
class Game(Batch):
    """Base of a game's rules. An instance is many games at once, one along each last axis.

    A subclass declares its parts with `kit.part` and its moves with `kit.verb`, and overrides
    `after_move` and `scoring`. After each move the turn passes to the next seat.

    Attributes
    ----------
    rules, players
        The parameters in play, and how many play.
    turn, round, over
        [game] the mover, from 0; the round, from 1; and whether the game has ended.

    Examples
    --------
    >>> class Race(kit.Game):
    ...     name, title = "race", "The Race"
    ...     place = kit.part("Square", "player")
    ...
    ...     @kit.verb("{who} runs.")
    ...     def run(self):
    ...         self.place[self.mover] += self.random(6)
    ...
    ...     def after_move(self):
    ...         self.over = self.round > 10
    ...
    ...     def scoring(self):
    ...         return {"squares": self.place}
    """

    #: As `timesim.new` takes it: one word in lower case.
    name: ClassVar[str]
    title: ClassVar[str]
    #: How many may play, within 2 to 5.
    player_range: ClassVar[range] = range(2, 5)
    #: What the score counts, in the plural.
    score_unit: ClassVar[str] = "points"
    #: A game ends after so many moves, whatever its rules say, so that no house rule can hang it.
    most_moves: ClassVar[int] = 1000
    Rules: ClassVar[type[parameters.Rules]] = parameters.Rules

    rules: Any
    players: int
    # Arrays, to which one number may be assigned as well.
    turn: Any
    round: Any
    over: Any

    # The kit's own.
    _kit_order: ClassVar[tuple[str, ...]] = ()  # of its parts and verbs
    context: Context
    again: Any  # [game] whether the mover keeps the turn
    _cut_off: Any  # [game] whether `most_moves` has ended it
    moves_made: Array  # [game]
    rolls: Any  # [game] random numbers so far
    start_points: Array  # [player, game]
    house_points: Array  # [player, game] from `bonus` and `final_bonus`
    counters: Array  # [counter, player, game] of the house rules
    action_uses: Array  # [extra action, game] in this turn

    def __init__(self, **fields: Any) -> None:
        """Only the engine makes one, from the fields above and the game's own parts."""
        vars(self).update(fields)

    # What a game overrides.

    def axes(self) -> Mapping[str, Sequence[str | int]]:
        """By axis, the names of its entries. It may read `rules` and `players`, but no part.

        Examples
        --------
        >>> def axes(self):
        ...     return {"suit": ["sun", "moon"], "stall": range(1, self.players + 2)}
        """
        return {}

    def begin(self) -> None:
        """Set the table up. Before this, every part is at its `start`."""

    def after_move(self) -> None:
        """What follows every move, once the turn has passed. Here a game sets `over`."""

    def scoring(self) -> Mapping[str, ArrayLike]:
        """By source, [player, game] the score if the game ended now. The highest total wins."""
        raise NotImplementedError

    def guess(self, hidden: Array) -> None:
        """Draw afresh what one seat cannot see. Only secret parts that are no piles need this.

        Parameters
        ----------
        hidden
            [player, game] whose secrets that seat does not know.

        Examples
        --------
        >>> def guess(self, hidden):
        ...     self.redeal_cards(self.pile, self.hand, hidden)
        """

    # What its rules can use.

    @property
    def games(self) -> Ints:
        """[game] 0, 1, 2…, to pick one entry in each: `self.stock[stall, self.games]`."""
        return np.arange(len(self))

    @property
    def mover(self) -> tuple[Ints, Ints]:
        """The index of the mover's own entries: `self.coins[self.mover] += 1`."""
        return self.turn, self.games

    def move_again(self, where: ArrayLike = True) -> None:
        """Let the mover keep the turn after this move.

        Parameters
        ----------
        where
            The games in which they do.

        Examples
        --------
        >>> self.move_again(where=die == 6)
        """
        self.again |= np.asarray(where, bool)

    def random(self, bound: ArrayLike, where: ArrayLike = True) -> Array:
        """[game] a random number from 0 to `bound` - 1, which follows from the game's seed.

        Parameters
        ----------
        bound
            One number, or one for each game.
        where
            The games that need one. The others get 0, and use up none of their luck.

        Examples
        --------
        >>> die = 1 + self.random(6)
        """
        wanted = np.broadcast_to(np.asarray(where, bool), len(self))
        bounds = np.broadcast_to(np.maximum(bound, 1), len(self))
        numbers = self.context.throw(bounds, self.key, self.rolls)
        self.rolls += wanted
        return np.where(wanted, numbers, 0)

    def take_random(self, pile: Array, where: ArrayLike = True) -> Array:
        """Take a random card out of a pile. Returns [game] its kind, or -1 if none was taken.

        Parameters
        ----------
        pile
            A part that counts cards: [kind, game].
        where
            The games that take one.

        Examples
        --------
        >>> self.trump = self.take_random(self.pile)
        """
        if isinstance(pile, Handle):
            raise Slip("a kit.pile is drawn from as in self.hand.mine.draw(self.deck).")
        ends = pile.cumsum(axis=0)
        taking = (ends[-1] > 0) & np.asarray(where, bool)
        kind = np.where(taking, (self.random(ends[-1], taking) >= ends).sum(axis=0), NONE)
        if self.context.on_taking:
            self.context.on_taking(self, pile, kind)
        pile[kind, self.games] -= taking
        if RIGGED in vars(self):
            kind[taking] = self._as_drawn(kind[taking], self.games[taking], len(pile))
        return kind

    def deal_cards(self, pile: Array, hands: Array, number: ArrayLike) -> None:
        """Move random cards from a pile into the hands, as far as it lasts.

        Parameters
        ----------
        pile, hands
            Parts that count cards: [kind, game] and [kind, player, game].
        number
            How many each player gets: one number, or [player, game].

        Examples
        --------
        >>> self.deal_cards(self.pile, self.hand, 3 - self.hand.sum(axis=0))
        """
        for player, wanted in enumerate(np.broadcast_to(number, hands.shape[1:])):
            for dealt in range(wanted.max(initial=0)):
                kind = self.take_random(pile, wanted > dealt)
                hands[kind, player, self.games] += kind != NONE

    def redeal_cards(self, pile: Array, hands: Array, hidden: Array) -> None:
        """For `guess`: put the `hidden` hands back into the pile, and deal as many cards again.

        Parameters
        ----------
        pile, hands
            As for `deal_cards`.
        hidden
            [player, game] as `guess` is given it.

        Examples
        --------
        >>> self.redeal_cards(self.pile, self.hand, hidden)
        """
        unseen = hands * hidden
        pile += unseen.sum(axis=1)
        hands -= unseen
        self.deal_cards(pile, hands, unseen.sum(axis=0))

    def rule(self, name: str, usual: ArrayLike | None = None, player: int | None = None) -> Array:
        """[game] the value of a `kit.formula`, in the position as it is now.

        Parameters
        ----------
        name
            The parameter.
        usual
            The amount that the game works out, if the parameter's default is "usual".
        player
            For whom, if not for the mover.

        Examples
        --------
        >>> self.coins[self.mover] -= self.rule("toll")
        >>> self.coins[self.mover] += self.rule("rent", usual=2 * self.houses[self.mover])
        """
        context, known = self.context, [n for n in self.Rules.model_fields if self.Rules.takes(n)]
        if name not in known:
            raise InputError(f"rule: {name!r} is no kit.formula. {suggest(name, known)}")
        rule = context.house[name]
        if rule.number is None and usual is None:
            if self.Rules.model_fields[name].default == "usual":
                raise InputError(f"rule: {name!r} needs the usual amount, as in usual=3.")
            usual = 0
        if context.scoring and any(map(rule.reads, _FROM_THE_SCORE)):
            raise InputError(f"rules.{name}: is a part of the score, and so cannot read it.")
        whose = self.turn if player is None else np.full(len(self), player)
        scope = context.house.scope(self, self.games, whose).at(context.move)
        amount: Array = rule(scope, usual, context.log) + np.zeros(len(self), np.int64)
        return amount

    def tell(self, sentence: str, /, where: ArrayLike = True, **facts: ArrayLike) -> None:
        """Add a sentence to the log.

        Parameters
        ----------
        sentence
            Its fields are {who}, the move's choices, and the facts. A fact is shown as an entry
            of an axis with {fact:axis}.
        where
            The games in which it is true.
        **facts
            One number each, or [game].

        Examples
        --------
        >>> self.tell("{who} draws a {card:suit}.", where=card >= 0, card=card)
        """
        if (log := self.context.log) is None:
            return
        games, move = np.flatnonzero(np.broadcast_to(where, len(self))), self.context.move
        every: dict[str, Any] = {
            "who": self.context.player,
            **(move.options if move else {}),
            **facts,
        }
        told = {name: np.broadcast_to(value, len(self))[games] for name, value in every.items()}
        log.add("told", games, **told, sentence=np.array(sentence, object))

    # The kit's own.

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._kit_members()

    @classmethod
    def _kit_members(cls) -> dict[str, Part | Verb]:
        """Its parts and verbs in the order of writing, which numbers moves and observations.

        A class that is sent to a worker arrives with its members sorted, so it notes that order.
        """
        members = dict.fromkeys(vars(cls).get("_kit_order", ()))
        for base in reversed(cls.__mro__):
            members |= vars(base)
        declared = {name: m for name, m in members.items() if isinstance(m, Part | Verb)}
        cls._kit_order = tuple(declared)
        return declared

    def _as_drawn(self, cards: Ints, games: Ints, kinds: int) -> Ints:
        """The cards that these games have just drawn from a pile, unless they are `RIGGED`."""
        rigged = vars(self).get(RIGGED)
        if rigged is None or kinds != len(self.context.labels[CARD]):
            return cards
        wanted = rigged[games]
        rigged[games] = np.where(wanted >= NONE, -2 - cards, wanted)
        return np.where(wanted > NONE, wanted, cards)

    def __setattr__(self, name: str, value: Any) -> None:
        """A part keeps its shape and its whole numbers, and nothing is kept outside the parts."""
        if name not in vars(self):
            parts = [n for n, v in vars(self).items() if isinstance(v, np.ndarray)]
            raise AttributeError(f"{name!r} is no kit.part of this game. {suggest(name, parts)}")
        if ORDER + name in vars(self):
            raise Slip(f"{name} has an order, so it changes only by draw, move and the like.")
        if isinstance(old := vars(self)[name], np.ndarray) and value is not old:
            new = np.empty_like(old)
            np.copyto(new, value, "unsafe" if old.dtype == bool else "same_kind")
            value = new
        vars(self)[name] = value
