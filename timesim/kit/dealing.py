"""What the kit does with a game's piles by itself: filling them, and guessing the hidden ones."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import reduce

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, where
from timesim.errors import InputError
from timesim.formats.card_tables import COPIES
from timesim.kit.card_sheet import sheets_of
from timesim.kit.declarations import NONE, Labels
from timesim.kit.game import Game
from timesim.kit.piles import MIXED, ORDER, One, Pile, listed, seeds, shuffled

Piles = Mapping[str, Pile]
MOST_CARDS = 20_000  # in all piles together


def first_cards(piles: Piles, bare: Game, labels: Labels) -> dict[str, Array]:
    """By pile, [card] what it starts with. `bare` has just the rules and the players."""
    found, tables = {}, {sheet.axis: name for name, sheet in sheets_of(type(bare)).items()}
    for name, pile in piles.items():
        (axis,), given = pile.axes, pile.first_cards
        given = given(bare) if callable(given) else given
        if isinstance(given, str):
            given = getattr(bare, tables[axis])[given] if axis in tables else given == COPIES or ""
        counts = np.asarray(given)
        if counts.dtype.kind not in "biu" or counts.shape not in ((), (len(labels[axis]),)):
            cause = "must be a column of whole numbers from kit.cards, or one number"
            raise InputError(f"{name}: start {cause}.")
        if (counts < 0).any() or counts.sum() > MOST_CARDS:
            raise InputError(
                f"{name}: must start with 0 to {MOST_CARDS:,} cards, and none below 0."
            )
        found[name] = np.broadcast_to(counts, len(labels[axis])).astype(np.int64)
    return found


def secret_piles(piles: Piles, players: int) -> dict[str, int]:
    """By pile, its first row in `MIXED`. Each player's has a row of its own."""
    rows = [name for name, _ in _secret(piles, players)]
    return {name: rows.index(name) for name in rows}


def _secret(piles: Piles, players: int) -> Iterator[tuple[str, int | None]]:
    for name, pile in piles.items():
        if pile.seen_by != "all":
            yield from ((name, seat) for seat in (range(players) if pile.by_player else [None]))


def room(
    piles: Piles, first: Mapping[str, Array], given: Mapping[str, Array], players: int
) -> dict[str, int]:
    """By axis, how many cards there are: those that the piles start with, and a setup's."""
    cards = Counter[str]()
    for name, pile in piles.items():
        cards[pile.axes[0]] += int(first[name].sum()) * (players if pile.by_player else 1)
        cards[pile.axes[0]] += int((given[name] != NONE).sum()) if name in given else 0
    return cards


def blank(piles: Piles, room: Mapping[str, int], players: int, games: int) -> dict[str, Array]:
    """The arrays that piles have beside their counts."""
    arrays = {
        ORDER + name: np.full(
            (max(room[pile.axes[0]], 1), *[players] * pile.by_player, games), NONE, np.int16
        )
        for name, pile in piles.items()
        if pile.ordered
    }
    if rows := len([*_secret(piles, players)]):
        arrays[MIXED] = np.arange(rows, dtype=np.int16)[:, None].repeat(games, axis=1)
    return arrays


def each(state: Game, name: str) -> list[One]:
    """A shared pile, or each player's."""
    seats = range(state.players) if getattr(type(state), name).by_player else [None]
    return [One.of(state, name, seat) for seat in seats]


def fill(state: Game, first: Mapping[str, Array]) -> None:
    """A pile with an order is shuffled if it lies face down. If not, its first card is on top."""
    for name, counts in first.items():
        for one in each(state, name) if counts.any() else ():
            if one.pile.ordered:
                one.hold(listed(counts[:, None])[::-1].repeat(len(state), axis=1), state.games)
                one.shuffle(state.games[: len(state) * (one.pile.seen_by != "all")])
            else:
                one.counts[:, *one.at(state.games)] = counts[:, None]


def lay(state: Game, name: str, cards: Array) -> None:
    """Let a pile hold a setup's [place, player] cards."""
    for one, own in zip(each(state, name), cards.T, strict=True):
        one.hold(own[:, None].repeat(len(state), axis=1), state.games)


def guess(state: Game, piles: Piles, seats: Ints) -> None:
    """Deal anew the cards that each game's seat cannot see, among the piles that they may be in."""
    if not (ones := [One.of(state, *each) for each in _secret(piles, state.players)]):
        return
    groups, own = vars(state)[MIXED], [_own(one) for one in ones]
    sizes = np.stack([counts.sum(axis=0) for counts in own])  # [pile, game]
    for row, one in enumerate(ones):
        if one.pile.seen_by == "owner":
            sizes[row] *= one.seat != seats
        elif one.pile.shows_top:
            sizes[row] -= sizes[row] > 0
    ordered = np.array([one.pile.ordered for one in ones])[:, None]
    mixed = {}
    for group in np.unique(groups[sizes > 0]).tolist():
        member: Mask = (groups == group) & (sizes > 0)
        # What is alone in its group, and has no order, anybody can work out.
        mixed[group] = member & ((member.sum(axis=0) > 1) | (member & ordered).any(axis=0))
    lots = np.zeros(len(state), np.int64)
    if mixed and (i := where(np.any([*mixed.values()], axis=(0, 1)))).size:
        lots[i] = seeds(state, i)
    for group, member in mixed.items():
        if (i := where(member.any(axis=0))).size:
            rows = where(member.any(axis=1))
            unseen = [(ones[row], own[row][:, i], (sizes[row] * member[row])[i]) for row in rows]
            _redeal(unseen, i, lots[i], group)


def _own(one: One) -> Array:
    """[card, game]"""
    return one.counts if one.seat is None else one.counts[:, one.seat[0]]


def _redeal(unseen: list[tuple[One, Array, Array]], games: Ints, lots: Ints, salt: int) -> None:
    """Each pile comes with its [card, game] counts, and [game] how many of those are unseen."""
    rows = np.arange(len(games))
    tops = [one.top(games) if one.pile.shows_top else None for one, _, _ in unseen]
    for (_, counts, _), top in zip(unseen, tops, strict=True):
        if top is not None:
            counts[top, rows] -= 1
    pool = reduce(np.add, (counts * (size > 0) for _, counts, size in unseen))
    cards, first = shuffled(listed(pool), lots, salt), np.zeros(len(games), np.int64)
    for (one, _, size), top in zip(unseen, tops, strict=True):
        i, places = where(size > 0), np.arange(size.max() + 1)[:, None]
        dealt = cards[np.minimum(first[i] + places, len(cards) - 1), i]
        dealt[places >= size[i]] = NONE
        if top is not None:
            dealt[size[i], np.arange(len(i))] = top[i]
        one.hold(dealt, games[i])
        first += size
