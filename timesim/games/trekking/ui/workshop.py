"""Trekking Through History on the workbench."""

from collections.abc import Collection

from timesim.engine.contract import Json
from timesim.engine.moment import Moment
from timesim.games.trekking.terms import Verb
from timesim.games.trekking.text import explanations, previews
from timesim.games.trekking.ui.sandbox import TrekkingDraft
from timesim.language import sayable

FORESEEN: tuple[str, ...] = ()  # or a preview would turn up the next card
STAKE = "score"
LABELS = {
    "winners": sayable("Winners"),
    "score": sayable("Score"),
    "day": sayable("Day"),
    "clock": sayable("Watches"),
    "crystals": sayable("Crystals"),
    "order": sayable("Order"),
    "treks": sayable("Treks"),
    "plans": sayable("Itineraries"),
    "tokens": sayable("Tokens"),
    "display": sayable("Display"),
    "ancestors": sayable("Ancestors"),
}
draft = TrekkingDraft.of
explain = explanations.explain
in_words = previews.in_words
entry_in_words = previews.entry_in_words
summary = previews.summary


def midway(moment: Moment) -> bool:
    return bool(moment.state.expected[0] == Verb.WILD)


def measures(snapshot: Json) -> Json:
    treks = snapshot["treks"]
    return {
        "longest_trek": [max(map(len, own), default=0) for own in treks],
        "open_trek": [len(own[-1]) if own else 0 for own in treks],
    }


def conceal(view: Json, shown: Collection[int]) -> Json:
    unused = [
        hand if seat in shown else [None] * len(hand) for seat, hand in enumerate(view["unused"])
    ]
    return {**view, "unused": unused}
