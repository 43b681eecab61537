"""Making moves in a kit game: its verb, the house rules around it, and the passing of the turn."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from timesim.engine.batch import Ints, Mask, at, where
from timesim.engine.events import Event, Recorder
from timesim.engine.formulas.settings import MAX_COUNT
from timesim.kit import legal, sealed
from timesim.kit.declarations import NONE
from timesim.kit.game import Game, Move
from timesim.kit.names import total
from timesim.kit.plan import OPENER, SEALED, Plan, verb_of
from timesim.kit.slips import Slip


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
    if plan.simultaneous:
        secret = sealed.is_choosing(state.select(games)) & (verb_of(moves) <= len(plan.verbs))
        if (done := sealed.note(plan, state, games[secret], moves[secret], log)).size:
            _reveal(plan, state, done, log)
        games, moves = games[~secret], moves[~secret]
    _by_verb(plan, state, games, moves, log, _play)


def _by_verb(
    plan: Plan,
    state: Game,
    games: Ints,
    moves: Ints,
    log: Recorder | None,
    play: Callable[[Plan, Game, int, Ints, Recorder | None], None],
    told: bool = True,
) -> None:
    """Each verb is handed a batch of just those games that have chosen it."""
    verbs = verb_of(moves)
    for number in np.unique(verbs).tolist():
        rows = where(verbs == number)
        chosen, some = games[rows], state.select(games[rows])
        own_log = _ChanceRecorder(some) if log else None
        play(plan, some, number, moves[rows], own_log)
        if log and own_log:
            facts = {"who": state.turn[chosen], "move": moves[rows], "chance": own_log.by_chance()}
            if told and number <= len(plan.verbs):
                log.add("played", chosen, **facts)
            log.events += [Event(e.kind, chosen[e.games], e.facts) for e in own_log.events]
        for name, array in vars(state).items():
            if isinstance(array, np.ndarray):
                array[..., chosen] = vars(some)[name]


def _reveal(plan: Plan, state: Game, games: Ints, log: Recorder | None) -> None:
    """All have chosen. Their moves are played in seat order, and then `after_move` once."""
    choices, first = vars(state)[SEALED], vars(state)[OPENER][games]
    ended = np.zeros(len(games), bool)
    for place in range(state.players):
        state.turn[games] = seats = (first + place) % state.players
        actions = choices[seats, games]
        able = actions == plan.skip
        able |= legal.mask(plan, state, games, False)[range(len(games)), actions] if place else True
        if log:
            log.add("lapsed", games[~able], who=seats[~able], move=plan.moves[actions[~able]])
        _by_verb(plan, state, games[able], plan.moves[actions[able]], log, _play_sealed)
        ended |= state.over[games]
        state.over[games] = False
    choices[:, games] = vars(state)[OPENER][games] = NONE
    # From there the turn passes to the one who chose first, in the next round.
    state.turn[games], state.over[games] = first + state.players - 1, ended
    _by_verb(plan, state, games, plan.moves[games * 0 + plan.skip], log, _play, told=False)


def _play_sealed(plan: Plan, state: Game, number: int, moves: Ints, log: Recorder | None) -> None:
    if number < len(plan.verbs):
        move = plan.decoded(number, moves)
        state.context = replace(state.context, move=move, player=state.turn.copy(), log=log)
        _play_verb(plan, state, move, log)
    if state.again.any():
        name = plan.verbs[number].play.__name__
        raise Slip(f"{name}: nobody can move again while all choose at the same time.")


def _play(plan: Plan, state: Game, number: int, moves: Ints, log: Recorder | None) -> None:
    player, began_in = state.turn % state.players, state.round.copy()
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


def _play_verb(plan: Plan, state: Game, move: Move, log: Recorder | None) -> None:
    house, player = state.context.house, state.turn.copy()
    # Bonus and counters read the position before the move, and so do the verb's prices.
    before = state.copy() if house.notes_moves else None
    plan.verbs[move.verb].play(state, **move.options)
    if before is not None:
        bonus = house.note_move(house.scope(before, before.games, player).at(move), log)
        state.counters = before.counters
        _credit(state, bonus * (np.arange(state.players)[:, None] == player))


def _take_turn(plan: Plan, state: Game, move: Move | None, log: Recorder | None) -> None:
    house, player, began_in = state.context.house, state.turn.copy(), state.round.copy()
    if move:
        _play_verb(plan, state, move, log)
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
