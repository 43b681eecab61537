"""Judging one proposed move by the limits of `legal`, and saying why it is refused."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from timesim.engine.batch import ONLY, Array
from timesim.engine.events import Recorder
from timesim.engine.formulas.clauses import HOUSE_RULE
from timesim.errors import IllegalMove
from timesim.games.trekking.rules import legal, moves, prices
from timesim.games.trekking.rules.names import Take
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import Verb
from timesim.games.trekking.text import notation, words
from timesim.games.trekking.text.notation import Proposal
from timesim.language import say, say_number
from timesim.language.english import player_name
from timesim.language.phrases import answer_first


def options(state: State) -> list[int]:
    """The answers to the open question of a batch of one."""
    if state.over[0] or state.expected[0] == Verb.TAKE:
        return []
    answers: list[int] = legal.Choices(state, ONLY).listed()[1].tolist()
    return answers


def prompt(state: State) -> str:
    if not options(state):
        return ""
    name = player_name(int(state.turn[0]))
    if state.expected[0] == Verb.PLAN:
        return say("{who} chooses an itinerary for day {day}.", who=name, day=state.day[0])
    return say_number(
        "{who} chooses a column for a wild token.",
        "{who} chooses a column for a wild token, the first of {n}.",
        int(state.wilds[0]),
        who=name,
    )


def judge(state: State, move: Proposal) -> int:
    """The proposed move as an integer, if it is legal in this batch of one."""
    if state.over[0]:
        raise IllegalMove("game-over", say("The game is over."))
    if answers := options(state):
        if move.choice is not None and moves.encode(int(move.verb), move.choice, 0) in answers:
            return moves.encode(int(move.verb), move.choice, 0)
        texts = (notation.write(state.tables, answer) for answer in answers)
        raise IllegalMove("pending", answer_first(prompt(state), texts))
    if move.verb == Verb.USE and move.choice is not None:
        state.tables.house.actions.check(prices.of_mover(state, ONLY), move.choice)
        return moves.encode(int(Verb.USE), move.choice, 0)
    if move.verb != Verb.TAKE:
        raise IllegalMove("pending", say("That is an answer, but no question is open."))
    if move.choice is None:
        about = {"slot": move.word, "slots": state.tables.slots}
        raise IllegalMove(
            "empty", say("There is no slot {slot}: the display has {slots}.", **about)
        )
    take = prices.taking(state, ONLY, np.array([move.choice]), np.array([move.crystals]))
    for rule, met in _conditions(state, take):
        if not met:
            raise IllegalMove(rule, SENTENCES[rule](state, take))
    return moves.encode(int(Verb.TAKE), move.choice, move.crystals)


def _conditions(state: State, take: Take) -> Iterator[tuple[str, object]]:
    def of_its_source(values: Array) -> Any:
        return np.broadcast_to(values, state.offer.shape)[take.source, 0]

    for rule, met in legal.needs(state, ONLY).items():
        yield rule, of_its_source(met)
    for rule, most in legal.most_crystals(state, ONLY).items():
        yield rule, take.spent <= of_its_source(most)
    yield from legal.spending_needs(state, ONLY, take.source, take.spent).items()


def _empty(state: State, take: Take) -> str:
    source = notation.sources(state.tables)[take.source[0]]
    special = {"deck": say("Today's deck is used up."), "ancestor": say("No ancestor is left.")}
    return special.get(source, say("Slot {slot} is empty.", slot=source))


def _crystals(state: State, take: Take) -> str:
    player = int(state.turn[0])
    return say(
        "That spends {crystals}, but {who} has {has}. Those that this card brings come too late.",
        crystals=words.crystals(int(take.spent[0])),
        who=player_name(player),
        has=state.crystals[player, 0],
    )


def _minimum_hour(state: State, take: Take) -> str:
    hours = int(prices.hours(state, ONLY, take, log := Recorder())[0])
    text = say_number(
        "That card costs one hour, which must be paid, so it takes no crystals.",
        "That card costs {n} hours and one must be paid, so it takes at most {crystals}.",
        hours,
        crystals=words.crystals(hours - 1),
    )
    return " ".join([text, *map(str, state.tables.house.told(log, words.points))])


def _house_rule(state: State, take: Take) -> str:
    return state.tables.house.refusal(prices.of_mover(state, ONLY, take))


#: By the name of a condition in `legal`.
SENTENCES: dict[str, Callable[[State, Take], str]] = {
    "empty": _empty,
    "crystals": _crystals,
    "minimum-hour": _minimum_hour,
    HOUSE_RULE: _house_rule,
}
