"""Judging one proposed move by the masks of `legal`."""

from dataclasses import replace

import numpy as np

from timesim.engine.batch import ONLY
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
from timesim.games.khronos.text import position, words
from timesim.games.khronos.text.notation import Cell, Proposal
from timesim.games.khronos.text.position import Question
from timesim.games.khronos.text.reasons import Reasons, no_pawn, too_poor, who
from timesim.language import say
from timesim.language.phrases import Phrase, answer_first, sentence

#: A move that breaks several rules is refused by the first of these: the most basic one.
_ORDER = (
    *("bounds", "pawn", "target", "occupied", "upgrade", "owner", "river", "dominion"),
    *("hierarchy", "capacity", "stock", "cubes", "exchange", "coins", "cards", "allowance"),
)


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
    if move.verb in (Verb.EXCHANGE, Verb.END):
        return _hand_in(mover, move)
    return _action(mover, move)


def _first_broken(needs: Needs) -> str | None:
    return min((rule for rule, met in needs.items() if not met[0]), key=_ORDER.index, default=None)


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
    if not mover.has_pawn(move.era)[0]:
        raise IllegalMove("pawn", no_pawn(mover, move.era))
    if move.target == move.era:
        here = words.ERA[move.era]
        text = say("That pawn is {era:in} already. It travels to another era.", era=here)
        raise IllegalMove("travel", text)
    if rule := _first_broken(legal.travel_needs(mover)):
        cost = mover.state.tables.rules.travel_cost
        raise IllegalMove(rule, too_poor(mover, Phrase("A journey"), cost))
    return moves.encode(Verb.TRAVEL) | moves.journey_field(move.era, move.target)


def _hand_in(mover: Mover, move: Proposal) -> int:
    rules, hand, given = mover.state.tables.rules, mover.hand[:, 0].tolist(), list(move.cards)
    if move.verb == Verb.EXCHANGE:
        match _first_broken(legal.exchange_needs(mover)):
            case "exchange":
                text = say("Cards are exchanged only as a turn's first move.")
                raise IllegalMove("exchange", text)
            case "coins":
                text = too_poor(mover, Phrase("An exchange"), rules.exchange_cost)
                raise IllegalMove("coins", text)
        if not any(hand):
            raise IllegalMove("cards", say("{who} has no cards to exchange.", who=who(mover)))
        given = given if any(given) else hand
    for kind, (wanted, held) in enumerate(zip(given, hand, strict=True)):
        if wanted > held:
            about = {"cards": words.cards_of(kind, wanted), "who": who(mover), "held": held}
            raise IllegalMove(
                "cards", say("That discards {cards}, but {who} holds {held}.", **about)
            )
    if move.verb == Verb.END and not rules.keep_cards:
        return moves.encode(Verb.END)
    return moves.encode(move.verb) | moves.card_field(*given)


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
    if rule := _first_broken(met):
        raise IllegalMove(rule, sentence(getattr(Reasons(mover, action, anchor, below), rule)()))
    return stem(action) | anchor
