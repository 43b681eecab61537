"""A move that is not yet made: in words, and what it would do."""

from collections.abc import Sequence

from timesim.engine.contract import Json
from timesim.engine.formulas.actions import USED
from timesim.engine.formulas.clauses import HOUSE_RULE
from timesim.engine.moment import Moment
from timesim.engine.workshop import Course
from timesim.games.trekking.rules import moves
from timesim.games.trekking.terms import COLUMNS, Verb
from timesim.games.trekking.text import words
from timesim.language import say, say_number, translated
from timesim.language.phrases import cards


def in_words(moment: Moment, move: str) -> str:
    """A legal move as one short sentence, for the player who is to make it."""
    tables, number = moment.state.tables, moment.engine.read(moment.state, move)
    verb, choice = moves.verb_of(number), moves.choice_of(number)
    if verb == Verb.PLAN:
        return say("Follow the itinerary “{plan}”.", plan=words.content(tables.plans[choice].id))
    if verb == Verb.USE:
        return str(tables.house.actions.in_words(choice))
    if verb == Verb.WILD:
        return say("Put the wild token on {column}.", column=translated(COLUMNS[choice]))
    card = words.card(tables.cards[moment.state.offer[choice, 0]])
    if spent := moves.crystals_of(number):
        return say("Take {card}, and spend {crystals}.", card=card, crystals=words.crystals(spent))
    return say("Take {card}.", card=card)


def entry_in_words(moment: Moment, entry: str) -> str:
    """A card's or an itinerary's id."""
    found = next((card for card in moment.state.tables.cards if card.id == entry), None)
    return words.card(found) if found else words.content(entry)


def summary(now: Moment, courses: Sequence[Course]) -> list[Json]:
    """A line for the watch and the trek, one for the itinerary, and one for the house rules."""
    first = courses[0][0]
    whole = {step.kind: step.facts for moment in courses[0] for step in moment.account}
    collected = [step.text for step in first.account if step.kind in ("tokens", "wasted")]
    if USED in whole:
        return [{"text": step.text} for step in first.account if step.kind != "question"]
    if len(courses[0]) > 1:
        wilds = int(first.state.wilds[0])
        collected.append(
            say_number("You would place {n} wild token.", "You would place {n} wild tokens.", wilds)
        )
    lines = [
        [_watch(now, whole), _trek(whole)] if "took" in whole else [in_words(now, first.move)],
        collected,
        [step.text for step in first.account if step.kind == HOUSE_RULE],
    ]
    return [{"text": " ".join(line)} for line in lines if line]


def _watch(now: Moment, told: dict[str, Json]) -> str:
    hour = told["took"]["hour"]
    if "punctual" in told:
        landing = say("punctual, for {points}", points=words.points(told["punctual"]["points"]))
    elif left := now.state.tables.rules.day_hours - hour:
        landing = say("{hours} left", hours=words.hours(left))
    else:
        landing = say("late, so not punctual")
    return say("Your watch would land on {hour}: {landing}.", hour=hour, landing=landing)


def _trek(told: dict[str, Json]) -> str:
    trek = told.get("closed", told["trek"])
    worth = f"{cards(trek['length'])} ({words.points(trek['points'])})"
    if "closed" not in told:
        if trek["length"] == 1:
            return say("It would begin your first trek.")
        return say("Your trek would go on, to {worth}.", worth=worth)
    if trek["year"] is None or trek["year"] < told["took"]["year"]:  # by a house rule
        return say("Your trek would break at {worth}.", worth=worth)
    year = words.year(trek["year"])
    return say("It cannot follow {year}: your trek would break at {worth}.", year=year, worth=worth)
