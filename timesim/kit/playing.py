"""Making moves in a kit game: its verb, the house rules around it, and the passing of the turn."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from timesim.engine.batch import Ints, Mask, at, where
from timesim.engine.events import Event, Recorder
from timesim.engine.formulas.settings import MAX_COUNT
from timesim.kit.game import Game, Move
from timesim.kit.names import total
from timesim.kit.plan import Plan, verb_of


class _ChanceRecorder(Recorder):
    """Notes with each event whether chance has had a say in it, which a preview must not tell."""

    def __init__(self, state: Game) -> None:
        super().__init__()
        self._state, self._rolls = state, state.rolls.copy()

    def by_chance(self) -> Mask:
        return np.asarray(self._state.rolls != self._rolls)

    def add(self, kind: str, games: Ints, /, **facts: ArrayLike) -> None:
        super().add(kind, games, **facts, by_chance=self.by_chance()[games])


def step(plan: Plan, state: Game, games: Ints, moves: Ints, log: Recorder | None) -> None:
    """Each verb is handed a batch of just those games that have chosen it."""
    verbs = verb_of(moves)
    for number in np.unique(verbs).tolist():
        rows = where(verbs == number)
        chosen, some = games[rows], state.select(games[rows])
        own_log = _ChanceRecorder(some) if log else None
        _play(plan, some, number, moves[rows], own_log)
        if log and own_log:
            facts = {"who": state.turn[chosen], "move": moves[rows], "chance": own_log.by_chance()}
            if number <= len(plan.verbs):
                log.add("played", chosen, **facts)
            log.events += [Event(e.kind, chosen[e.games], e.facts) for e in own_log.events]
        for name, array in vars(state).items():
            if isinstance(array, np.ndarray):
                array[..., chosen] = getattr(some, name)


def _play(plan: Plan, state: Game, number: int, moves: Ints, log: Recorder | None) -> None:
    player, began_in = state.turn.copy(), state.round.copy()
    move = plan.decoded(number, moves) if number < len(plan.verbs) else None
    state.context = replace(state.context, move=move, player=player, log=log)
    if number > len(plan.verbs):
        _use(plan, state, moves - plan.moves[plan.skip + 1], log)
    else:
        _take_turn(plan, state, move, log)
    state._cut_off = ~state.over & (state.moves_made >= state.most_moves)
    state.over |= state._cut_off
    if (ended := where(state.over)).size:
        state.round[ended] = began_in[ended]
        finish(state, ended, log)


def _use(plan: Plan, state: Game, action: Ints, log: Recorder | None) -> None:
    """The turn does not pass, so `after_move` does not follow."""
    house = state.context.house
    scope = house.scope(state, state.games, state.turn)
    amounts = house.actions.use(scope, action, log)
    bonus = house.note_move(scope.using(action), log) if house.notes_moves else 0
    points = 0 if "points" in plan.effects else amounts.pop("points")
    _credit(state, (points + bonus) * (np.arange(state.players)[:, None] == state.turn))
    for name, amount in amounts.items():
        getattr(state, name)[state.mover] += amount
    state.moves_made += 1


def _take_turn(plan: Plan, state: Game, move: Move | None, log: Recorder | None) -> None:
    house, player, began_in = state.context.house, state.turn.copy(), state.round.copy()
    if move:
        # Bonus and counters read the position before the move, and so do the verb's prices.
        before = state.copy() if house.notes_moves else None
        plan.verbs[move.verb].play(state, **move.options)
        if before is not None:
            bonus = house.note_move(house.scope(before, before.games, player).at(move), log)
            state.counters = before.counters
            _credit(state, bonus * (np.arange(state.players)[:, None] == player))

    goes_on, following = state.again, state.turn + ~state.again
    state.turn, state.round = following % state.players, state.round + following // state.players
    state.again, state.moves_made = False, state.moves_made + 1
    state.after_move()
    if house.actions:
        state.action_uses *= goes_on & (state.turn == player)
    if house.endings.ends:
        risen = where(~state.over & (state.round > began_in))
        state.over[risen] = house.endings.early(state, risen, log)


def _credit(state: Game, points: Ints) -> None:
    state.house_points = np.clip(state.house_points + points, -MAX_COUNT, MAX_COUNT)


def finish(state: Game, games: Ints, log: Recorder | None) -> None:
    """These games have just ended."""
    if state.context.house["final_bonus"]:
        points = np.zeros_like(state.house_points)
        points[:, games] = state.context.house.for_all("final_bonus", state, games, log)
        _credit(state, points)
    if log:
        scores = at(total(state), games)
        log.add_end(games, state.context.house.endings.leaders(state, games, scores, log), scores)
