"""Khronos on the workbench."""

from collections.abc import Collection

from timesim.engine.contract import Json
from timesim.engine.moment import Moment
from timesim.games.khronos.terms import NO_QUESTION
from timesim.games.khronos.text import explanations, previews
from timesim.games.khronos.ui.sandbox import KhronosDraft
from timesim.language import sayable
from timesim.language.english import player_name

STAKE = "income"
FORESEEN: tuple[str, ...] = ("eras",)
LABELS = {
    "winners": sayable("Winners"),
    "coins": sayable("Coins"),
    "income": sayable("Income"),
    "buildings": sayable("Buildings"),
    "round": sayable("Round"),
    "turn": sayable("Turn"),
    "pawns": sayable("Pawns"),
    "hands": sayable("Hands"),
    "open_cards": sayable("Open cards"),
}
draft = KhronosDraft.of
explain = explanations.explain
in_words = previews.in_words
entry_in_words = previews.entry_in_words
summary = previews.summary


def midway(moment: Moment) -> bool:
    return bool(moment.state.question[0] != NO_QUESTION)


def measures(snapshot: Json) -> Json:
    return {}


def conceal(view: Json, shown: Collection[int]) -> Json:
    hands = [
        hand if seat in shown else ["hidden"] * len(hand) for seat, hand in enumerate(view["hands"])
    ]
    # Where the mover may build tells what the mover holds.
    sites = view["sites"] if view["turn"] in map(player_name, shown) else []
    return {**view, "hands": hands, "sites": sites}
