"""The tests that no card comes from nowhere or goes nowhere. Each yields what is wrong."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from types import CodeType
from typing import TYPE_CHECKING, Any

import numpy as np

from timesim.bots.base import Random
from timesim.engine import chance
from timesim.engine.batch import Array, Mask, where
from timesim.engine.identity import reachable
from timesim.kit import slips
from timesim.kit.declarations import NONE
from timesim.kit.edition import packages_of
from timesim.kit.game import Game
from timesim.kit.trial import Trial, random_moves
from timesim.language.english import joined

if TYPE_CHECKING:
    from timesim.kit.engine import KitEngine

_MOVES = 150  # of each game, in which draws are watched
_ENOUGH = 8  # draws in one line, to be sure of it


def cards_stay_in_the_game(trial: Trial) -> Iterator[str]:
    engine: Any = trial.engine
    if isinstance(trial.end, Game):
        _refuse_a_draw_from_a_copy(trial, engine)
        yield from _piles_keep_their_cards(trial, engine)


def _piles_keep_their_cards(trial: Trial, engine: "KitEngine") -> Iterator[str]:
    if not engine.plan.piles:
        return
    state = engine.start(chance.keys(trial.seed, trial.every))
    for made in range(trial.most):
        if not (games := where(~state.over)).size:
            return
        before, moves = state.select(games), Random().choose(engine, state, games, games * 0 + made)
        engine.step(state, games, moves)
        yield from _changed(engine, before, state.select(games), moves)


def _changed(engine: "KitEngine", before: Game, after: Game, moves: Array) -> Iterator[str]:
    plan = engine.plan
    for axis in dict.fromkeys(pile.axes[0] for pile in plan.piles.values()):
        names = [name for name, pile in plan.piles.items() if pile.axes == (axis,)]
        change = {name: _by_card(after, name) - _by_card(before, name) for name in names}
        total = np.sum([*change.values()], axis=0)
        for card, game in np.argwhere(total)[:1]:
            more = total[card, game] > 0
            piles = [name for name in names if change[name][card, game] * total[card, game] > 0]
            yield (
                f"cards {'appear' if more else 'vanish'}: after the move "
                f"{engine.write(moves[game])!r} there is {'more' if more else 'less'} of "
                f"{plan.labels[axis][card]} in {joined(piles)}, and no other pile makes up for it. "
                "Change piles by draw, move and move_all. Cards out of the game need a pile too."
            )


def _by_card(state: Game, name: str) -> Array:
    """[card, game] all players' together."""
    counts = vars(state)[name]
    together: Array = counts.reshape(len(counts), -1, len(state)).sum(axis=1)
    return together


class _Draws:
    """Watches each `take_random` from a copy of a part, to see whether the part loses the card."""

    def __init__(self, engine: "KitEngine") -> None:
        self._parts = engine.plan.parts
        self._open: list[tuple[tuple[str, str], Game, dict[str, Array], Array]] = []
        #: By the designer's line, whether each of its draws has reached the part.
        self.lines = defaultdict[tuple[str, str], list[bool]](list)

    def __call__(self, state: Game, pile: Array, cards: Array) -> None:
        parts = {name: vars(state)[name] for name in self._parts}
        if not any(np.may_share_memory(pile, part) for part in parts.values()):
            alike = (name for name, part in parts.items() if _is_copy(pile, part, cards != NONE))
            sources = {name: _by_card(state, name) for name in alike}
            # Who writes .copy() right there means to leave the card where it is.
            if sources and "copy(" not in (line := slips.caller())[1]:
                self._open.append((line, state, sources, cards.copy()))

    def settle(self) -> None:
        """Once the game's own code has finished."""
        for line, state, sources, cards in self._open:
            i = where(cards != NONE)
            lost = [(_by_card(state, n) < old)[cards[i], i] for n, old in sources.items()]
            self.lines[line] += np.any(lost, axis=0).tolist()
        self._open = []


def _is_copy(pile: Array, part: Array, games: Mask) -> bool:
    """Whether in these games it holds what the part does, or one player's share of that."""
    if part.ndim < 2 or (len(part), part.shape[-1]) != pile.shape or not games.any():
        return False
    shares = part.reshape(len(part), -1, part.shape[-1])
    return bool((shares == pile[:, None]).all(axis=0).any(axis=0)[games].all())


def _refuse_a_draw_from_a_copy(trial: Trial, engine: "KitEngine") -> None:
    codes = (c for c in reachable(engine.game, packages_of(engine.game)) if type(c) is CodeType)
    if not any({"take_random", "deal_cards"} & {*code.co_names} for code in codes):
        return
    watched, draws = copy(engine), _Draws(engine)
    watched.context = replace(engine.context, on_taking=draws)
    state = watched.start(chance.keys(trial.seed, trial.every))
    for _ in random_moves(watched, state, min(trial.most, _MOVES)):
        draws.settle()
    draws.settle()
    for (place, code), reached in draws.lines.items():
        if len(reached) >= _ENOUGH and np.mean(reached) < 0.15:
            cause = (
                "this draws from a copy, so the card stays in its pile and cards multiply. An "
                "index like [:, seat, self.games] makes a copy. Declare the part with "
                "kit.pile and write self.hand.mine.draw(self.deck), or write the copy back: "
                "pile = self.deck[:, *self.mover]; card = self.take_random(pile); "
                "self.deck[:, *self.mover] = pile."
            )
            raise slips.told(place, code, cause)
