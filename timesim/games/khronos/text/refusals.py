"""Judging one proposed move by the masks of `legal`."""

from dataclasses import replace

import numpy as np

from timesim.engine.batch import ONLY, where
from timesim.errors import IllegalMove
from timesim.games.khronos.grid import planes
from timesim.games.khronos.rules import board, legal, moves
from timesim.games.khronos.rules.choices import stem
from timesim.games.khronos.rules.legal import Action, Mover, Needs
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import (
    ANSWERS,
    CIVIL,
    MILITARY,
    REASON,
    SMALL,
    SPAN,
    Verb,
    cell_name,
)
from timesim.games.khronos.text import position, reasons, words
from timesim.games.khronos.text.notation import Cell, Proposal
from timesim.games.khronos.text.position import Question
from timesim.games.khronos.text.reasons import RefusedMove
from timesim.language import say
from timesim.language.english import player_name
from timesim.language.phrases import answer_first, sentence


def judge(state: State, move: Proposal) -> int:
    """The proposed move as an integer, if it is legal in this batch of one."""
    if state.over[0]:
        raise IllegalMove("game-over", say("The game is over."))
    if asked := position.question(state):
        return _answer(state, asked, move)
    if move.verb in ANSWERS:
        raise IllegalMove("pending", say("That is an answer, but no question is open."))
    mover = Mover.of(state, ONLY)
    if move.verb == Verb.TRAVEL:
        return _travel(mover, move)
    if move.verb == Verb.USE:
        state.tables.house.actions.check(mover.names, move.target)
        return moves.encode(Verb.USE, cell=move.target)
    if move.verb == Verb.SWAP:
        return _swap(mover, move)
    if move.verb in (Verb.EXCHANGE, Verb.END):
        return _hand_in(mover, move)
    return _action(mover, move)


def _check(needs: Needs, refused: RefusedMove) -> int:
    """The move, if it meets all of the needs."""
    broken = [rule for rule, met in needs.items() if not np.all(met)]
    if rule := next((rule for rule in (*reasons.SENTENCES, *broken) if rule in broken), None):
        raise IllegalMove(rule, sentence(reasons.SENTENCES[rule](refused)))
    return refused.move


def _on_map(state: State, cell: Cell) -> bool:
    return cell.within(state.tables.height, state.tables.width)


def _answer(state: State, asked: Question, move: Proposal) -> int:
    choice: int | None = move.target
    if move.verb in (Verb.SHRINK, Verb.PLACE):
        choice = move.cell.index if _on_map(state, move.cell) else None
    if move.verb == Verb.SHRINK and choice is not None:
        building = position.building_on(state, asked.era, choice)
        choice = building.anchor if building else None
    for option in asked.options:
        if move.verb == asked.verb and moves.cell_of(option) == choice:
            return option
    raise IllegalMove("pending", answer_first(asked.text, position.option_texts(asked)))


def _travel(mover: Mover, move: Proposal) -> int:
    needs = legal.travel_needs(mover, np.array([move.era]), np.array([move.target]))
    return _check(needs, RefusedMove(mover, moves.journey(move.era, move.target)))


def _swap(mover: Mover, move: Proposal) -> int:
    taken, given = np.array([move.kind]), np.array(move.cards)[:, None]
    needs = legal.swap_needs(mover, taken, given)
    if not needs["swap"].all():
        raise IllegalMove("swap", sentence(reasons.no_swap(mover, move.kind, move.cards)))
    for kind in where(given[:, 0] > mover.hand[:, 0]).tolist():
        about = {"cards": words.cards_of(kind, move.cards[kind]), "held": mover.hand[kind, 0]}
        who = player_name(int(mover.player[0]))
        text = say("That lays open {cards}, but {who} holds {held}.", who=who, **about)
        raise IllegalMove("cards", text)
    return _check(needs, RefusedMove(mover, int(moves.swap(taken, given)[0])))


def _hand_in(mover: Mover, move: Proposal) -> int:
    hand, given = mover.hand[:, 0], np.array(move.cards)
    if move.verb == Verb.EXCHANGE:
        _check(legal.exchange_needs(mover), RefusedMove(mover, moves.encode(Verb.EXCHANGE)))
        given = given if given.any() else hand
    for kind in where(given > hand).tolist():
        about = {"cards": words.cards_of(kind, int(given[kind])), "held": hand[kind]}
        who = player_name(int(mover.player[0]))
        raise IllegalMove(
            "cards", say("That discards {cards}, but {who} holds {held}.", who=who, **about)
        )
    # Where the rules leave no choice of cards, naming some is the same move.
    return int(
        moves.handing_in(move.verb, np.minimum(given, legal.spare_cards(mover, move.verb)[:, 0]))
    )


def _action(mover: Mover, move: Proposal) -> int:
    state = mover.state
    if move.era == REASON and move.verb not in (Verb.POPULATE, Verb.RESTORE):
        raise IllegalMove(
            "era", say("Nothing is built or demolished in Reason. There you populate and restore.")
        )
    if not _on_map(state, move.cell):
        last = cell_name((state.tables.height - 1) * SPAN + state.tables.width - 1)
        text = say("{cell} is off the map, which ends at {last}.", cell=move.cell.name, last=last)
        raise IllegalMove("bounds", text)

    action, anchor = Action(move.verb, move.era, move.kind, move.size), move.cell.index
    below = position.buildings(state, move.era, board.square(state, np.array([anchor]), move.size))
    if move.verb == Verb.UPGRADE:
        if move.size == SMALL:
            tile = words.TILE[move.kind][move.size]
            text = say("{tile:a} is the smallest of its kind: nothing grows to it.", tile=tile)
            raise IllegalMove("upgrade", sentence(text))
        smaller = [b.size for b in below if b.kind == move.kind and b.size < move.size]
        action = replace(action, old=max(smaller, default=SMALL))
    elif move.verb != Verb.BUILD:
        kind, anchor = (below[0].kind, below[0].anchor) if below else (CIVIL, anchor)
        # A wrong target is judged as the kind that the verb asks for, which it then is not.
        if move.verb == Verb.POPULATE:
            kind = CIVIL
        elif move.verb == Verb.RESTORE and kind == CIVIL:
            kind = MILITARY
        action = replace(action, kind=kind)

    met = legal.needs(mover, action)
    for name, allowed in legal.sites(mover, ONLY, action).items():
        met[name] = planes.holds(allowed, np.array([anchor])) & met.get(name, True)
    return _check(met, RefusedMove(mover, stem(action) | anchor, tuple(below)))
