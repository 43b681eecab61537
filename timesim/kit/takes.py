"""How players come by cards in a kit game, found out by trying its verbs in random games.

That is all that the lab needs in order to count who takes which card, and to put another there.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, Mask, where
from timesim.kit.card_sheet import CARD
from timesim.kit.declarations import NONE, Part
from timesim.kit.engine import KitEngine
from timesim.kit.game import RIGGED, Game
from timesim.kit.names import total
from timesim.kit.piles import ORDER, One, Pile
from timesim.kit.plan import verb_of
from timesim.kit.trial import every_position

_GAMES, _MOVES = 48, 250  # that are surveyed
_SAMPLES, _SWAPS = 200, 3000  # positions for each verb, and cards put into them
_CREDIT = 1000
#: How a verb treats its card, the most like taking first.
GAINS, TAKES, KEEPS, PLAYS, NAMES = range(5)


@dataclass(frozen=True)
class Way:
    """A verb that takes a card. Its choices name the card, or else its place in a part of words."""

    verb: int
    option: str
    #: The part that holds the card before, if any does.
    source: str
    rank: int
    #: The player's own numbers that it uses up.
    spends: tuple[str, ...] = ()


class Takes:
    """Where no verb chooses a card, a move takes one if that card changes what it does to a player.

    The card is then the `lot`, which is a part's only or top card, or else the first that is drawn.
    """

    def __init__(self, engine: KitEngine) -> None:
        self.engine, self.plan = engine, engine.plan
        self.kinds = len(self.plan.labels[CARD])
        self.parts = {
            name: part
            for name, part in self.plan.parts.items()
            if part.words == CARD or (not part.words and CARD in part.axes)
        }
        #: [verb, card] whether that counts as taking it; and [card] what taking it costs.
        self.counts = np.zeros((len(self.plan.verbs) + 2, self.kinds), bool)
        self.paid = np.full(self.kinds, np.nan)
        self.lot = ""
        count = int(np.clip(engine.batch_size * 4 // _MOVES, 8, _GAMES))
        state, moves = every_position(engine, chance.keys(0, np.arange(count)), _MOVES)
        self.ways = {way.verb: way for way in self._ways(state, moves)}
        for way in sorted(self.ways.values(), key=lambda way: way.rank):
            better = [other.verb for other in self.ways.values() if other.rank < way.rank]
            able = self._able(way, state, moves)
            self.counts[way.verb] = able & ~self.counts[better].any(axis=0)
        if not self.ways:
            some = np.arange(len(moves))[:: len(moves) // _SWAPS + 1]
            for lot in [*sorted(self.parts, key=lambda n: self.parts[n].by_player), ""]:
                self.lot = lot
                if (self.taken(state, some, moves[some])[0] != NONE).any():
                    self.counts[:] = True
                    break

    # What the lab asks.

    def piles(self) -> Ints:
        """[card] the same number for those that can stand in for each other; -1 if none can."""
        return np.where(self.counts.any(axis=0), self.counts.argmax(axis=0), NONE)

    def taken(self, state: Game, games: Ints, moves: Ints) -> tuple[Ints, Ints]:
        """[row] the card that each move is about to take or -1, and who gets it."""
        if not self.ways:
            return self._unchosen(state.select(games), moves)
        cards = np.full(len(games), NONE)
        for way, i in self._by_way(moves):
            chosen = self._chosen(way, state, games[i], moves[i])
            cards[i] = np.where(self.counts[way.verb, chosen], chosen, NONE)
        return cards, state.turn[games]

    def offered(self, state: Game, games: Ints) -> Mask:
        """[card, row] what lies where the mover takes cards from, be it too dear."""
        found = np.zeros((self.kinds, len(games)), bool)
        if self.lot:
            found |= self._lot(state, games) == np.arange(self.kinds)[:, None]
        for way in self.ways.values():
            if self.counts[way.verb].any():
                there = self._held(state, way.source, games) > 0 if way.source else True
                found |= self.counts[way.verb, :, None] & there
        return found

    def swap(self, state: Game, moves: Ints, cards: Ints) -> tuple[Ints, Mask]:
        """Put these cards in place of those that the moves would take.

        Returns the moves that take them, and where that is legal. What a player cannot pay, they
        owe: or else dear cards would be tried only by those who are doing well.
        """
        moves = self._swapped(state, moves, cards)
        rich = state.copy()
        if not self.plan.simultaneous:  # where a move is tried again before it is played
            for name in {name for way in self.ways.values() for name in way.spends}:
                getattr(rich, name)[..., *rich.mover] += _CREDIT
        return moves, self.engine.is_legal(rich, rich.games, moves)

    def is_held(self, moves: Ints) -> Mask:
        """Whether the card is the player's own already, so that they need not use it now."""
        held = [way.verb for way in self.ways.values() if way.rank == PLAYS]
        return np.isin(verb_of(moves), held)

    # The survey.

    def _ways(self, state: Game, moves: Ints) -> Iterator[Way]:
        for number, verb in enumerate(self.plan.verbs):
            i = where(verb_of(moves) == number)
            i = i[:: len(i) // _SAMPLES + 1]
            axes = set(verb.options.values())
            ways = [Way(number, name, "", NAMES) for name, a in verb.options.items() if a == CARD]
            ways += [
                Way(number, "", name, TAKES)
                for name, part in self.parts.items()
                if not ways and part.words and part.axes and axes.issuperset(part.axes)
            ]
            if i.size and ways:
                before = state.select(i)
                after = self._played(number, before, moves[i])
                found = (self._watched(way, before, after, moves[i]) for way in ways)
                if best := min(filter(None, found), key=lambda way: way.rank, default=None):
                    yield best

    def _played(self, number: int, before: Game, moves: Ints) -> Game:
        """After the verb alone, with nothing that follows a move."""
        after, move = before.copy(), self.plan.decoded(number, moves)
        after.context = replace(after.context, move=move, player=after.turn.copy())
        self.plan.verbs[number].play(after, **move.options)
        after.turn = before.turn
        return after

    def _watched(self, way: Way, before: Game, after: Game, moves: Ints) -> Way | None:
        """The way with what the verb was seen to do. None if it has no card."""
        games = before.games
        cards = self._chosen(way, before, games, moves)
        if not (i := where(cards != NONE)).size:
            return None
        held = {name: self._held(before, name, games) for name in self.parts}
        rise = {
            name: (self._held(after, name, games) - old)[cards[i], i] for name, old in held.items()
        }
        # A row that is laid out afresh each turn never loses the card, but always has it.
        lying = [n for n, h in held.items() if (h[cards[i], i] > 0).all() and not (h > 0).all()]
        losing = [name for name in self.parts if (rise[name] < 0).mean() > 0.3]
        seen = [name for name in lying if self.parts[name].seen_by != "nobody"]
        declared = self.plan.verbs[way.verb].piles.get(way.option)
        source = way.source or declared or next(iter([*losing, *seen]), "")
        gain = sum(rise[name] for name, part in self.parts.items() if part.by_player)
        if np.mean(gain) > 0.5:
            rank = GAINS
        elif not source:
            rank = NAMES
        elif not self.parts[source].by_player:
            rank = TAKES
        else:
            rank = KEEPS if np.mean(gain) > -0.5 else PLAYS
        spends = [name for name, spent in self._spent(before, after).items() if spent.any()]
        return Way(way.verb, way.option, source, rank, tuple(spends))

    def _spent(self, before: Game, after: Game) -> dict[str, Array]:
        """By each of the mover's own parts that holds no cards, [game] how far it has fallen."""
        return {
            name: np.maximum(getattr(before, name) - getattr(after, name), 0)[..., *before.mover]
            .reshape(-1, len(before))
            .sum(axis=0)
            for name, part in self.plan.parts.items()
            if part.by_player and not part.words and name not in self.parts
        }

    def _able(self, way: Way, state: Game, moves: Ints) -> Mask:
        """[card] which the verb can take, if they lie there. It notes what they cost."""
        i = where(verb_of(moves) == way.verb)
        i = i[self._chosen(way, state, i, moves[i]) != NONE]
        i = i[:: len(i) * self.kinds // _SWAPS + 1]
        cards, before = np.tile(np.arange(self.kinds), len(i)), state.select(i.repeat(self.kinds))
        swapped = moves[i].repeat(self.kinds)
        swapped, legal = self.swap(before, swapped, cards)
        if (i := where(legal)).size:
            before = before.select(i)
            spent = sum(self._spent(before, self._played(way.verb, before, swapped[i])).values())
            for card in np.unique(cards[i][np.isnan(self.paid[cards[i]])]):
                self.paid[card] = np.median(np.broadcast_to(spent, len(i))[cards[i] == card])
        return np.bincount(cards[legal], minlength=self.kinds) > 0

    # Finding a card, and changing it.

    def _by_way(self, moves: Ints) -> Iterator[tuple[Way, Ints]]:
        found = ((way, where(verb_of(moves) == way.verb)) for way in self.ways.values())
        return ((way, rows) for way, rows in found if rows.size)

    def _chosen(self, way: Way, state: Game, games: Ints, moves: Ints) -> Ints:
        if way.option:
            return self.plan.decoded(way.verb, moves).options[way.option]
        cards: Ints = vars(state)[way.source][self._place(way, state, games, moves)]
        return cards

    def _place(self, way: Way, state: Game, games: Ints, moves: Ints) -> tuple[Ints, ...]:
        """The entry of a part of words that each move chooses."""
        chosen, part = self.plan.decoded(way.verb, moves).options, self.parts[way.source]
        by_axis = {self.plan.options[name]: entry for name, entry in reversed([*chosen.items()])}
        return *(by_axis[axis] for axis in part.axes), *_whose(part, state, games)

    def _held(self, state: Game, name: str, games: Ints) -> Array:
        """[card, row] how many are in a shared part, or in the mover's."""
        part = self.parts[name]
        values = vars(state)[name][..., *_whose(part, state, games)]
        if part.words:
            values = values == np.arange(self.kinds).reshape(-1, *[1] * values.ndim)
        else:
            values = np.moveaxis(values, part.axes.index(CARD), 0)
        held: Array = values.reshape(self.kinds, -1, len(games)).sum(axis=1)
        return held

    def _swapped(self, state: Game, moves: Ints, cards: Ints) -> Ints:
        if not self.ways:
            if self.lot:
                self._exchange(state, self.lot, state.games, self._lot(state, state.games), cards)
            else:
                vars(state)[RIGGED] = cards.copy()
            return moves
        moves = moves.copy()
        for way, i in self._by_way(moves):
            if not way.option:
                vars(state)[way.source][self._place(way, state, i, moves[i])] = cards[i]
                continue
            chosen = dict(self.plan.decoded(way.verb, moves[i]).options)
            if way.source:
                self._exchange(state, way.source, i, chosen[way.option], cards[i])
            moves[i] = self.plan.encoded(way.verb, chosen | {way.option: cards[i]})
        return moves

    def _exchange(self, state: Game, name: str, games: Ints, old: Ints, new: Ints) -> None:
        """In that part, one of each game's old cards becomes the new one."""
        part, rows = self.parts[name], np.arange(len(games))
        whose, array = _whose(part, state, games), vars(state)[name]
        if isinstance(part, Pile) and part.ordered:
            order = vars(state)[ORDER + name][::-1]  # from the top
            order[(order[:, *whose] == old).argmax(axis=0), *whose] = new
        if not part.words:
            array = np.moveaxis(array, part.axes.index(CARD), 0)
        own = array[..., *whose]
        if part.words:
            cells = own.reshape(-1, len(games))
            cells[(cells == old).argmax(axis=0), rows] = new
        else:
            cells = own.reshape(self.kinds, -1, len(games))
            place = (cells[old, :, rows] > 0).argmax(axis=1)
            there = cells[old, place, rows] > 0
            cells[old, place, rows] -= there
            cells[new, place, rows] += there
        array[..., *whose] = cells.reshape(own.shape)

    def _lot(self, state: Game, games: Ints) -> Ints:
        """[row] or -1."""
        if isinstance(part := self.parts[self.lot], Pile) and part.ordered:
            return One.of(state, self.lot, state.turn).top(games)
        held = self._held(state, self.lot, games)
        return np.where(held.sum(axis=0) == 1, held.argmax(axis=0), NONE)

    def _unchosen(self, state: Game, moves: Ints) -> tuple[Ints, Ints]:
        """Each move is played with its card and with two others. The state is a copy."""
        games, takers, one = state.games, state.turn.copy(), state.copy()
        vars(one)[RIGGED] = np.full(len(games), NONE)
        self.engine.step(one, games, moves)
        cards = self._lot(state, games) if self.lot else np.maximum(-2 - vars(one)[RIGGED], NONE)
        changed = np.zeros((state.players, len(games)), bool)  # whom the card matters to
        for step in {1, self.kinds // 2} if (i := where(cards != NONE)).size else ():
            self._swapped(other := state.select(i), moves[i], (cards[i] + step) % self.kinds)
            self.engine.step(other, other.games, moves[i])
            changed[:, i] |= total(one)[:, i] != total(other)
            for name, part in self.plan.parts.items():
                if part.by_player and name != self.lot:
                    differs = vars(one)[name][..., i] != vars(other)[name]
                    changed[:, i] |= differs.reshape(-1, state.players, len(i)).any(axis=0)
        takers = np.where(changed[takers, games], takers, changed.argmax(axis=0))
        return np.where(changed.any(axis=0), cards, NONE), takers


def _whose(part: Part, state: Game, games: Ints) -> tuple[Ints, ...]:
    return (state.turn[games], games) if part.by_player else (games,)


@lru_cache(maxsize=16)
def takes_of(engine: KitEngine) -> Takes | None:
    """None for a game without cards, or one whose rules fail on a card that was put there."""
    if CARD not in engine.plan.labels:
        return None
    try:
        takes = Takes(engine)
    except (IndexError, ValueError):
        return None
    return takes if takes.counts.any() else None
