"""One position as plain data: the public snapshot, and the view that tables and figures draw."""

import numpy as np

from timesim.engine.batch import ONLY
from timesim.engine.contract import Json
from timesim.games.trekking.decks.content import Card
from timesim.games.trekking.rules import clock, legal, prices, scoring
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import ANCESTOR, ANY_YEAR, GAP, NO_PLAN, Verb
from timesim.games.trekking.text import notation, refusals, words
from timesim.language import say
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
    return {
        **snapshot(state),
        "days": rules.days,
        "dayHours": rules.day_hours,
        "punctuality": tables.house["punctuality"].number,
        "trekPoints": list(rules.trek_points),
        "trekExtra": rules.trek_extra,
        "offers": _offers(state),
        "itineraries": [_itinerary(state, plan) for plan in state.plan[:, 0].tolist()],
        "planning": bool(not state.over[0] and state.expected[0] == Verb.PLAN),
        "unused": [
            [_itinerary(state, plan) for plan in hand if plan != NO_PLAN]
            for hand in state.hand[..., 0].T.tolist()
        ],
        "names": words.names(),
        "journeys": [
            [
                {"cards": list(map(_card, trek)), "points": int(tables.trek_points[len(trek)])}
                for trek in treks
            ]
            for treks in _treks(state)
        ],
        "bySource": dict(zip(scoring.SOURCES, by_source, strict=True)),
    }


def _card(card: Card) -> Json:
    dated = card.id != ANCESTOR
    return {
        "id": card.id,
        "year": card.year if dated else None,
        "date": words.year(card.year, card.approximate) if dated else "",
        "shortDate": words.year(card.year) if dated else "",
        "title": words.title(card),
        "note": words.content(card.note),
        "hours": card.hours,
        "rewards": list(card.rewards),
    }


def _itinerary(state: State, plan: int) -> Json | None:
    if plan == NO_PLAN:
        return None
    itinerary = state.tables.plans[plan]
    rows = [list(row) for row in itinerary.rows]
    return {"id": itinerary.id, "name": words.content(itinerary.id), "rows": rows}


def _offers(state: State) -> list[Json]:
    """Each source with its card, and what every legal way of taking it would do."""
    tables, rules, mover = state.tables, state.tables.rules, state.turn[0]
    cards, length = state.offer[:, 0], int(state.trek_length[mover, 0])
    sources = np.arange(len(cards))
    plain = prices.quote(
        state, sources * 0, prices.taking(state, sources * 0, sources, sources * 0)
    )
    unseen = int(tables.day_end[state.day[0]] - state.dealt[0])
    left = {"deck": unseen + int(cards[tables.from_deck] != GAP), ANCESTOR: int(state.ancestors[0])}
    labels = {
        "deck": say("Deck ({n})", n=left["deck"]),
        ANCESTOR: say("Ancestors ({n})", n=left[ANCESTOR]),
    }
    extras = (*rules.slot_rewards, rules.deck_reward, "")
    last = int(state.trek_year[mover, 0])
    offers: list[Json] = [
        {
            "source": name,
            "card": None if card == GAP else _card(tables.cards[card]),
            "extra": extra.split(),
            "left": left.get(name),
            "label": labels.get(name, say("Slot {slot}", slot=name)),
            "trek": {
                "breaks": not fits,
                "length": length + 1 if fits else length,
                "points": int(tables.trek_points[length + 1 if fits else length]),
                "after": "" if last == ANY_YEAR else words.year(last),
            },
            "takes": [],
        }
        for name, card, extra, fits in zip(
            notation.sources(tables), cards.tolist(), extras, plain.continues.tolist(), strict=True
        )
    ]
    if not state.over[0] and state.expected[0] == Verb.TAKE:
        games, source, spent = legal.takes(state, ONLY)
        told = prices.quote(state, games, prices.taking(state, games, source, spent))
        for i, number in enumerate(source.tolist()):
            take = {
                "hours": int(told.hours[i]),
                "hour": int(told.hour[i]),
                "crystals": int(spent[i]),
            }
            offers[number]["takes"].append({**take, "punctual": bool(told.punctual[i])})
    return offers
