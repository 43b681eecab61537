"""One position as plain data: the public snapshot, and the view that boards and figures draw."""

from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import chain, compress
from operator import and_

import numpy as np

from timesim.engine.batch import ONLY, Array
from timesim.engine.contract import Json
from timesim.games.khronos.grid import planes
from timesim.games.khronos.rules import board, domains, legal, moves, scoring
from timesim.games.khronos.rules.choices import ACTIONS
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.rules.tables import Tables
from timesim.games.khronos.terms import (
    CIVIL,
    ERAS,
    KINDS,
    REASON,
    SPAN,
    TILE_BY_NAME,
    TILES,
    Verb,
    column_name,
)
from timesim.games.khronos.text import notation, position, words
from timesim.games.khronos.text.position import Building, Question
from timesim.games.khronos.ui import price_tags
from timesim.language import say, spoken
from timesim.language.english import player_name
from timesim.language.phrases import sentence


def snapshot(state: State) -> Json:
    listed = [b for era in range(len(ERAS)) for b in position.buildings(state, era)]
    return {
        **_standing(state),
        "buildings": [str(b) for b in listed if b.cubes or not b.printed],
    }


def _standing(state: State) -> Json:
    """The snapshot but for its buildings."""
    over, asked = bool(state.over[0]), position.question(state)
    players = np.arange(state.tables.players)
    winners = np.flatnonzero(over and scoring.winners(state, ONLY))
    pending = {}
    if asked:
        pending = {"player": player_name(asked.player), "options": position.option_texts(asked)}
    open_cards = {"open_cards": notation.card_names(state.open_cards[:, 0].tolist())}
    return {
        "game": "khronos",
        "over": over,
        "winners": [player_name(player) for player in winners.tolist()],
        "turn": "" if over else player_name(int(state.turn[0])),
        "pending": pending,
        "round": int(state.round[0]),
        "coins": state.coins[:, 0].tolist(),
        "hands": [notation.card_names(hand) for hand in state.hands[..., 0].T.tolist()],
        "pawns": [[ERAS[era] for era in eras] for eras in state.pawns[..., 0].T.tolist()],
        "income": scoring.income(state, players * 0, players).sum(axis=0).tolist(),
        **(open_cards if state.tables.rules.holdem else {}),
    }


def view(state: State) -> Json:
    tables, rules, asked = state.tables, state.tables.rules, position.question(state)
    mover = Mover.of(state, ONLY)
    free = not asked and not state.over[0]
    return {
        **_standing(state),
        "map": rules.map.split(),
        "columns": [column_name(column) for column in range(tables.width)],
        "rounds": rules.rounds,
        "incomeRounds": [r for r in sorted(set(rules.income_rounds)) if r <= rules.rounds],
        "supply": state.supply[:, 0].tolist(),
        "surcharges": {
            "forest": rules.surcharges(tables.players)["f"],
            "mountain": rules.surcharges(tables.players)["m"],
        },
        "exchange": price_tags.exchange(mover),
        "actions": _actions(mover),
        "extraActions": tables.house.actions.offers(mover.names, free),
        "journeys": price_tags.journeys(mover, free),
        "keepCards": rules.keep_cards,
        "mayExchange": free and bool(legal.met(legal.exchange_needs(mover))[0]),
        "maySwap": free and bool(legal.may_swap(mover)[0]),
        "eras": [_era(mover, era) for era in range(len(ERAS))],
        "tiles": [
            {
                "name": name,
                "label": sentence(str(words.TILE[kind][size])),
                "price": price_tags.tile(mover, kind, size),
                "kind": KINDS[kind],
                "side": size + 1,
                "value": int(tables.values[kind, size]),
                "stock": int(state.stock[kind, size, 0]),
            }
            for name, (kind, size) in TILE_BY_NAME.items()
        ],
        "cardNames": {name: f"{kind:card}" for name, kind in zip(KINDS, words.KIND, strict=True)},
        "kinds": list(KINDS),
        "sites": _sites(mover) if free else [],
        "question": _question(asked) if asked else None,
    }


def _actions(mover: Mover) -> list[Json]:
    """The tray's tools besides the tiles. Each is used on a building, and takes a card.

    `era` is the only one where it can be used, if so, and `picture` a tile, if it has one.
    """
    demolish = say("Demolish"), say("Remove a 1×1 building in Might or Faith")
    populate = say("Populate"), say("Put a cube on a civil building in Reason")
    restore = say("Restore"), say("Put a cube on a ruin in Reason")
    return [
        {"verb": verb, "label": label, "help": text, "era": era, "picture": tile, "fee": fee}
        for verb, (label, text), era, tile, fee in (
            ("demolish", demolish, None, None, price_tags.demolition(mover)),
            ("populate", populate, "reason", ["town", "civil", False], None),
            ("restore", restore, "reason", ["keep", "military", True], None),
        )
    ]


def _era(mover: Mover, era: int) -> Json:
    state = mover.state
    return {
        "name": ERAS[era],
        "label": str(words.ERA[era]),
        "towards": f"{words.ERA[era]:to}",
        "cardsLeft": 0 if state.over[0] else int(min(mover.allowance[era, 0], mover.held[0])),
        **_built(_Board.of(state, era), spoken()),
    }


@dataclass(frozen=True)
class _Board:
    """One era of a position. Two are equal if the same stands on them."""

    tables: Tables
    era: int
    pieces: bytes
    state: State = field(compare=False)

    @classmethod
    def of(cls, state: State, era: int) -> "_Board":
        arrays: list[Array] = [state.tiles[era], state.marked[era]]
        arrays += [state.ruins, state.cubes] if era == REASON else []
        return cls(state.tables, era, b"".join(each.tobytes() for each in arrays), state)


@lru_cache(maxsize=300)  # three for each of a class's tables
def _built(shown: _Board, _language: str) -> Json:
    """Most moves leave some eras as they were. Views share the result, so never change it."""
    state, era = shown.state, shown.era
    occupied = board.occupied(state, era, ONLY)
    games, domain = domains.reaching(state, occupied, occupied)
    controls = scoring.controllers(state, era, games, domain).T.tolist()
    worth = scoring.worth(state, era, games, domain).tolist()
    index, cell = planes.members(domain)
    cells: list[list[list[int]]] = [[] for _ in worth]
    for number, found in zip(index.tolist(), cell.tolist(), strict=True):
        cells[number].append(xy(found))
    return {
        "buildings": [drawn(state, b) for b in position.buildings(state, era)],
        "domains": [
            {"cells": area, "controllers": [p for p, yes in enumerate(who) if yes], "worth": pays}
            for area, who, pays in zip(cells, controls, worth, strict=True)
        ],
    }


def xy(cell: int) -> list[int]:
    return [cell % SPAN, cell // SPAN]


def _tile(kind: int, size: int, anchor: int) -> Json:
    x, y = xy(anchor)
    return {"tile": TILES[kind][size], "kind": KINDS[kind], "side": size + 1, "x": x, "y": y}


def drawn(state: State, building: Building) -> Json:
    room = 0
    if building.ruin:
        room = state.tables.restore_cubes[building.size]
    elif building.era == REASON and building.kind == CIVIL:
        room = state.tables.values[CIVIL, building.size]
    return {
        **_tile(building.kind, building.size, building.anchor),
        "label": _label(building, spoken()),
        "ruin": building.ruin,
        "printed": building.printed,
        "cubes": list(building.cubes),
        "room": int(room),
    }


@lru_cache(maxsize=4096)
def _label(building: Building, _language: str) -> str:
    """Most buildings of an era that has changed are still the same."""
    return sentence(str(building.phrase))


def _sites(mover: Mover) -> list[Json]:
    """Where each verb and tile may go: one number per row, with a bit per column."""
    found = []
    for action in chain.from_iterable(compress(ACTIONS, mover.present[:, 0])):
        if not all(met[0] for met in legal.needs(mover, action).values()):
            continue
        allowed = reduce(and_, legal.sites(mover, ONLY, action).values())
        if allowed.any():
            named = action.verb in (Verb.BUILD, Verb.UPGRADE)
            found.append(
                {
                    "verb": action.verb.name.lower(),
                    "era": ERAS[action.era],
                    "tile": TILES[action.kind][action.size] if named else "",
                    "rows": allowed[:, 0].tolist(),
                }
            )
    return found


def _question(asked: Question) -> Json:
    on_board = asked.verb in (Verb.SHRINK, Verb.PLACE)
    return {
        "verb": asked.verb.name.lower(),
        "era": ERAS[asked.era],
        "text": asked.text,
        "tile": _tile(*asked.tile) if asked.tile else None,
        "cells": [xy(moves.cell_of(move)) for move in asked.options] if on_board else [],
    }
