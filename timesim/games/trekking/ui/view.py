"""One position as plain data: the public snapshot, and the view that tables and figures draw."""

from functools import lru_cache

import numpy as np

from timesim.engine.batch import ONLY
from timesim.engine.contract import Json
from timesim.engine.events import Recorder
from timesim.games.trekking.decks.content import Card
from timesim.games.trekking.rules import clock, legal, prices, scoring
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.rules.tables import Tables
from timesim.games.trekking.terms import ANCESTOR, GAP, NO_PLAN, Verb
from timesim.games.trekking.text import explanations, notation, refusals, words
from timesim.games.trekking.ui.emblems import emblem
from timesim.games.trekking.ui.time_axis import TimeAxis
from timesim.language import say, spoken
from timesim.language.english import player_name


def _treks(state: State) -> list[list[list[Card]]]:
    """By player, oldest first."""
    treks: list[list[list[Card]]] = [[] for _ in range(state.tables.players)]
    takes = (a[: state.takes[0], 0].tolist() for a in (state.taken, state.taker, state.position))
    for card, player, position in zip(*takes, strict=True):
        if position == 1:
            treks[player].append([])
        treks[player][-1].append(state.tables.cards[card])
    return treks


def snapshot(state: State) -> Json:
    tables, over, mover = state.tables, bool(state.over[0]), player_name(int(state.turn[0]))
    options = [notation.write(tables, move) for move in refusals.options(state)]
    winners = np.flatnonzero(scoring.winners(state, ONLY)).tolist() if over else []
    *display, deck, _ = (tables.cards[card].id for card in state.offer[:, 0])
    return {
        "game": "trekking",
        "over": over,
        "winners": [player_name(player) for player in winners],
        "turn": "" if over else mover,
        "pending": {"player": mover, "options": options} if options else {},
        "day": int(state.day[0]),
        "clock": state.clock[:, 0].tolist(),
        "order": [player_name(p) for p in clock.queue(state, ONLY)[:, 0].argsort().tolist()],
        "display": display,
        "deck": deck,
        "ancestors": int(state.ancestors[0]),
        "crystals": state.crystals[:, 0].tolist(),
        "points": scoring.points(state, ONLY)[:, 0].tolist(),
        "score": scoring.score(state, ONLY)[:, 0].tolist(),
        "treks": [[[card.id for card in trek] for trek in treks] for treks in _treks(state)],
        "plans": ["" if plan == NO_PLAN else tables.plans[plan].id for plan in state.plan[:, 0]],
        "tokens": state.tokens[..., 0].T.tolist(),
    }


def view(state: State) -> Json:
    tables, rules = state.tables, state.tables.rules
    by_source = scoring.by_source(state, ONLY)[..., 0].tolist()
    axis, tie = time_axis(tables), explanations.tie_break(state)
    taking = bool(not state.over[0] and state.expected[0] == Verb.TAKE)
    return {
        **snapshot(state),
        "days": rules.days,
        "dayHours": rules.day_hours,
        "punctuality": tables.house["punctuality"].number,
        "trekPoints": list(rules.trek_points),
        "trekExtra": rules.trek_extra,
        "offers": _offers(state, axis),
        "extraActions": tables.house.actions.offers(prices.of_mover(state, ONLY), taking),
        "axis": axis.ticks(),
        "tieBreak": {"text": tie.text} if tie else None,
        "itineraries": [_itinerary(state, plan) for plan in state.plan[:, 0].tolist()],
        "planning": bool(not state.over[0] and state.expected[0] == Verb.PLAN),
        "unused": [
            [_itinerary(state, plan) for plan in hand if plan != NO_PLAN]
            for hand in state.hand[..., 0].T.tolist()
        ],
        "names": words.names(),
        "journeys": [
            [
                {
                    "cards": [_card(card, axis) for card in trek],
                    "points": int(tables.trek_points[len(trek)]),
                }
                for trek in treks
            ]
            for treks in _treks(state)
        ],
        "bySource": dict(zip(scoring.SOURCES, by_source, strict=True)),
    }


@lru_cache(maxsize=8)
def time_axis(tables: Tables) -> TimeAxis:
    return TimeAxis.of(tables.year[: tables.ancestor].tolist())


def listed(card: Card) -> Json:
    """As much of a card as it takes to find it in a list, and to correct it."""
    dated = card.id != ANCESTOR
    return {
        "id": card.id,
        "year": card.year if dated else None,
        "date": words.year(card.year, card.approximate) if dated else "",
        "title": words.title(card),
        "hours": card.hours,
        "rewards": list(card.rewards),
        **emblem(card)._asdict(),
    }


def _card(card: Card, axis: TimeAxis) -> Json:
    return dict(_face(card, axis, spoken()))


@lru_cache(maxsize=1024)
def _face(card: Card, axis: TimeAxis, _language: str) -> Json:
    dated = card.id != ANCESTOR
    return {
        **listed(card),
        "place": axis.place(card.year) if dated else None,
        "shortDate": words.year(card.year) if dated else "",
        "note": words.content(card.note),
    }


def _itinerary(state: State, plan: int) -> Json | None:
    if plan == NO_PLAN:
        return None
    itinerary = state.tables.plans[plan]
    rows = [list(row) for row in itinerary.rows]
    return {"id": itinerary.id, "name": words.content(itinerary.id), "rows": rows}


def _offers(state: State, axis: TimeAxis) -> list[Json]:
    """Each source with its card, its price, and what every legal way of taking it would do."""
    tables, rules, cards = state.tables, state.tables.rules, state.offer[:, 0].tolist()
    unseen = int(tables.day_end[state.day[0]] - state.dealt[0])
    left = {"deck": unseen + int(cards[tables.from_deck] != GAP), ANCESTOR: int(state.ancestors[0])}
    labels = {
        "deck": say("Deck ({n})", n=left["deck"]),
        ANCESTOR: say("Ancestors ({n})", n=left[ANCESTOR]),
    }
    extras = (*rules.slot_rewards, rules.deck_reward, "")
    asked = prices.hours(state, ONLY, prices.offers(state, ONLY))[:, 0].tolist()
    offers: list[Json] = [
        {
            "source": name,
            "card": None if card == GAP else _card(tables.cards[card], axis),
            "hours": hours,
            "rule": "" if card == GAP else _why_the_price(state, source),
            "extra": extra.split(),
            "left": left.get(name),
            "label": labels.get(name, say("Slot {slot}", slot=name)),
            "takes": [],
        }
        for source, (name, card, hours, extra) in enumerate(
            zip(notation.sources(tables), cards, asked, extras, strict=True)
        )
    ]
    if not state.over[0] and state.expected[0] == Verb.TAKE:
        games, source, spent = legal.takes(state, ONLY)
        told = prices.quote(state, games, prices.taking(state, games, source, spent))
        breaks = ~told.continues & (state.trek_length[state.turn[0], 0] > 0)
        for i, number in enumerate(source.tolist()):
            offers[number]["takes"].append(
                {
                    "crystals": int(spent[i]),
                    "hours": int(told.hours[i]),
                    "hour": int(told.hour[i]),
                    "punctual": bool(told.punctual[i]),
                    "breaks": bool(breaks[i]),
                }
            )
    return offers


def _why_the_price(state: State, source: int) -> str:
    """What the house rules make of a card's hours."""
    if not state.tables.house["hours"]:
        return ""
    log, take = Recorder(), prices.taking(state, ONLY, np.array([source]), np.array([0]))
    prices.hours(state, ONLY, take, log)
    return " ".join(map(str, state.tables.house.told(log)))
