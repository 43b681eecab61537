"""What some seats may see. Every position that reaches a page comes through here.

A game's accounts and prompts are public. Its views hold secrets, which its workshop covers, and
so does the text of a move, which may name the cards that were put away.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from timesim.engine import chance
from timesim.engine.contract import Json
from timesim.engine.events import Account
from timesim.engine.moment import Moment
from timesim.engine.workshop import workshop
from timesim.language import spoken
from timesim.language.english import player_name
from timesim.play.game import Game
from timesim.play.session import session


@lru_cache(maxsize=8)
def _whole_view(moment: Moment, _language: str) -> Json:
    """Each device at a table asks in turn, and it is most of a move's cost. Never change it."""
    return moment.view()


@dataclass(frozen=True, eq=False, kw_only=True)
class _Seen(Moment):
    whole: Moment
    seats: frozenset[int]

    @property
    def account(self) -> Account:
        whole = self.whole.account
        return Account(self.move, whole.player, whole.steps)

    def view(self) -> Json:
        return self._covered(_whole_view(self.whole, spoken()))

    def snapshot(self) -> Json:
        whole = _whole_view(self.whole, spoken())
        changed = {key: v for key, v in self._covered(whole).items() if v != whole.get(key)}
        return {key: changed.get(key, value) for key, value in self.whole.snapshot().items()}

    def _covered(self, whole: Json) -> Json:
        view = workshop(self.engine).conceal(whole, self.seats)
        if view["pending"] and self.decider not in self.seats:
            # The answers on offer tell what the player holds.
            return {**view, "pending": {**view["pending"], "options": []}}
        return view


def seen(moment: Moment, seats: Collection[int]) -> Moment:
    """The moment with the secrets of just these seats. It is for showing, not for playing on."""
    if all(seat in seats for seat in range(moment.engine.players)):
        return moment
    covered = {**vars(moment), "move": seen_move(moment, seats)}
    return _Seen(**covered, whole=moment, seats=frozenset(seats))


def seen_move(moment: Moment, seats: Collection[int]) -> str:
    """The text of the move that led to it, which only its own player is shown."""
    return moment.move if moment.player in map(player_name, seats) else ""


def seen_game(game: Game, seats: Collection[int]) -> Game:
    """A copy for figures and replays, in which every moment is `seen`."""
    copy = game.copy()
    history = session(copy).history
    history.nodes = {
        number: replace(node, moment=seen(node.moment, seats))
        for number, node in history.nodes.items()
    }
    return copy


def guessed(moment: Moment) -> Moment:
    """The moment with other cards wherever its decider cannot see: a trial gives none away."""
    keys = chance.keys(0, np.zeros(1, np.intp))
    state = moment.engine.resample(moment.state.copy(), np.array([moment.decider]), keys)
    return Moment(moment.engine, state)


def outcome(moment: Moment) -> Json:
    """What a preview draws of the position after a trial: nobody's secrets, and no new card."""
    view = seen(moment, ()).view()
    return {key: view[key] for key in workshop(moment.engine).FORESEEN}
