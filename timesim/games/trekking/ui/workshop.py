"""Trekking Through History on the workbench."""

from collections.abc import Collection, Sequence

from timesim.engine.contract import Json
from timesim.engine.events import Step
from timesim.engine.moment import Moment
from timesim.errors import InputError
from timesim.games.trekking.terms import Verb
from timesim.games.trekking.text import words
from timesim.games.trekking.ui.sandbox import Draft
from timesim.language import say, say_number, sayable
from timesim.language.english import player_name, player_names
from timesim.language.phrases import Listing, cards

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
draft = Draft.of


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
    secret = view["planning"] and view["turn"] not in map(player_name, shown)
    pending = {**view["pending"], "options": []} if secret else view["pending"]
    return {**view, "unused": unused, "pending": pending}


def explain(past: Sequence[Moment], subject: list[str]) -> list[Step]:
    names = player_names(past[-1].engine.players)
    if len(subject) != 2 or subject[0] != "score" or subject[1] not in names:
        raise InputError("subject: name a player's score, like 'score p1'.")
    view, seat = past[-1].view(), names.index(subject[1])
    by = {source: points[seat] for source, points in view["bySource"].items()}
    treks = [
        say("{points} for {cards}", points=trek["points"], cards=cards(len(trek["cards"])))
        for trek in view["journeys"][seat]
    ]
    told = {
        "itineraries": say(
            "Itineraries have paid {points}.", points=words.points(by["itineraries"])
        ),
        "punctuality": say(
            "Punctual days have paid {points}.", points=words.points(by["punctuality"])
        ),
        "treks": say("There is no trek yet.")
        if not treks
        else say(
            "Treks score {points}: {parts}.", points=words.points(by["treks"]), parts=Listing(treks)
        ),
        "crystals": say_number(
            "{n} crystal scores {points}.",
            "{n} crystals score {points}.",
            view["crystals"][seat],
            points=words.points(by["crystals"]),
        ),
    }
    score = view["score"][seat]
    total = say(
        "If the game ended now, {who} would have {points}.",
        who=names[seat],
        points=words.points(score),
    )
    return [
        Step("total", total, {"points": score}),
        *(Step(source, text, {"points": by[source]}) for source, text in told.items()),
    ]
