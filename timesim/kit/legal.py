"""The legal moves of a kit game: its own needs, the house rules, and a skip if nothing is left."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from timesim.engine.batch import ONLY, Ints, Mask, where
from timesim.engine.formulas.clauses import HOUSE_RULE
from timesim.engine.formulas.settings import spelt
from timesim.errors import IllegalMove, InputError, shown, suggest
from timesim.kit.game import Game, Move
from timesim.kit.plan import SKIP, Plan, verb_of
from timesim.kit.text import filled
from timesim.language import say


def _needs(plan: Plan, state: Game, move: Move, options: int) -> Iterator[tuple[str, Mask, str]]:
    """Each rule's name, [option, game] where it is met, and its sentence. The state is a copy."""
    state.context = replace(state.context, move=move)
    for option, name in plan.verbs[move.verb].piles.items():
        pile, held = plan.piles[name], getattr(state, name)
        title = pile.title.replace("{", "{{").replace("}", "}}")
        fields = {"who": "{who}", "card": f"{{{option}}}", "pile": title}
        if pile.by_player:
            sentence = say("{who} has no {card} in “{pile}”.", **fields)
        else:
            sentence = say("There is no {card} in “{pile}”.", **fields)
        yield name, (held.mine if pile.by_player else held).has(move.options[option]), sentence
    method = f"may_{plan.verbs[move.verb].name}"
    for need in getattr(state, method)(**move.options) if hasattr(state, method) else ():
        try:
            rule, met, sentence = need
            met = np.broadcast_to(np.asarray(met, bool), (options, len(state)))
        except (TypeError, ValueError):
            raise InputError(
                f"{method}: must yield a rule's name, a mask and a sentence. The mask has the axes "
                "[game] or [choice, game]."
            ) from None
        yield rule, met, sentence
    if (house := state.context.house).forbid:
        forbidden = house.forbids(house.scope(state, state.games, state.turn).at(move))
        yield HOUSE_RULE, np.broadcast_to(~forbidden, (options, len(state))), ""


def mask(plan: Plan, state: Game, games: Ints, house_rules: bool = True) -> Mask:
    """[row, action] A game may repeat, or be over."""
    running = where(~state.over[games])
    legal, some = np.ones((len(plan.moves), len(running)), bool), state.select(games[running])
    for number in range(len(plan.verbs) if running.size else 0):
        actions = where(verb_of(plan.moves) == number)
        move = plan.decoded(number, plan.moves[actions, None])
        for rule, met, _ in _needs(plan, some, move, len(actions)):
            if house_rules or rule != HOUSE_RULE:
                legal[actions[0] : actions[-1] + 1] &= met
    legal[plan.skip] = ~legal[: plan.skip].any(axis=0)
    if (house := state.context.house).actions and running.size:
        usable = house.actions.legal(house.scope(some, some.games, some.turn))
        legal[plan.skip + 1 :] = usable & ~legal[plan.skip]
    found = np.zeros((len(games), len(plan.moves)), bool)
    found[running] = legal.T
    return found


class Choices:
    """The moves of a [row, action] mask, counted and picked by number."""

    def __init__(self, moves: Ints, legal: Mask) -> None:
        self.counts: Ints = legal.sum(axis=1)
        self._moves, self._starts = moves[legal.nonzero()[1]], self.counts.cumsum() - self.counts

    def pick(self, rows: Ints, nth: Ints) -> Ints:
        picked: Ints = self._moves[self._starts[rows] + nth]
        return picked


def judge(plan: Plan, state: Game, text: str) -> int:
    """The legal move that the text means, in a batch of one. Raises `IllegalMove` otherwise."""
    known = [spelt(each) for each in plan.texts]
    if spelt(text) not in known:
        unknown = say("{word} is no move.", word=shown(text))
        raise IllegalMove(
            "notation", f"{unknown} {suggest(text, (t for t in plan.texts if t != SKIP))}"
        )
    if state.over[0]:
        raise IllegalMove("game-over", say("The game is over."))
    number = int(plan.moves[place := known.index(spelt(text))])
    some, house = state.copy(), state.context.house
    if place > plan.skip:
        house.actions.check(house.scope(some, ONLY, some.turn), place - plan.skip - 1)
        if mask(plan, state, ONLY)[0, plan.skip]:
            cause = say("A player who has no ordinary move has no extra action either.")
            raise IllegalMove(HOUSE_RULE, cause)
        return number
    if place == plan.skip:
        if not mask(plan, state, ONLY)[0, place]:
            raise IllegalMove("skip", say("Only a player who has no other move may skip the turn."))
        return number
    move = plan.decoded(verb_of(number), np.array([[number]]))
    for rule, met, sentence in _needs(plan, some, move, 1):
        if met.all():
            continue
        if rule == HOUSE_RULE:
            raise IllegalMove(rule, house.refusal(house.scope(some, ONLY, some.turn).at(move)))
        facts = {name: choice.item() for name, choice in move.options.items()}
        raise IllegalMove(rule, filled(plan, sentence, {"who": int(some.turn[0]), **facts})[0])
    return number
