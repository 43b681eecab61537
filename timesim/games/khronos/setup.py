"""The start position: the usual one, or one that a user describes."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from timesim.engine.batch import ONLY
from timesim.engine.chance import Keys
from timesim.engine.formulas.settings import MAX_COUNT, Counts
from timesim.engine.parameters import Model, between
from timesim.errors import IllegalMove, InputError, abridged, shown
from timesim.games.khronos.grid import planes
from timesim.games.khronos.rules import board, domains, rounds
from timesim.games.khronos.rules.parameters import Round, Rules
from timesim.games.khronos.rules.state import State, empty
from timesim.games.khronos.rules.tables import Tables
from timesim.games.khronos.terms import (
    BUILDING_ERAS,
    CIVIL,
    ERAS,
    KINDS,
    MAX_HAND,
    NOBODY,
    OPEN_CARDS,
    REASON,
    SMALL,
    SPAN,
    cell_name,
)
from timesim.games.khronos.text import notation, position, words
from timesim.games.khronos.text.position import Building
from timesim.language import say
from timesim.language.english import player_name, player_names
from timesim.language.phrases import Listing, cards, sentence


def _lower(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


Kind = Annotated[Literal["military", "religious", "civil"], BeforeValidator(_lower)]
Era = Annotated[Literal["might", "faith", "reason"], BeforeValidator(_lower)]
Hand = Annotated[tuple[Kind, ...], Field(max_length=MAX_HAND)]


class Setup(Model):
    """What differs from the usual start. Lists by player run from p1."""

    round: Round | None = None
    turn: Annotated[str, BeforeValidator(_lower)] | None = None
    #: Who began the round.
    first: Annotated[str, BeforeValidator(_lower)] | None = None
    coins: tuple[Annotated[int, between(0, MAX_COUNT)], ...] | None = None
    hands: tuple[Hand, ...] | None = None
    pawns: tuple[tuple[Era, Era], ...] | None = None
    buildings: Annotated[tuple[str, ...], Field(max_length=len(ERAS) * SPAN**2)] | None = None
    draws: tuple[Kind, ...] | None = None
    open_cards: Annotated[tuple[Kind, ...], Field(max_length=MAX_HAND)] | None = None
    counters: Counts | None = None


@dataclass(frozen=True)
class Breach:
    """A way in which a setup breaks the rules. A building that `stands` is on the board anyway."""

    place: str
    text: str
    building: Building | None = None
    stands: bool = False


def arrange(rules: Rules, players: int, setup: Setup) -> State:
    """The start position as a batch of one, before any random card is dealt."""
    state, breaches = lay_out(rules, players, setup)
    if breaches:
        problems = dict.fromkeys(f"{each.place}: {each.text}" for each in breaches)
        raise InputError(*abridged(list(problems)))
    return state


def lay_out(rules: Rules, players: int, setup: Setup) -> tuple[State, list[Breach]]:
    """As much of the position as can stand, and what breaks the rules."""
    _check_players(rules, players, setup)
    tables = Tables(rules, players, [KINDS.index(kind) for kind in setup.draws or ()])
    state = empty(tables, np.zeros(1, np.uint64))
    state.round[0] = setup.round or 1
    state.counters[..., 0] = tables.house.start_counters(setup.counters)
    if setup.coins is not None:
        state.coins[:, 0] = setup.coins
    for player, eras in enumerate(setup.pawns or ()):
        state.pawns[:, player, 0] = sorted(map(ERAS.index, eras))
    built = _put_buildings(state, setup.buildings or ())
    breaches = _set_cards_aside(state, setup) + built
    _begin_round(state, setup)
    return state, breaches


def _begin_round(state: State, setup: Setup) -> None:
    seats = player_names(state.tables.players)
    state.first[:] = (
        seats.index(setup.first)
        if setup.first
        else rounds.first_player(state, np.arange(len(state)))
    )
    state.turn[:] = seats.index(setup.turn) if setup.turn else state.first


def deal(start: State, setup: Setup, keys: Keys) -> State:
    """One copy of the start position per key, with its own cards."""
    state = start.select(np.zeros(len(keys), np.intp))
    state.key = keys
    if setup.hands is None:
        for player in range(state.tables.players):
            rounds.fill_hands(state, np.arange(len(keys)), np.full(len(keys), player), None)
        _begin_round(state, setup)  # a formula may count the cards
    state.stacked[:] = len(state.tables.draws)
    return state


def _check_players(rules: Rules, players: int, setup: Setup) -> None:
    problems = setup.by_player(players, "coins", "hands", "pawns")
    for key, seat in (("turn", setup.turn), ("first", setup.first)):
        if seat is not None and seat not in player_names(players):
            cause = say("must be p1 to p{players}, not {it}.", players=players, it=shown(seat))
            problems.append(f"setup.{key}: {cause}")
    if setup.round is not None and setup.round > rules.rounds:
        cause = say("is {n}, but the last round is {last}.", n=setup.round, last=rules.rounds)
        problems.append(f"setup.round: {cause}")
    if setup.open_cards is not None and not rules.holdem:
        problems.append("setup.open_cards: " + say("cards lie open only with holdem = true."))
    elif setup.open_cards is not None and len(setup.open_cards) != OPEN_CARDS:
        cause = say("must be three cards, not {n}.", n=len(setup.open_cards))
        problems.append(f"setup.open_cards: {cause}")
    if problems:
        raise InputError(*problems)


def _set_cards_aside(state: State, setup: Setup) -> list[Breach]:
    tables = state.tables
    for player, hand in enumerate(setup.hands or ()):
        state.hands[:, player, 0] = [hand.count(kind) for kind in KINDS]
    taken = state.hands[..., 0].sum(axis=1) + np.bincount(tables.draws, minlength=len(KINDS))
    if tables.rules.holdem:
        state.open_cards[:, 0] = [(setup.open_cards or KINDS).count(kind) for kind in KINDS]
    taken += state.open_cards[:, 0]
    state.pile[:, 0] -= taken
    breaches = []
    for kind, (wanted, has) in enumerate(zip(taken.tolist(), tables.deck.tolist(), strict=True)):
        if wanted > has:
            about = {"cards": words.cards_of(kind, wanted), "has": has}
            text = say("Hands and draws take {cards}, but the deck has {has}.", **about)
            if state.open_cards[kind, 0]:
                text = say(
                    "With those that lie open, {cards} are needed, but the deck has {has}.", **about
                )
            breaches.append(Breach("setup" if setup.written() else "rules.deck", text))
    # Hands of a house rule's size are dealt as far as the cards go.
    rule = tables.house["hand_size"]
    dealt = 0 if rule else tables.players * (rule.number or 0)
    if not breaches and setup.hands is None and state.pile.sum() < dealt:
        text = say(
            "has {cards} to deal, but {players} hands of {size} take {n}.",
            cards=cards(int(state.pile.sum())),
            players=tables.players,
            size=rule.number,
            n=dealt,
        )
        breaches.append(Breach("rules.deck", text))
    return breaches


def _put_buildings(state: State, entries: tuple[str, ...]) -> list[Breach]:
    tables, breaches = state.tables, []
    # Printed hamlets come last, so that a tile on top of one is noticed in any order.
    listed = sorted(enumerate(entries), key=lambda entry: "hamlet" in entry[1].lower())
    for number, text in listed:
        building = None
        try:
            _put(state, building := read_building(tables.rules, tables.players, text))
        except (IllegalMove, InputError) as error:
            place = f"setup.buildings, {say('entry {n}', n=number + 1)} ({shown(text)})"
            breaches.append(Breach(place, sentence(str(error)), building))
    for player in np.flatnonzero(state.supply[:, 0] < 0).tolist():
        text = say(
            "{who} has {cubes}, but the buildings carry {n}.",
            who=player_name(player),
            cubes=words.cubes(tables.rules.cubes),
            n=tables.rules.cubes - state.supply[player, 0],
        )
        breaches.append(Breach("setup.buildings", text))
    for era in BUILDING_ERAS:
        domains.survey(state, era, ONLY, board.occupied(state, era, ONLY))
        if tied := position.buildings(state, era, state.tied[era]):
            text = say(
                "The hierarchy is broken {era:in}, where {buildings} "
                "tie for the top of their domain.",
                era=words.ERA[era],
                buildings=Listing(building.phrase for building in tied),
            )
            breaches += [Breach("setup.buildings", text, each, stands=True) for each in tied]
    return breaches


def read_building(rules: Rules, players: int, text: str) -> Building:
    parts, rows = text.lower().split(), rules.map.split()
    if len(parts) < 3:
        raise InputError(say("A building is written like {example}.", example="'might keep C4 p1'"))
    era, (kind, size) = notation.read_era(parts[0]), notation.read_tile(parts[1])
    cell, ruin = notation.read_cell(parts[2]), "ruin" in parts[3:]
    cubes = tuple(notation.read_player(word) for word in parts[3:] if word != "ruin")
    if not cell.within(len(rows) - size, len(rows[0]) - size):
        raise InputError(say("It does not lie on the map."))
    if not all(0 <= player < players for player in cubes):
        raise InputError(say("The players are p1 to p{players}.", players=players))
    printed = (kind, size) == (CIVIL, SMALL) and rows[cell.row][cell.column] == "h"
    return Building(era, kind, size, cell.index, ruin, cubes, printed)


def _check_cubes(state: State, building: Building) -> None:
    kind, size, cubes = building.kind, building.size, len(building.cubes)
    if building.ruin and (building.era != REASON or kind == CIVIL or size == SMALL):
        raise InputError(say("Only a military or religious 2×2 or 3×3 in Reason can be a ruin."))
    if building.era != REASON:
        if kind != CIVIL and cubes != 1:
            raise InputError(say("{building} needs exactly one owner.", building=building.phrase))
        room = int(kind != CIVIL)
    elif kind == CIVIL:
        room = state.tables.values[CIVIL, size]
    else:
        room = state.tables.restore_cubes[size] - 1 if building.ruin else 0
    if cubes > room:
        about = {"building": building.phrase, "cubes": words.cubes(cubes), "room": room}
        raise InputError(say("{building} carries {cubes}, but its capacity is {room}.", **about))


def _put(state: State, building: Building) -> None:
    era, kind, size = building.era, building.kind, building.size
    anchor = np.array([building.anchor])
    footprint = board.square(state, anchor, size)
    _check_cubes(state, building)
    taken = state.covered[era] | planes.union(state.marked[era], 1)
    if (footprint & taken).any():
        other = position.buildings(state, era, footprint & taken)[0].phrase
        about = {"building": building.phrase, "other": other}
        raise InputError(say("{building} would overlap {other}.", **about))
    wet = [c for c in position.cells(footprint) if state.tables.grid[divmod(c, SPAN)] == "~"]
    if wet and (kind != CIVIL or size == SMALL):
        cell = cell_name(wet[0])
        raise InputError(say("Only towns and cities may cover the river at {cell}.", cell=cell))

    if not building.printed:
        if not state.stock[kind, size, 0]:
            raise InputError(say("no {tile} is left in stock", tile=words.TILE[kind][size]) + ".")
        owner = building.cubes[0] if building.cubes else NOBODY
        board.put(state, era, ONLY, np.array([kind]), np.array([size]), anchor, np.array([owner]))
    if era == REASON:
        if not building.ruin:
            state.ruins &= ~footprint
        cubes = np.bincount(np.array(building.cubes, int), minlength=state.tables.players)
        board.add_cubes(state, ONLY, anchor, cubes[:, None])
