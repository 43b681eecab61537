"""Recorded events as sentences."""

from collections.abc import Callable, Mapping
from typing import Any

from timesim.engine.events import Step
from timesim.engine.formulas.house import HOUSE_EVENTS
from timesim.games.trekking.rules.tables import Tables
from timesim.games.trekking.terms import ANCESTOR, ANY_YEAR, COLUMNS
from timesim.games.trekking.text import notation, words
from timesim.games.trekking.text.words import crystals, hours, points
from timesim.language import say, say_number, translated
from timesim.language.english import player_name
from timesim.language.phrases import Listing, cards, game_over

Facts = dict[str, Any]


def narrate(tables: Tables, kind: str, numbers: Mapping[str, Any]) -> Step:
    if kind in HOUSE_EVENTS:
        return tables.house.narrate(kind, numbers, points)
    facts = dict(numbers)
    if "player" in facts:
        facts["player"] = player_name(facts["player"])
    if "plan" in facts:
        facts["plan"] = tables.plans[facts["plan"]].id
    if facts.get("year") == ANY_YEAR:
        facts["year"] = None
    if "card" in facts:
        card = tables.cards[facts["card"]]
        date = "" if card.id == ANCESTOR else words.year(card.year, card.approximate)
        source = notation.sources(tables)[facts["source"]]
        facts |= {"card": card.id, "title": words.title(card), "date": date, "source": source}
        facts["year"] = None if card.id == ANCESTOR else card.year
        return Step(kind, _took({**facts, "named": words.card(card)}), facts)
    for name in facts.keys() & {"placed", "lost"}:
        facts[name] = [c for c, n in zip(COLUMNS, facts[name], strict=True) for _ in range(n)]
    if "winners" in facts:
        facts["winners"] = [player_name(p) for p, won in enumerate(facts["winners"]) if won]
    return Step(kind, _SENTENCES[kind](facts), facts)


def _took(f: Facts) -> str:
    price = Listing([hours(f["hours"]), *([crystals(f["spent"])] if f["spent"] else [])])
    action = say("{who} takes {card} for {price}", who=f["player"], card=f["named"], price=price)
    if f["crystals"]:
        action = say(
            "{action}, and gains {crystals}", action=action, crystals=crystals(f["crystals"])
        )
    return f"{action}. " + say("The watch moves to {hour}.", hour=f["hour"])


def _tokens(f: Facts) -> str:
    parts = []
    if f["placed"]:
        tokens = Listing(map(translated, f["placed"]))
        action = say("The itinerary gains {tokens}", tokens=tokens)
        if f["wild"]:
            action = say("A wild token goes to {column}", column=tokens)
        amounts = ((points, f["points"]), (crystals, f["crystals"]))
        if prizes := [written(amount) for written, amount in amounts if amount]:
            action = say("{action}, which pays {prizes}", action=action, prizes=Listing(prizes))
        parts.append(f"{action}.")
    if f["lost"]:
        lost = Listing(map(translated, f["lost"]))
        parts.append(say("There is no room for {tokens}.", tokens=lost))
    return " ".join(parts)


def _trek(f: Facts) -> str:
    if f["length"] == 1:
        return say("The card begins a new trek.")
    about = {"cards": cards(f["length"]), "points": points(f["points"])}
    return say("The trek grows to {cards}, worth {points}.", **about)


def _closed(f: Facts) -> str:
    about = {"cards": cards(f["length"]), "points": points(f["points"])}
    if f["year"] is None:  # a house rule has broken a trek of ancestors
        return say("The trek closes with {cards} and {points}.", **about)
    return say(
        "The card cannot follow {year}, so the trek closes with {cards} and {points}.",
        year=words.year(f["year"]),
        **about,
    )


def _waited(f: Facts) -> str:
    if f["forbidden"]:
        return say("{who} may take no card, and so waits for the day's end.", who=f["player"])
    return say("No card is left, so {who} waits for the day's end.", who=f["player"])


_SENTENCES: dict[str, Callable[[Facts], str]] = {
    "planned": lambda f: say(
        "{who} follows the itinerary “{plan}”.", who=f["player"], plan=words.content(f["plan"])
    ),
    "punctual": lambda f: say("That is punctual, for {points}.", points=points(f["points"])),
    "tokens": _tokens,
    "wasted": lambda f: say_number(
        "The itinerary has no room for {n} wild token.",
        "The itinerary has no room for {n} wild tokens.",
        f["number"],
    ),
    "closed": _closed,
    "trek": _trek,
    "waited": _waited,
    "day": lambda f: say("Day {day} begins.", day=f["day"]),
    "over": lambda f: game_over(f["winners"], points(f["score"])),
}
