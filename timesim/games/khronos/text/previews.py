"""A move that is not yet made: in words, and what it would do in each era."""

from collections.abc import Hashable, Sequence

import numpy as np

from timesim.engine.batch import ONLY
from timesim.engine.contract import Json
from timesim.engine.formulas.clauses import HOUSE_RULE
from timesim.engine.moment import Moment
from timesim.engine.workshop import Course, on_every_course
from timesim.games.khronos.rules import moves, prices
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import ANSWERS, ERAS, KINDS, REASON, Verb, cell_name
from timesim.games.khronos.text import narration, position, words
from timesim.games.khronos.text.words import ERA, KIND, TILE, building_in
from timesim.games.khronos.ui import view
from timesim.language import say, say_number
from timesim.language.english import player_name
from timesim.language.phrases import Listing

#: The events that follow from a move on the boards. The others are the move itself.
_RIPPLE = ("shadow", "covered", "blocked", "stopped", "tie", "shrunk", "rehoused", "evicted")


def in_words(moment: Moment, move: str) -> str:
    """A legal move as one short sentence, for the player who is to make it."""
    state, number = moment.state, moment.engine.read(moment.state, move)
    verb, cell = Verb(moves.verb_of(number)), moves.cell_of(number)
    if verb in ANSWERS:
        return _answer(state, verb, cell)
    if verb == Verb.USE:
        return str(state.tables.house.actions.in_words(cell))
    if verb == Verb.SWAP:
        laid = moves.given_of(number).tolist()
        taken = words.cards_of(moves.kind_of(number), sum(laid))
        return say("Take {taken}, and lay open {given}.", taken=taken, given=words.handful(laid))
    if verb in (Verb.EXCHANGE, Verb.END):
        held = enumerate(moves.cards_of(number).tolist())
        given = [words.cards_of(kind, n) for kind, n in held if n]
        if verb == Verb.EXCHANGE:
            return say("Exchange {cards}.", cards=Listing(given))
        if given:
            return say("Discard {cards}, and end the turn.", cards=Listing(given))
        return say("End the turn.")
    era = moves.era_of(number)
    if verb == Verb.TRAVEL:
        return say("Travel {origin:from} {era:to}.", origin=ERA[era], era=ERA[cell])
    if prices.places_tile(verb):
        kind = moves.kind_of(number)
        new = {"building": words.new_building(kind, moves.size_of(number), cell), "era": ERA[era]}
        if verb == Verb.BUILD:
            return say("Build {building} {era:in}.", **new)
        anchor, size = (int(part[0]) for part in prices.replaced(state, ONLY, np.array([number])))
        old = words.building(kind, size, anchor)
        return say("Upgrade {old} to {building} {era:in}.", old=old, **new)
    target = position.building_on(state, era, cell)
    assert target
    if verb == Verb.DEMOLISH:
        return say("Demolish {building} {era:in}.", building=target.phrase, era=ERA[era])
    return say("Put a cube on {building} in Reason.", building=target.phrase)


def entry_in_words(moment: Moment, entry: str) -> str:
    """A building, an era or a kind of card, as a snapshot writes it."""
    if entry in ERAS:
        return str(ERA[ERAS.index(entry)])
    if entry in KINDS:
        return f"{KIND[KINDS.index(entry)]:card}"
    if (era := entry.partition(" ")[0]) not in ERAS:
        return entry
    number = ERAS.index(era)
    found = next(b for b in position.buildings(moment.state, number) if str(b) == entry)
    cubes = f" ({', '.join(map(player_name, found.cubes))})" if found.cubes else ""
    return f"{found.phrase} {ERA[number]:in}{cubes}"


def _answer(state: State, verb: Verb, choice: int) -> str:
    asked = position.question(state)
    assert asked
    if verb == Verb.PAY:
        return say("Pay a {kind:card}.", kind=KIND[choice])
    if verb == Verb.EVICT:
        return say("Evict a cube of {who}.", who=player_name(choice))
    if asked.tile:
        kind, size, _ = asked.tile
        return say("Put {tile:the} at {cell}.", tile=TILE[kind][size], cell=cell_name(choice))
    yielding = position.building_on(state, asked.era, choice)
    assert yielding
    return say("Shrink {building}.", building=yielding.phrase)


def summary(now: Moment, courses: Sequence[Course]) -> list[Json]:
    """A line for the move itself, and one for each `era` that it reaches.

    They say only what no answer can change. The buildings that do hang on one are `unsure`.
    """
    sure = on_every_course(courses, _key)
    keys = {_key(*event) for event in sure}
    events = [event for course in courses for moment in course for event in moment.events]
    open_eras = {f["era"] for kind, f in events if kind in _RIPPLE and _key(kind, f) not in keys}
    lines: list[Json] = [{"text": _move_and_price(now, courses[0])}]
    for era, name in enumerate(ERAS):
        here = [(kind, f) for kind, f in sure if kind in _RIPPLE and f["era"] == era]
        clauses = _clauses(here) + _choices(courses[0], era, era in open_eras)
        if clauses:
            text = f"{ERA[era]}: {'; '.join(clauses)}."
            lines.append({"era": name, "text": text, "unsure": _unsure(courses, era)})
    return lines


def _key(kind: str, facts: Json) -> Hashable:
    """Where a shrunk tile is put makes it no other event."""
    told = {name: v for name, v in facts.items() if (kind, name) != ("shrunk", "new_cell")}
    return kind, repr(told)


def _move_and_price(now: Moment, course: Course) -> str:
    """The move, its price in cards, and what the house rules say to it."""
    steps = [step for moment in course for step in moment.account]
    unsaid = (*_RIPPLE, "paid", "question", "reshuffled", HOUSE_RULE)
    told = [step.text for step in steps if step.kind not in unsaid]
    move = np.array([now.engine.read(now.state, course[0].move)])
    if prices.places_tile(moves.verb_of(move))[0]:
        quote = prices.quote(now.state, ONLY, move)
        cards = words.cards_of(int(moves.kind_of(move)[0]), int(quote.cards[0]))
        if extra := int(quote.surcharge[0]):
            told.append(
                say("It costs {cards}, and {n} more for the terrain.", cards=cards, n=extra)
            )
        else:
            told.append(say("It costs {cards}.", cards=cards))
    told += [step.text for step in steps if step.kind == HOUSE_RULE]
    return " ".join(told) or in_words(now, course[0].move)


def _clauses(events: list[tuple[str, Json]]) -> list[str]:
    covered = [building_in(f) for kind, f in events if kind == "covered"]
    clauses = []
    for kind, f in events:
        if kind == "shadow":
            clauses.append(_shadow(f, Listing(covered) if covered else None))
        elif kind == "blocked":
            clauses.append(say("the shadow is blocked: {why}", why=narration.why_blocked(f)))
        elif kind == "stopped":
            clauses.append(say("the blocked shadow does not come this far"))
        elif kind == "tie":
            tied = {
                "tile": TILE[f["kind"]][f["size"]],
                "cells": Listing(map(cell_name, f["cells"])),
            }
            clauses.append(say("{tile:many} at {cells} tie", **tied))
        elif kind == "shrunk":
            clauses.append(_shrunk(f))
        elif kind == "evicted":
            clauses.append(say("a cube of {who} is evicted", who=player_name(f["player"])))
        elif kind == "rehoused" and f["new_cell"] < 0:
            clauses.append(say_number("{n} cube is lost", "{n} cubes are lost", f["number"]))
    return clauses


def _shadow(f: Json, covered: Listing | None) -> str:
    about = {"tile": TILE[f["kind"]][f["size"]], "anchor": cell_name(f["cell"])}
    if f["ruin"]:
        falls = say("{tile:a} lies in ruins at {anchor}", **about)
    else:
        falls = say("{tile:a} appears at {anchor}", **about)
    return (
        say("{shadow}, in place of {buildings}", shadow=falls, buildings=covered)
        if covered
        else falls
    )


def _shrunk(f: Json) -> str:
    if f["new_size"] < 0:
        return say("{building} vanishes", building=building_in(f))
    smaller = TILE[f["kind"]][f["new_size"]]
    return say("{building} shrinks to {tile:a}", building=building_in(f), tile=smaller)


def _choices(course: Course, era: int, is_open: bool) -> list[str]:
    """Who has the first choice that bears on the boards, if it is made in this era."""
    questions = (position.question(moment.state) for moment in course)
    asked = next((each for each in questions if each and each.verb != Verb.PAY), None)
    if not asked or asked.era != era:
        return [say("more may change, by the answers")] * is_open
    who = player_name(asked.player)
    if asked.verb == Verb.SHRINK:
        return [say("{who} chooses which shrinks", who=who)]
    if era == REASON:
        return [say("{who} chooses whose cube leaves", who=who)]
    return [say("{who} chooses where", who=who), *[say("more may follow from that")] * is_open]


def _unsure(courses: Sequence[Course], era: int) -> list[Json]:
    if len(courses) == 1:
        return []
    ends = [set(position.buildings(course[-1].state, era)) for course in courses]
    differing = sorted(set.union(*ends) - set.intersection(*ends), key=str)
    return [view.drawn(courses[0][-1].state, building) for building in differing]
