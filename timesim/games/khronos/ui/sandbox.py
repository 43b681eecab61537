"""A Khronos position in the sandbox."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from timesim.engine.batch import ONLY
from timesim.engine.contract import Json
from timesim.engine.moment import Moment
from timesim.engine.parameters import whole_number
from timesim.engine.variant import Variant
from timesim.engine.workshop import Fault, no_edit, number_in, with_counts, with_entries
from timesim.errors import InputError, shown, suggest
from timesim.games.khronos.engine import Khronos
from timesim.games.khronos.grid.maps import MIN_SIDE, TERRAIN
from timesim.games.khronos.rules import actions, moves, ripple, rounds, settle
from timesim.games.khronos.rules.parameters import Rules
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.setup import Setup, lay_out, read_building
from timesim.games.khronos.terms import CIVIL, ERAS, KINDS, MAX_HAND, REASON, SPAN, Stage, Verb
from timesim.games.khronos.text import notation, position
from timesim.games.khronos.text.position import Building
from timesim.games.khronos.text.words import ERA
from timesim.games.khronos.ui import view
from timesim.language import say
from timesim.language.english import folded, player_name, player_names
from timesim.language.phrases import sentence

_SIGNS = {name.split()[-1]: sign for sign, name in TERRAIN.items()}
_FORMS = (
    *("put might keep C4 p1", "remove might C4", "cube reason C4 p1", "uncube reason C4 p1"),
    *("paint C4 forest", "resize 12 10", "clear", "hand p1 civil 2", "pawn p1 2 faith"),
)
_BY_PLAYER = ("coins", "hands", "pawns")


@dataclass(frozen=True)
class KhronosDraft:
    rules: Rules
    players: int
    setup: Setup

    @classmethod
    def of(cls, moment: Moment) -> "KhronosDraft":
        now, tables = moment.snapshot(), moment.state.tables
        kept = {key: now[key] for key in ("round", "coins", "hands", "pawns", "buildings")}
        if now.get("open_cards", list(KINDS)) != list(KINDS):
            kept["open_cards"] = now["open_cards"]
        if tables.house["first_player"]:
            kept["first"] = player_name(int(moment.state.first[0]))
        kept["counters"] = tables.house.counted(moment.state) or None
        setup = Setup.read({**kept, "turn": now["turn"] or "p1"})
        return cls(tables.rules, tables.players, setup)

    def resumed(self, variant: Variant) -> "KhronosDraft":
        rules, setup = Rules.read(variant.rules.written()), Setup.read(variant.setup.written())
        return KhronosDraft(rules, variant.players, setup)._seated(variant.players)

    def with_setup(self, changes: Mapping[str, Any]) -> "KhronosDraft":
        given = {folded(key): value for key, value in changes.items()}
        if "players" in given:
            allowed = Khronos.player_range
            players = whole_number("players", given.pop("players"), allowed[0], allowed[-1])
            return self._seated(players).with_setup(given)
        now, seats = self.setup.written(), player_names(self.players)
        for key in given.keys() & _BY_PLAYER:
            given[key] = with_entries(now[key], given[key], seats, key)
        if "counters" in given:
            given["counters"] = with_counts(now.get("counters", {}), given["counters"], seats)
        draft = replace(self, setup=Setup.read({**now, **given}, "setup"))
        draft._buildings()  # raises if one cannot be read
        return draft._seated(self.players) if None in given.values() else draft

    def _seated(self, players: int) -> "KhronosDraft":
        """Those who leave take their cubes and buildings along. Newcomers start as usual."""
        kept, buildings = self.setup.written(), []
        for building in self._buildings():
            cubes = tuple(player for player in building.cubes if player < players)
            if cubes or building.era == REASON or not building.cubes:
                buildings.append(replace(building, cubes=cubes))
        hands = kept.get("hands", [])[:players]
        held = {"hands": hands + [[]] * (players - len(hands))}
        held |= {key: kept.get(key) for key in ("draws", "open_cards")}
        usual = lay_out(self.rules, players, Setup.read(held))[0]
        for seat in range(len(hands), players):
            rounds.fill_hands(usual, ONLY, np.array([seat]), None)
        start = view.snapshot(usual)
        for key in _BY_PLAYER:
            own = kept.get(key, [])[:players]
            kept[key] = own + start[key][len(own) :]
        for name, counts in kept.get("counters", {}).items():
            kept["counters"][name] = (counts + [0] * players)[:players]
        for key in ("turn", "first"):
            if key in kept and kept[key] not in player_names(players):
                kept[key] = player_name(0)
        return KhronosDraft(self.rules, players, Setup.read(kept))._with(buildings)

    def inspect(self) -> tuple[Json, list[Fault]]:
        state, faults = lay_out(self.rules, self.players, self.setup)
        drawn = {**view.view(state), "sites": [], "setup": self.setup.written()}
        return drawn, [
            Fault(
                fault.text, _mark(state, fault.building, fault.stands) if fault.building else None
            )
            for fault in faults
        ]

    def edited(self, words: list[str], ripple: bool) -> "KhronosDraft":
        match words:
            case ["put", *text]:
                return self._put(read_building(self.rules, self.players, " ".join(text)), ripple)
            case ["remove", era, cell]:
                return self._remove(self._find(era, cell), ripple)
            case ["cube", era, cell, player]:
                old, new = self._find(era, cell), (notation.read_player(player),)
                cubes = tuple(sorted(old.cubes + new)) if old.era == REASON else new
                return self._swap(old, replace(old, cubes=cubes))
            case ["uncube", era, cell, *player] if len(player) < 2:
                return self._uncube(self._find(era, cell), *map(notation.read_player, player))
            case ["hand", player, kind, number] if kind in KINDS:
                others = [card for card in self._of(player, "hands") if card != kind]
                hand = others + [kind] * number_in(kind, number, 0, MAX_HAND)
                return self.with_setup({"hands": {player: hand}})
            case ["pawn", player, ("1" | "2") as pawn, era]:
                pawns = self._of(player, "pawns")
                pawns[int(pawn) - 1] = era
                return self.with_setup({"pawns": {player: pawns}})
            case ["paint", cell, terrain]:
                return self._paint(self._cell(cell), terrain)
            case ["resize", width, height]:
                rows = self.rules.map.split()
                sides = (("width", width, len(rows[0])), ("height", height, len(rows)))
                return self._resize(
                    *(
                        now if word == "-" else number_in(name, word, MIN_SIDE, SPAN)
                        for name, word, now in sides
                    )
                )
            case ["clear"]:
                return self._with([])
        raise no_edit(words, _FORMS)

    def _of(self, player: str, key: str) -> list[str]:
        if not 0 <= (seat := notation.read_player(player)) < self.players:
            raise InputError(say("The players are p1 to p{players}.", players=self.players))
        return list(getattr(self.setup, key)[seat])

    def _uncube(self, building: Building, player: int | None = None) -> "KhronosDraft":
        """That player's cube, or else the last one."""
        cubes = list(building.cubes)
        if player is not None and player not in cubes:
            about = {"who": player_name(player), "building": building.phrase}
            raise InputError(sentence(say("{building} carries no cube of {who}.", **about)))
        if cubes:
            cubes.remove(cubes[-1] if player is None else player)
        return self._swap(building, replace(building, cubes=tuple(cubes)))

    def _buildings(self) -> list[Building]:
        return [read_building(self.rules, self.players, b) for b in self.setup.buildings or ()]

    def _with(self, buildings: list[Building]) -> "KhronosDraft":
        return self.with_setup(
            {"buildings": [str(b) for b in buildings if b.cubes or not b.printed]}
        )

    def _cell(self, word: str) -> int:
        cell, rows = notation.read_cell(word), self.rules.map.split()
        if not cell.within(len(rows), len(rows[0])):
            raise InputError(say("It does not lie on the map."))
        return cell.index

    def _find(self, era: str, word: str) -> Building:
        """The building that was put on the cell last, or else its printed hamlet."""
        number, (y, x) = notation.read_era(era), divmod(self._cell(word), SPAN)
        for building in reversed(self._buildings()):
            top, left = divmod(building.anchor, SPAN)
            if building.era == number and {y - top, x - left} <= set(range(building.size + 1)):
                return building
        if self.rules.map.split()[y][x] == "h":
            return read_building(self.rules, self.players, f"{era} hamlet {word}")
        about = {"cell": word.upper(), "era": ERA[number]}
        raise InputError(say("Nothing stands on {cell} {era:in}.", **about))

    def _swap(self, old: Building, new: Building) -> "KhronosDraft":
        buildings = self._buildings()
        if old in buildings:
            buildings[buildings.index(old)] = new
            return self._with(buildings)
        return self._with([*buildings, new])

    def _sound_state(self) -> State:
        state, faults = lay_out(self.rules, self.players, self.setup)
        if any(fault.building for fault in faults):
            raise InputError(say("The ripple needs a board that follows the rules. Mend it first."))
        return state

    def _put(self, building: Building, with_ripple: bool) -> "KhronosDraft":
        plain = self._with([*self._buildings(), building])
        if not with_ripple or building.era == REASON or building.printed:
            return plain
        state = self._sound_state()
        # A tie that a civil building makes is for the ripple to settle. Other faults stop it.
        faults = lay_out(plain.rules, plain.players, plain.setup)[1]
        broken = any(f.building and not (f.stands and building.kind == CIVIL) for f in faults)
        if broken or (building.kind != CIVIL and not state.supply[building.cubes[0], 0] > 0):
            return plain
        state.turn[0] = building.cubes[0] if building.cubes else state.turn[0]
        move = moves.encode(Verb.BUILD, building.era, building.kind, building.size, building.anchor)
        ripple.begin(state, ONLY, np.array([move]))
        state.stage[0] = Stage.PAYING
        ripple.carry_on(state, ONLY, None)
        while asked := position.question(state):
            actions.step(state, ONLY, np.array(asked.options[:1]), None)
        return self.with_setup({"buildings": view.snapshot(state)["buildings"]})

    def _remove(self, building: Building, with_ripple: bool) -> "KhronosDraft":
        if building.printed and not building.cubes:
            raise InputError(say("A printed hamlet is part of the map. Paint over it."))
        buildings, eras = self._buildings(), []
        buildings.remove(building)
        state, faults = lay_out(self.rules, self.players, self.setup)
        stray = any(fault.building == building and not fault.stands for fault in faults)
        if with_ripple and building.era != REASON and not stray:
            twins = settle.twins(state, building.era, ONLY, np.array([building.anchor]))
            eras = [era for era, stands in twins.items() if stands[0]]
        return self._with(
            [b for b in buildings if b.era not in eras or b.anchor != building.anchor]
        )

    def _paint(self, cell: int, terrain: str) -> "KhronosDraft":
        if terrain not in _SIGNS:
            unknown = say("{word} is no terrain.", word=shown(terrain))
            raise InputError(f"{unknown} {suggest(terrain, _SIGNS)}")
        rows = [list(row) for row in self.rules.map.split()]
        rows[cell // SPAN][cell % SPAN] = _SIGNS[terrain]
        return self._on_map(["".join(row) for row in rows])

    def _resize(self, width: int, height: int) -> "KhronosDraft":
        """Buildings that no longer fit are taken off."""
        rows = [*self.rules.map.split(), *[""] * height][:height]
        fitting = self._with(
            [
                building
                for building in self._buildings()
                if building.anchor // SPAN + building.size < height
                and building.anchor % SPAN + building.size < width
            ]
        )
        return fitting._on_map([row.ljust(width, ".")[:width] for row in rows])

    def _on_map(self, rows: list[str]) -> "KhronosDraft":
        return replace(self, rules=Rules.read({**self.rules.written(), "map": "\n".join(rows)}))


def _mark(state: State, building: Building, stands: bool) -> Json:
    return {"era": ERAS[building.era], "stray": not stands, **view.drawn(state, building)}
