"""Piles of cards: how they are declared, and what a game's rules can do with them.

A pile is a part that counts each kind of card. One with an order also has `_order_<name>`, which is
[place, player, game] its cards from the bottom up, and then -1. `_mixed` is [secret pile, game] a
number that is the same for piles between which cards have gone unseen.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, Mask, add_at, runs
from timesim.engine.formulas.settings import MAX_GAIN
from timesim.errors import InputError, not_known, shown
from timesim.formats.card_tables import word
from timesim.kit.card_sheet import CARD
from timesim.kit.declarations import NONE, PLAYER, Part, part
from timesim.kit.slips import Slip

ORDER, MIXED = "_order_", "_mixed"
_SEEDS = 2**62


@dataclass(frozen=True)
class Pile(Part):
    """What `kit.pile` declares."""

    #: A column's name, a number of each card, or a function of the game that gives either.
    first_cards: Any
    ordered: bool
    shows_top: bool
    reshuffle: str | None

    def __set_name__(self, owner: type, name: str) -> None:
        vars(self)["name"] = name

    def __get__(self, state: Any, owner: type | None = None) -> Any:
        if state is None:
            return self
        counts = vars(state)[name := vars(self)["name"]].view(Counts)
        counts.state, counts.name, counts.pile = state, name, self
        counts.flags.writeable = not self.ordered
        return counts

    def __set__(self, state: Any, value: Any) -> None:
        """Being there puts `__get__` before the array of that name. `Game` does the setting."""


def pile(
    title: str,
    *axes: str,
    start: str | int | Callable[[Any], ArrayLike] = 0,
    seen_by: Literal["all", "owner", "nobody", "top"] = "all",
    ordered: bool = False,
    reshuffle: str | None = None,
) -> Any:
    """Declares a deck, a hand, a row or any other pile of cards.

    Parameters
    ----------
    title
        What the board calls it.
    *axes
        "player" if each player has their own. Before it the axis of its cards, unless "card".
    start
        How many of each card it starts with: a column's name, a number, or a function of `self`.
    seen_by
        "all", "owner", "nobody", or "top" if all see just its top card. All see how many it has.
    ordered
        Whether it keeps an order, and so has a top. Without one, a random card is drawn.
    reshuffle
        The name of the pile that is shuffled into it when a card is wanted and it is empty.

    Examples
    --------
    >>> deck = kit.pile("Deck", start="copies", seen_by="nobody", reshuffle="discard")
    >>> hand = kit.pile("Hand", "player", seen_by="owner")
    >>> discard = kit.pile("Discard pile", ordered=True)
    """
    by_player, place = axes[-1:] == (PLAYER,), f"pile {shown(title)}"
    if len(own := axes[: len(axes) - by_player] or (CARD,)) > 1 or PLAYER in own:
        raise InputError(f"{place}: takes the axis of its cards, and after it {PLAYER!r}.")
    if seen_by not in (known := ("all", "owner", "nobody", "top")):
        raise InputError(f"{place}: seen_by {not_known(seen_by, known)}")
    top, audience = seen_by == "top", "nobody" if seen_by == "top" else seen_by
    counts = part(title, *own, *[PLAYER] * by_player, limits=(0, MAX_GAIN), seen_by=audience)
    order: dict[str, Any] = {"ordered": bool(ordered or top), "shows_top": top}
    return Pile(**vars(counts), **order, first_cards=start, reshuffle=reshuffle)


def listed(counts: Array) -> Array:
    """[place, game] the cards that [card, game] counts, in the order of their axis, and then -1."""
    sizes = counts.sum(axis=0)
    game, place = runs(sizes)
    cards = np.full((sizes.max(initial=0), len(sizes)), NONE, np.int16)
    cards[place, game] = np.tile(np.arange(len(counts)), len(sizes)).repeat(counts.T.ravel())
    return cards


def counted(cards: Array, kinds: int) -> Array:
    """[card, game] from [place, game] cards."""
    games = cards.shape[1]
    cells = (cards.astype(np.intp) + 1) * games + np.arange(games)
    return np.bincount(cells.ravel(), minlength=(kinds + 1) * games).reshape(kinds + 1, games)[1:]


def shuffled(cards: Array, seeds: Ints, salt: int = 0) -> Array:
    """[place, game] cards in an order that follows from each game's seed."""
    places = np.arange(len(cards))[:, None] + (salt << 24)
    lots = chance.bits(seeds.astype(np.uint64), chance.Stream.DECK, places) >> np.uint64(1)
    lots[cards == NONE] = 1 << 63
    return np.take_along_axis(cards, lots.argsort(axis=0), axis=0)


def seeds(state: Any, games: Ints) -> Ints:
    """One throw for each of these games, from which a whole shuffle follows."""
    wanted = np.zeros(len(state), bool)
    wanted[games] = True
    thrown: Ints = state.random(_SEEDS, wanted)[games]
    return thrown


def _packed(cards: Array, kept: Mask) -> Array:
    """[place, game] just those cards, moved down to close the gaps."""
    return np.take_along_axis(np.where(kept, cards, NONE), (~kept).argsort(0, kind="stable"), 0)


@dataclass(frozen=True)
class One:
    """One pile in each game: a shared one, or that of the player in `seat`."""

    state: Any
    name: str
    pile: Pile
    seat: Ints | None  # [game]

    @classmethod
    def of(cls, state: Any, name: str, seat: ArrayLike | None = None) -> "One":
        pile = getattr(type(state), name)
        own = np.full(len(state), seat) if pile.by_player and seat is not None else None
        return cls(state, name, pile, own)

    def at(self, games: Ints) -> tuple[Any, ...]:
        return (games,) if self.seat is None else (self.seat[games], games)

    @property
    def counts(self) -> Array:
        array: Array = vars(self.state)[self.name]
        return array

    @property
    def order(self) -> Array:
        array: Array = vars(self.state)[ORDER + self.name]
        return array

    def sizes(self, games: Ints) -> Array:
        sizes: Array = self.counts[:, *self.at(games)].sum(axis=0)
        return sizes

    def cards(self, games: Ints) -> Array:
        """[place, game] from the bottom up."""
        at = self.at(games)
        return self.order[:, *at] if self.pile.ordered else listed(self.counts[:, *at])

    def top(self, games: Ints) -> Array:
        places = np.maximum(self.sizes(games) - 1, 0)
        return np.asarray(self.order[places, *self.at(games)], np.int64)

    def hold(self, cards: Array, games: Ints) -> None:
        """Let it hold just these [place, game] cards."""
        self.counts[:, *self.at(games)] = counted(cards, len(self.counts))
        if self.pile.ordered:
            if (cards[len(self.order) :] != NONE).any():
                raise Slip(
                    f"{self.name} has room for only the cards that the piles start with. "
                    "Bring every card into the game with start= in kit.pile."
                )
            spread = np.full((len(self.order), len(games)), NONE)
            spread[: len(cards)] = cards[: len(spread)]
            self.order[:, *self.at(games)] = spread

    def shuffle(self, games: Ints) -> None:
        if self.pile.ordered and games.size:
            cards = listed(self.counts[:, *self.at(games)])
            self.hold(shuffled(cards, seeds(self.state, games)), games)

    def put(self, cards: Array, games: Ints, under: bool = False) -> None:
        """[place, game] cards, from the lowest up and then -1."""
        place, row = (cards != NONE).nonzero()
        if self.pile.ordered:
            heights = self.sizes(games)[row] + place
            if under or heights.max(initial=0) >= len(self.order):
                both = np.concatenate([cards, self.cards(games)])
                return self.hold(_packed(both, both != NONE), games)
            self.order[heights, *self.at(games[row])] = cards[place, row]
        add_at(self.counts, (cards[place, row].astype(np.intp), *self.at(games[row])), 1)
        return None

    def remove(self, cards: Ints, games: Ints) -> None:
        """Of several alike, the one nearest to the top."""
        if self.pile.ordered:
            own = self.cards(games)
            own[len(own) - 1 - (own == cards)[::-1].argmax(axis=0), np.arange(len(games))] = NONE
            self.order[:, *self.at(games)] = _packed(own, own != NONE)
        self.counts[cards, *self.at(games)] -= 1

    def take(self, wanted: Ints, games: Ints) -> Array:
        """[place, game] so many cards from the top, or any if it has no order; and then -1."""
        state, at = self.state, self.at(games)
        ends = self.counts[:, *at].cumsum(axis=0)
        sizes, places = ends[-1], np.arange(min(wanted.max(), ends[-1].max()))[:, None]
        taking, left = places < np.minimum(wanted, sizes), np.maximum(sizes - places, 1)
        if self.pile.ordered:
            cards = np.where(taking, self.order[left - 1, *at], NONE).astype(np.int64)
        else:
            cards = state.context.throw(left, state.key[games], state.rolls[games] + places)
            state.rolls[games] += taking.sum(axis=0)
            for lots in cards:  # each becomes the card that it falls on
                reached = ends > lots
                lots[:] = len(ends) - reached.sum(axis=0)
                ends = ends - reached
            cards[~taking] = NONE
        place, row = taking.nonzero()
        add_at(self.counts, (cards[place, row], *self.at(games[row])), -1)
        if self.pile.ordered:
            self.order[left[place, row] - 1, *self.at(games[row])] = NONE
        return np.asarray(cards)

    def draw(self, source: "One", wanted: Ints, last: Ints) -> None:
        """Both are [game]. It counts `wanted` down, and notes the `last` card."""
        if not (games := wanted.nonzero()[0]).size:
            return
        if len(cards := source.take(wanted[games], games)):
            drawn = (cards != NONE).sum(axis=0)
            some, (i,) = games[drawn > 0], drawn.nonzero()
            cards[0, i] = self.state._as_drawn(cards[0, i], some, len(self.counts))
            self.put(cards, games)
            source.mix(self, some)
            last[some] = cards[drawn[i] - 1, i]
            wanted[games] -= drawn

    def give_all(
        self, other: "One", games: Ints, only: Mask | None = None, under: bool = False
    ) -> None:
        """`only` is [card, game]."""
        if not games.size:
            return
        counts = self.counts[:, *self.at(games)]
        moved = counts if only is None else counts * only[:, games]
        if self.pile.ordered:
            own = self.cards(games)
            going = own != NONE if only is None else (own != NONE) & only[own, games]
            cards, self.order[:, *self.at(games)] = _packed(own, going), _packed(own, ~going)
        elif other.pile.ordered:
            cards = listed(moved)
        self.counts[:, *self.at(games)] = counts - moved
        if other.pile.ordered:
            other.put(cards, games, under)
        else:
            other.counts[:, *other.at(games)] += moved
        self.mix(other, games if only is not None else games[moved.any(axis=0)])

    def mix(self, other: "One", games: Ints) -> None:
        """Note that cards have gone between the two. If nobody saw which, a guess mixes them."""
        if "all" not in (self.pile.seen_by, other.pile.seen_by):
            mixed, first = vars(self.state)[MIXED], self.state.context.secret_piles
            one, two = (
                mixed[first[each.name] + (0 if each.seat is None else each.seat[games]), games]
                for each in (self, other)
            )
            if (i := (one != two).nonzero()[0]).size:
                groups, low, high = mixed[:, games[i]], np.minimum(one, two), np.maximum(one, two)
                mixed[:, games[i]] = np.where(groups == high[i], low[i], groups)


class Handle:
    """What a game's rules do with a pile. A pile that each player has stands for all of those."""

    state: Any
    name: str
    pile: Pile
    seat: Ints | None = None

    def of(self, seat: ArrayLike) -> "Handle":
        """The pile of the player in this seat, from 0. Beyond the last seat it goes round."""
        if not self.pile.by_player:
            raise Slip(f"{self.name} is shared, and so is nobody's. Write just self.{self.name}.")
        own, seats = Handle(), self._spread("seat", seat, each=False) % self.state.players
        own.state, own.name, own.pile, own.seat = self.state, self.name, self.pile, seats
        return own

    @property
    def mine(self) -> "Handle":
        """The mover's pile."""
        return self.of(self.state.turn)

    # What it holds. For all players' piles, each of these has the player's axis before the game's.

    @property
    def counts(self) -> Array:
        """[card, game] how many of each card it has."""
        counts: Array = vars(self.state)[self.name]
        return counts.copy() if self.seat is None else counts[:, self.seat, self.state.games]

    def has(self, card: ArrayLike) -> Mask:
        """[game] whether that card is in it."""
        return self.copies(card) > 0

    def copies(self, card: ArrayLike) -> Array:
        """[game] how many of that card are in it."""
        cards, games = self._cards(card), self.state.games
        counts = vars(self.state)[self.name]
        if self._is_each:
            if cards.ndim > 1:
                raise self._whose()
            found = counts[cards, np.arange(self.state.players)[:, None], games]
        else:
            found = counts[cards, *self._ones()[0].at(games)]
        return np.asarray(found * (cards != NONE))

    def count(self, only: ArrayLike = True) -> Array:
        """[game] how many cards it has; or of `only` some, such as `self.cards.cost > 3`."""
        return self.total(np.asarray(only, bool))

    def total(self, values: ArrayLike) -> Array:
        """[game] the sum of a [card] column over its cards: `hand.total(self.cards.points)`."""
        counts = vars(self.state)[self.name] if self.seat is None else self.counts
        weights = np.asarray(values)
        if weights.dtype.kind not in "biu":
            raise Slip("total needs a column of whole numbers.")
        if weights.ndim < 2:
            weights = weights.reshape(-1, *[1] * (counts.ndim - 1))
        elif weights.ndim < counts.ndim:
            weights = weights[:, None]
        sums: Array = (counts * weights).sum(axis=0)
        return sums

    @property
    def top(self) -> Array:
        """[game] its top card, which stays where it is; or -1."""
        if not self.pile.ordered:
            raise Slip(f"{self.name} has no top, since it has no order. Give it ordered=True.")
        return self._joined([one.top(self.state.games) for one in self._ones()])

    # What changes it. `where` names the games, or the players and games, in which that happens.

    def draw(self, source: "Handle", number: ArrayLike = 1, where: ArrayLike = True) -> Array:
        """Draw so many cards from another pile, while it lasts. Returns [game] the last, or -1."""
        numbers = np.maximum(self._spread("number", number), 0) * self._spread("where", where)
        lasts = np.full(numbers.shape, NONE)
        for one, wanted, last in zip(self._ones(), numbers, lasts, strict=True):
            one.draw(other := self._other(source, one), wanted, last)
            if other.pile.reshuffle and (empty := wanted.nonzero()[0]).size:
                for used in getattr(self.state, other.pile.reshuffle).beside(other):
                    used.give_all(other, empty)
                other.shuffle(empty)
                one.draw(other, wanted, last)
        return self._joined([*lasts])

    def refill(self, source: "Handle", size: ArrayLike, where: ArrayLike = True) -> None:
        """Draw until it has so many cards."""
        self.draw(source, np.asarray(size) - self.count(), where)

    def move(
        self, card: ArrayLike, to: "Handle", where: ArrayLike = True, under: bool = False
    ) -> None:
        """Move one card onto another pile, or `under` it. The card -1 is none."""
        chosen = self.state.context.move.options.values() if self.state.context.move else ()
        if self._is_each and any(card is each for each in chosen):
            raise self._whose()
        every = self._spread("card", self._cards(card)), self._spread("where", where)
        for one, cards, wanted in zip(self._ones(), *every, strict=True):
            games = (wanted & (cards != NONE)).nonzero()[0]
            other, cards = self._other(to, one), cards[games]
            if (lacking := cards[one.counts[cards, *one.at(games)] <= 0]).size:
                name = self.state.context.labels[self.pile.axes[0]][lacking[0]]
                raise Slip(
                    f"there is no {name} in {self.name}. Let the verb choose from that pile, as in "
                    f'@kit.verb("…", card="{self.name}"), or move the card only where= it is there.'
                )
            one.remove(cards, games)
            other.put(cards[None], games, under)
            one.mix(other, games)

    def move_all(
        self,
        to: "Handle",
        where: ArrayLike = True,
        only: ArrayLike | None = None,
        under: bool = False,
    ) -> None:
        """Move all its cards; or `only` some, such as `self.cards.type == "curse"`."""
        kinds, mask = len(vars(self.state)[self.name]), None
        if only is not None:
            mask = np.broadcast_to(
                np.asarray(only, bool).reshape(kinds, -1), (kinds, len(self.state))
            )
        for one, wanted in zip(self._ones(), self._spread("where", where), strict=True):
            one.give_all(self._other(to, one), wanted.nonzero()[0], mask, under)

    def pass_on(self, seats: ArrayLike = 1, where: ArrayLike = True) -> None:
        """Each player hands their pile to the next seat; with -1, to the one before."""
        if not self._is_each:
            raise Slip("pass_on moves the piles of all players. Write as in self.hand.pass_on().")
        state, every = self.state, np.arange(self.state.players)[:, None]
        steps = self._spread("seats", seats, False) * self._spread("where", where, False)
        givers = (every - steps) % state.players
        for name in (self.name, *[ORDER + self.name] * self.pile.ordered):
            vars(state)[name][:] = vars(state)[name][:, givers, state.games]
        for one, giver in zip(self._ones(), givers, strict=True):
            one.mix(One.of(state, self.name, giver), state.games)

    def shuffle(self, where: ArrayLike = True) -> None:
        """Put it into a random order. A pile without an order is always shuffled."""
        for one, wanted in zip(self._ones(), self._spread("where", where), strict=True):
            one.shuffle(wanted.nonzero()[0])

    # The kit's own.

    @property
    def _is_each(self) -> bool:
        return self.pile.by_player and self.seat is None

    def _ones(self) -> list[One]:
        seats = range(self.state.players) if self._is_each else [self.seat]
        return [One.of(self.state, self.name, seat) for seat in seats]

    def beside(self, one: One) -> Iterator[One]:
        """Those of its piles that go with another: the same player's, or else all."""
        same = self._is_each and one.seat is not None
        yield from [One.of(self.state, self.name, one.seat)] if same else self._ones()

    def _other(self, given: object, one: One) -> One:
        if not isinstance(given, Handle) or not hasattr(given, "pile"):
            raise Slip("cards go from pile to pile. Name a kit.pile, as in self.deck.")
        if given.pile.axes != self.pile.axes:
            raise Slip(f"{self.name} and {given.name} hold different kinds of card.")
        if len(found := list(given.beside(one))) > 1:
            raise given._whose()
        return found[0]

    def _whose(self) -> Slip:
        own = f"self.{self.name}"
        return Slip(f"{own} is every player's. Say whose: {own}.mine, or {own}.of(seat).")

    def _joined(self, values: list[Array]) -> Array:
        return np.stack(values) if self._is_each else values[0]

    def _cards(self, card: ArrayLike) -> Array:
        """A card may also be given by its name."""
        if not isinstance(card, str):
            return np.asarray(card)
        known = [word(each) for each in self.state.context.labels[self.pile.axes[0]]]
        if word(card) not in known:
            raise Slip(not_known(card, known))
        return np.asarray(known.index(word(card)))

    def _spread(self, name: str, value: ArrayLike, each: bool = True) -> Array:
        """[pile, game] an argument for each of its piles. Unless `each`, it is just [game]."""
        piles = (self.state.players if self._is_each else 1,) * each
        spread = np.empty((*piles, len(self.state)), bool if name == "where" else np.int64)
        try:
            spread[...] = value
        except (ValueError, TypeError):
            raise Slip(
                f"{name} must be one value, or one for each game. "
                "For the mover's own, write as in self.coins[self.mover]."
            ) from None
        return spread


class Counts(Handle, np.ndarray[Any, Any]):
    """What `self.deck` is: a handle, and also the [card, player, game] part that counts."""

    __array_priority__ = -1.0

    def __getitem__(self, index: Any) -> Any:
        return np.asarray(self)[index]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)
