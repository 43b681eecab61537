"""Judging one proposed move by the limits of `legal`, and saying why it is refused."""

from timesim.engine.batch import ONLY
from timesim.errors import IllegalMove
from timesim.games.trekking.rules import legal, moves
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
    if move.verb != Verb.TAKE:
        raise IllegalMove("pending", say("That is an answer, but no question is open."))
    if move.choice is None:
        about = {"slot": move.word, "slots": state.tables.slots}
        raise IllegalMove(
            "empty", say("There is no slot {slot}: the display has {slots}.", **about)
        )
    for rule, most in legal.most_crystals(state, ONLY).items():
        limit = most[min(move.choice, len(most) - 1), 0]
        if limit < 0 or (rule != "empty" and move.crystals > limit):
            raise IllegalMove(rule, _reason(state, rule, move, move.choice))
    return moves.encode(int(Verb.TAKE), move.choice, move.crystals)


def _reason(state: State, rule: str, move: Proposal, source: int) -> str:
    if rule == "empty":
        special = {"deck": say("Today's deck is used up."), "ancestor": say("No ancestor is left.")}
        return special.get(move.word, say("Slot {slot} is empty.", slot=move.word))
    if rule == "crystals":
        player = int(state.turn[0])
        return say(
            "That spends {crystals}, but {who} has {has}. "
            "Those that this card brings come too late.",
            crystals=words.crystals(move.crystals),
            who=player_name(player),
            has=state.crystals[player, 0],
        )
    hours = state.tables.cards[state.offer[source, 0]].hours
    return say_number(
        "That card costs one hour, which must be paid, so it takes no crystals.",
        "That card costs {n} hours and one must be paid, so it takes at most {crystals}.",
        hours,
        crystals=words.crystals(hours - 1),
    )
