"""Khronos as numbers for a learning agent. Agents are trained on this order, so it stays."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, groupby, permutations, product
from math import prod

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, at, of_player, where
from timesim.engine.layout import Layout, blank, fill_house_rules, of_house_rules, round_the_table
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board, legal, moves, scoring
from timesim.games.khronos.rules.choices import ACTIONS, optional_legal, optional_moves, stem
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.rules.tables import Tables
from timesim.games.khronos.terms import (
    ANSWERS,
    BUILDING_ERAS,
    CIVIL,
    ERAS,
    KINDS,
    MAX_HAND,
    NO_QUESTION,
    REASON,
    SIZES,
    SMALL,
    SPAN,
    TILE_BY_NAME,
    Verb,
)

_TERRAIN = "fm~h"
_RUIN, _CUBES = len(TILE_BY_NAME), len(TILE_BY_NAME) + 1  # layers after those of the tiles
_ORIGIN, _DESTINATION = np.array(list(permutations(range(len(ERAS)), 2))).T
_TILES = TILE_BY_NAME.values()
#: The moves that name a cell, without it. Each has an action for every cell of the map.
_STEMS = [
    *(moves.encode(Verb.BUILD, era, *tile) for era, tile in product(BUILDING_ERAS, _TILES)),
    *(
        moves.encode(Verb.UPGRADE, e, k, size)
        for e, (k, size) in product(BUILDING_ERAS, _TILES)
        if size
    ),
    *(moves.encode(Verb.DEMOLISH, era) for era in BUILDING_ERAS),
    *(moves.encode(verb, REASON) for verb in (Verb.POPULATE, Verb.RESTORE)),
    *(moves.encode(verb) for verb in (Verb.SHRINK, Verb.PLACE)),
]


class Actions:
    """Every move that could ever be listed, and which of them are legal."""

    def __init__(self, tables: Tables, dealt: int) -> None:
        """`dealt`: the largest hand of the start position."""
        rule, kinds = tables.house["hand_size"], range(len(KINDS))
        most = max(MAX_HAND if rule else rule.number or 0, dealt)
        handfuls = [
            [cards.count(kind) for kind in kinds]
            for number in range(max(most, tables.most_cards * tables.hands_grow) + 1)
            for cards in combinations_with_replacement(kinds, number)
        ]
        handfuls = [each for each in handfuls if sum(each) <= most or (each <= tables.deck).all()]
        self._handfuls = np.array(handfuls).T  # [kind, handful], beginning with no cards
        cells = np.arange(tables.height)[:, None] * SPAN + np.arange(tables.width)
        groups = [
            moves.handing_in(Verb.END, self._handfuls),
            moves.handing_in(Verb.EXCHANGE, self._handfuls[:, 1:]),
            moves.journey(_ORIGIN, _DESTINATION),
            moves.encode(Verb.PAY) | np.arange(len(KINDS)),
            moves.encode(Verb.EVICT) | np.arange(tables.players),
            np.add.outer(_STEMS, cells).ravel(),
            optional_moves(tables),
        ]
        self.moves: Ints = np.concatenate(groups)
        self._ends = np.cumsum([len(group) for group in groups[:-1]])

    def mask(self, state: State, games: Ints) -> Mask:
        """[row, action]"""
        tables, mover, question = state.tables, Mover.of(state, games), state.question[games]
        mask = np.zeros((len(games), len(self.moves)), bool)
        groups = np.split(mask, self._ends, axis=1)
        ends, exchanges, journeys, payments, evictions, sited, optional = groups
        free = (question == NO_QUESTION) & ~state.over[games]

        ends.T[...] = free & self._spare(mover, Verb.END)
        may_exchange = free & legal.met(legal.exchange_needs(mover))
        exchanges.T[...] = may_exchange & self._spare(mover, Verb.EXCHANGE)[1:]
        travel = legal.travel_needs(mover, _ORIGIN[:, None], _DESTINATION[:, None])
        journeys.T[...] = free & legal.met(travel)
        for verb, answers in ((Verb.PAY, payments), (Verb.EVICT, evictions)):
            offered = state.options[0, games] * (question == verb)
            answers[...] = offered[:, None] >> np.arange(answers.shape[1]) & 1

        if optional.size:
            optional.T[...] = free & optional_legal(mover)

        by_stem = sited.reshape(len(games), len(_STEMS), tables.height, tables.width)
        for each, rows, sites in _sites(mover, free):
            by_stem[rows, _STEMS.index(each)] = _cells(sites.T, tables.width)
        return mask

    def _spare(self, mover: Mover, verb: Verb) -> Mask:
        """[handful, row]"""
        spare = legal.spare_cards(mover, verb)
        return np.asarray((self._handfuls[..., None] <= spare[:, None]).all(axis=0))


def _sites(mover: Mover, free: Mask) -> Iterator[tuple[int, Ints, Plane]]:
    """Each stem that is legal somewhere, with those rows and their cells."""
    state, games = mover.state, mover.games
    for verb in (Verb.SHRINK, Verb.PLACE):
        if (rows := where(state.question[games] == verb)).size:
            yield moves.encode(verb), rows, at(state.options, games[rows])
    for era, actions in enumerate(ACTIONS):
        if not (rows := where(free & (mover.allowance[era] > 0))).size:
            continue
        here = mover.only(rows)
        for each, alike in groupby(sorted(actions, key=stem), stem):
            sites = np.zeros((state.tables.height, len(rows)), np.uint32)
            for action in alike:
                if (able := where(legal.met(legal.needs(here, action)))).size:
                    able, allowed = legal.allowed(here, able, action)
                    sites[:, able] |= allowed
            if (found := where(planes.nonempty(sites))).size:
                yield each, rows[found], at(sites, found)


def _cells(words: Plane, width: int) -> Mask:
    """[..., column] the bits of rows of the map."""
    whole = np.ascontiguousarray(words, "<u4").reshape(-1).view(np.uint8)
    return (
        np.unpackbits(whole, bitorder="little").view(bool).reshape(*words.shape, SPAN)[..., :width]
    )


def _unpack(bits: Plane, cells: Array) -> None:
    """Write [..., row, game] planes into [game, ..., row, column] zeros. Most rows are empty."""
    lines, width = prod(bits.shape[:-1]), cells.shape[-1]
    found = where(bits.ravel() != 0)
    line, game = np.divmod(found, len(cells))
    row, column = np.divmod(where(_cells(bits.ravel()[found], SPAN).ravel()), SPAN)
    cells.reshape(len(cells), lines * width)[game[row], line[row] * width + column] = 1


def layout(tables: Tables) -> Layout:
    return {
        "boards": (len(ERAS), _CUBES + tables.players, tables.height, tables.width),
        "terrain": (len(_TERRAIN), tables.height, tables.width),
        "players": (tables.players, 5 + len(ERAS)),
        "hand": (len(KINDS),),
        "discards": (len(KINDS),),
        "counts": (2,),
        "question": (len(ANSWERS),),
        **({"open_cards": (len(KINDS),)} if tables.rules.holdem else {}),
        **of_house_rules(tables.house),
    }


def observe(state: State, games: Ints, seats: Ints, spare: Array | None) -> Array:
    """The boards, the terrain, then the counts. Players run from each seat round the table."""
    tables = state.tables
    observations, part = blank(layout(tables), len(games), spare)
    order = round_the_table(tables.players, seats)
    _unpack(_layers(state, games, order), part["boards"])
    _count_cubes(state, games, order, part["boards"][:, REASON, _CUBES:])
    part["terrain"][...] = np.array([tables.grid == sign for sign in _TERRAIN], np.float32)

    income = scoring.income(state, np.tile(games, tables.players), order.ravel())
    pawns = of_player(state.pawns, order, games)
    part["players"].T[...] = [
        (order == state.turn[games]) & ~state.over[games],
        order,
        of_player(state.coins, order, games),
        income.sum(axis=0).reshape(order.shape),
        of_player(state.hands, order, games).sum(axis=0),
        *((pawns == era).sum(axis=0) for era in range(len(ERAS))),
    ]
    part["hand"].T[...] = of_player(state.hands, seats, games)
    part["discards"].T[...] = at(state.discards, games)
    part["counts"].T[...] = state.round[games], state.played[games]
    part["question"][...] = state.question[games][:, None] == np.array(ANSWERS)
    if tables.rules.holdem:
        part["open_cards"].T[...] = at(state.open_cards, games)
    fill_house_rules(part, state, order, games)
    return observations


def _layers(state: State, games: Ints, order: Ints) -> Plane:
    """[era, layer, row, game] the cells under each tile, ruins, and owned buildings by player."""
    tables, tiles = state.tables, at(state.tiles, games)
    layers = np.zeros((len(ERAS), _CUBES + tables.players, tables.height, len(games)), np.uint32)
    # A printed hamlet is terrain, until it holds a cube.
    inhabited = planes.union(at(state.marked[REASON], games), 1)
    tiles[REASON, CIVIL, SMALL] |= board.printed_hamlets(state, REASON, games) & inhabited
    for size in SIZES:
        layers[:, size : _RUIN : len(SIZES)] = planes.footprints(tiles[:, :, size], size + 1)
    layers[REASON, _RUIN] = board.cells_of(tiles[REASON, :CIVIL] & at(state.ruins, games))
    for era, (place, player) in product(BUILDING_ERAS, enumerate(order)):
        owned = tiles[era, :CIVIL] & of_player(state.marked[era], player, games)
        layers[era, _CUBES + place] = board.cells_of(owned)
    return layers


def _count_cubes(state: State, games: Ints, order: Ints, cubes: Array) -> None:
    """Fill [game, place, row, column] with the cubes on the building over each cell of Reason."""
    index, anchor = planes.members(planes.union(at(state.marked[REASON], games), 1))
    size = board.tile_at(state, REASON, games[index], anchor)[1]
    held = of_player(
        board.cubes_at(state, games[index], anchor), order[:, index], np.arange(len(index))
    )
    for down, right in product(SIZES, repeat=2):
        i = where(size >= max(down, right))
        row, column = planes.row_of(anchor[i]) + down, planes.column_of(anchor[i]) + right
        cubes[index[i], :, row, column] = held[:, i].T
