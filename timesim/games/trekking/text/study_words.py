"""What studies of Trekking Through History call its metrics and the parts of its rules."""

from typing import Any

from timesim.games.trekking.rules.scoring import SOURCES
from timesim.games.trekking.text import words
from timesim.lab.vocabulary import Steps, Term, Vocabulary
from timesim.language import say, say_number, sayable, translated

_POINTS = {
    "itineraries": (
        sayable("itinerary points"),
        sayable("What a player earns by filling itineraries."),
    ),
    "punctuality": (
        sayable("punctuality points"),
        sayable("What a player earns by ending days on the dot."),
    ),
    "treks": (sayable("trek points"), sayable("What a player's treks are worth at the end.")),
    "crystals": (
        sayable("crystal points"),
        sayable("What a player's unspent crystals are worth at the end."),
    ),
    "house_rules": (
        sayable("house-rule points"),
        sayable("What house rules give or cost a player."),
    ),
    "handicap": (
        sayable("head-start points"),
        sayable("The points that a player starts with."),
    ),
}
_ACTIONS = {
    "take": (sayable("taking any card"), sayable("cards taken per game")),
    "take_deck": (sayable("taking from the deck"), sayable("cards from the deck per game")),
    "take_ancestor": (sayable("taking an ancestor"), sayable("ancestors taken per game")),
}
_COLUMNS = {
    "hours": sayable("hours"),
    "rewards": sayable("rewards"),
    "year": sayable("year"),
    "day": sayable("day"),
}
_CONSTANTS = {
    "free_jumps": sayable("Jumps back in time allowed"),
    "saved_hours": sayable("Hours that the trailing player saves"),
    "head_start": sayable("Head start of the later seats"),
    "daily_rise": sayable("Daily rise of the punctuality points"),
    "most_visits": sayable("Ancestors allowed to each player"),
    "goal": sayable("Score that ends the race"),
    "majority": sayable("Prize for the majority"),
    "crystal_price": sayable("Points for a sold crystal"),
}
_REWARD_RULES = ("slot_rewards", "deck_reward", "ancestor_reward")


class TrekkingVocabulary(Vocabulary):
    sources_figure = "points"
    actions = _ACTIONS

    def own_metrics(self) -> dict[str, Term]:
        return {
            **{f"points_{k}": Term(*map(translated, texts)) for k, texts in _POINTS.items()},
            "crystals_spent": Term(
                say("crystals spent per game"),
                say("Crystals that all players spend to save hours."),
            ),
            "trek_length": Term(say("cards per trek"), say("How long a trek is, on average.")),
            "longest_trek": Term(
                say("a player's longest trek"), say("The number of cards in that trek.")
            ),
            "winner_longest_trek": Term(
                say("the winner's longest trek"), say("The number of cards in that trek.")
            ),
        }

    def sources(self) -> dict[str, str]:
        names = {**words.names(), "handicap": say("head start")}
        return {f"points_{source}": names[source] for source in SOURCES}

    def card(self, name: str) -> str:
        """A card's title, from its id."""
        engine: Any = self.engine
        found = (words.title(card) for card in engine.tables.cards if card.id == name)
        return next(found, name)

    def part_title(self, path: Steps) -> str | None:
        match path:
            case ("trek_points", int(entry)):
                return say_number(
                    "Points for a trek of {n} card", "Points for a trek of {n} cards", entry + 1
                )
            case ("slot_rewards", int(entry)):
                return say("Reward of slot {number}", number=entry + 1)
            case ("constants", str(name)) if name in _CONSTANTS:
                return translated(_CONSTANTS[name])
            case ("cards", str(card), str(column)):
                return f"{self.card(card)} ({translated(_COLUMNS.get(column, column))})"
            case ("setup", "crystals", *seat):
                return self.rule("start_crystals" + "".join(f"[{n}]" for n in seat)).name
        return None

    def word(self, rule: str, text: str) -> str:
        if rule not in _REWARD_RULES:
            return text
        names = words.names()
        return " + ".join(names.get(reward, reward) for reward in text.split())
