"""The course of a build or an upgrade: pay, put the tile down, and let it ripple through time."""

import numpy as np

from timesim.engine.batch import Ints, at, where
from timesim.engine.events import Recorder
from timesim.games.khronos.rules import (
    board,
    cards,
    domains,
    moves,
    prices,
    residents,
    scoring,
    settle,
    shadows,
)
from timesim.games.khronos.rules.state import Answer, State
from timesim.games.khronos.terms import (
    BUILDING_ERAS,
    CIVIL,
    FAITH,
    MIGHT,
    NO_QUESTION,
    NOBODY,
    REASON,
    SMALL,
    Stage,
    Verb,
)


def carry_on(state: State, games: Ints, log: Recorder | None, answer: Answer = None) -> None:
    """Take each move in progress from its stage to its end, or to its next question."""

    def ready(stage: Stage) -> Ints:
        return games[where((state.stage[games] == stage) & (state.question[games] == NO_QUESTION))]

    _collect_surcharge(state, ready(Stage.PAYING), log, answer)
    paid = ready(Stage.PAYING)
    for era in BUILDING_ERAS:
        _put_tile(state, era, paid[moves.era_of(state.move[paid]) == era], log)

    settle.settle(state, MIGHT, ready(Stage.SETTLING_MIGHT), log, answer)
    settled = ready(Stage.SETTLING_MIGHT)
    if (casting := _casting(state, settled)).size:
        state.blocked[casting] = ~shadows.cast(state, FAITH, casting, log)
    settle.begin(state, FAITH, settled)

    settle.settle(state, FAITH, ready(Stage.SETTLING_FAITH), log, answer)
    settled = ready(Stage.SETTLING_FAITH)
    casting = _casting(state, settled)
    if not state.tables.rules.blocked_shadow_reaches_reason:
        if log:
            log.add("stopped", casting[state.blocked[casting]], era=REASON)
        casting = casting[~state.blocked[casting]]
    if casting.size:
        shadows.cast(state, REASON, casting, log)
    state.stage[settled] = Stage.EVICTING

    residents.trim(state, _casting(state, ready(Stage.EVICTING)), log, answer)
    state.stage[ready(Stage.EVICTING)] = Stage.IDLE


def begin(state: State, games: Ints, move: Ints) -> None:
    """Note what later stages need to know of the position before the move."""
    state.move[games] = move
    state.blocked[games] = False
    state.began[..., games] = at(state.covered[:REASON], games) | state.tables.printed


def pay(state: State, games: Ints, kind: Ints, log: Recorder | None) -> None:
    """Pay one card of the surcharge."""
    cards.discard(state, games, kind)
    state.owed[games] -= 1
    if log:
        log.add("paid", games, player=state.turn[games], kind=kind)


def _casting(state: State, games: Ints) -> Ints:
    """The games whose move put down a 2×2 or a 3×3."""
    return games[moves.size_of(state.move[games]) > SMALL]


def _collect_surcharge(state: State, games: Ints, log: Recorder | None, answer: Answer) -> None:
    while (games := games[state.owed[games] > 0]).size:
        hand = cards.hand(state, games)
        held = hand > 0
        choice = (held.sum(axis=0) > 1) & (hand.sum(axis=0) > state.owed[games])
        state.ask_among(games[choice], Verb.PAY, held[:, choice])
        kind = held.argmax(axis=0)
        i = state.answered(games, answer, kind, choice)
        pay(state, games := games[i], kind[i], log)


def _put_tile(state: State, era: int, games: Ints, log: Recorder | None) -> None:
    if not games.size:
        return
    move, mover = state.move[games], state.turn[games]
    kind, size, anchor = moves.kind_of(move), moves.size_of(move), moves.cell_of(move)
    reward = prices.reward(state.tables, era, size)
    if log:
        log.add(
            "built",
            games,
            era=era,
            kind=kind,
            size=size,
            cell=anchor,
            player=mover,
            owner=np.where(kind == CIVIL, NOBODY, mover),
            old_size=state.old_size[games],
            old_cell=state.old_anchor[games],
            coins=reward,
        )
    if (upgraded := games[where(moves.verb_of(move) == Verb.UPGRADE)]).size:
        board.remove_at(state, era, upgraded, state.old_anchor[upgraded])
    footprint = board.put(state, era, games, kind, size, anchor, mover)
    domains.survey_growth(state, era, games, footprint)
    state.coins[mover, games] += reward
    if state.tables.house["bonus"]:
        scoring.pay_bonus(state, games, mover, state.bonus[games])
    settle.begin(state, era, games)
