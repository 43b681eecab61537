"""A Trekking position in the sandbox."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from timesim.engine.chance import Keys, Stream
from timesim.engine.contract import Json
from timesim.engine.moment import Moment
from timesim.engine.parameters import Model, plain, whole_number
from timesim.engine.variant import Variant, shared_engine
from timesim.engine.workshop import Fault, no_edit, number_in, with_counts, with_entries
from timesim.errors import InputError, located, shown
from timesim.games.trekking.dealing import shuffled
from timesim.games.trekking.decks import content
from timesim.games.trekking.decks.content import MAX_ITINERARY_ROWS, Card, Itinerary
from timesim.games.trekking.engine import Trekking
from timesim.games.trekking.rules.parameters import Rules
from timesim.games.trekking.rules.tables import Tables
from timesim.games.trekking.setup import BY_PLAYER, Setup
from timesim.games.trekking.terms import ANCESTOR, COLUMNS
from timesim.games.trekking.text import words
from timesim.games.trekking.ui import sandbox_repairs, view
from timesim.games.trekking.ui.card_finder import CardFinder
from timesim.games.trekking.ui.sandbox_repairs import ANY
from timesim.language import say
from timesim.language.english import folded, player_names

_AS_IN_SNAPSHOT = (
    *("day", "clock", "order", "display", "deck", "ancestors"),
    *("crystals", "points", "treks", "plans", "tokens"),
)
#: The keys that name cards, with how many lists deep those lie.
_CARD_DEPTHS = {"treks": 3, "display": 1, "deck": 0}
_FORMS = ("tokens p1 person 2", "top p2", "drop p1 giza")


@dataclass(frozen=True)
class TrekkingDraft:
    """A change that would break the rules is refused, so it never has faults.

    Its setup has every key. What a change leaves unnamed is made to fit it.
    """

    variant: Variant
    key: Keys
    #: The deck with each card on its own day, and with those that were typed in.
    cards: tuple[Card, ...]
    #: The keys that the user has set so far.
    named: frozenset[str] = frozenset()

    @classmethod
    def of(cls, moment: Moment) -> "TrekkingDraft":
        drawn, engine = moment.view(), moment.engine
        setup = {
            "shuffle": engine.setup.shuffle,
            **{key: drawn[key] for key in _AS_IN_SNAPSHOT},
            "punctual": drawn["bySource"]["punctuality"],
            "handicap": drawn["bySource"]["handicap"],
            "bonus": moment.state.bonus_points[:, 0].tolist(),
            "counters": moment.state.tables.house.counted(moment.state) or None,
            "unused": [[plan["id"] for plan in hand] for hand in drawn["unused"]],
        }
        cards = tuple(content.read_cards(engine.rules.cards))
        return cls(replace(engine.variant, setup=Setup.read(setup)), moment.state.key, cards)

    @property
    def players(self) -> int:
        return self.variant.players

    @property
    def rules(self) -> Rules:
        return cast(Rules, self.variant.rules)

    @property
    def setup(self) -> Model:
        return self.variant.setup

    def resumed(self, variant: Variant) -> "TrekkingDraft":
        engine = variant.engine()
        filled = TrekkingDraft.of(Moment(engine, engine.start(self.key)))
        setup = Setup.read({**filled.setup.written(), **variant.setup.written()})
        return replace(filled, variant=replace(variant, setup=setup), named=frozenset({"day"}))

    def inspect(self) -> tuple[Json, list[Fault]]:
        engine, setup = shared_engine(self.variant), self.setup.written()
        state = engine.start(self.key)
        if state.over[0] or state.day[0] != setup["day"]:
            # With all watches at the day's end, play goes on with the next day. This one is shown.
            morning = Setup.read({**setup, "clock": [0] * self.players})
            state = replace(self.variant, setup=morning).engine().start(self.key)
            state.clock[:, 0] = setup["clock"]
        itineraries = [[plan.id.lower(), words.content(plan.id)] for plan in state.tables.plans]
        choices = {"cards": list(map(view.listed, self.cards)), "itineraries": itineraries}
        return {**engine.view(state), "setup": setup, "choices": choices}, []

    def edited(self, words: list[str], ripple: bool) -> "TrekkingDraft":
        setup, seats = self.setup.written(), player_names(self.players)
        match words:
            case ["tokens", player, column, number] if player in seats and column in COLUMNS:
                tokens = setup["tokens"][seats.index(player)]
                tokens[COLUMNS.index(column)] = number_in(column, number, 0, MAX_ITINERARY_ROWS)
                return self.with_setup({"tokens": {player: tokens}})
            case ["top", player] if player in seats:
                return self.with_setup({"order": sorted(setup["order"], key=player.__ne__)})
            case ["drop", player, *name] if player in seats and name:
                treks = _without(setup["treks"][seats.index(player)], " ".join(name))
                return self.with_setup({"treks": {player: treks}})
        raise no_edit(words, _FORMS)

    def with_setup(self, changes: Mapping[str, Any]) -> "TrekkingDraft":
        given = {folded(key): value for key, value in plain(dict(changes)).items()}
        if "players" in given:
            allowed = Trekking.player_range
            players = whole_number("players", given.pop("players"), allowed[0], allowed[-1])
            return self._seated(players).with_setup(given)
        given = {key: value for key, value in given.items() if value is not None}
        if "itineraries" in given:
            return self._with_itineraries(_table(given, "itineraries")).with_setup(given)
        before, tables = self.setup.written(), self._tables(self.players)
        day = Setup.read({"day": given.get("day", before["day"])}, "setup").day or 1
        finder = CardFinder(self.cards, day)
        for name, values in _table(given, "cards").items():
            finder.correct(name, values)
        for key in given.keys() & _CARD_DEPTHS.keys():
            given[key] = _found(finder, given[key], _CARD_DEPTHS[key], key)
        setup = self._merged({"day": self._day_of(given, day), **given}, finder.found)

        today = [card.id.lower() for card in finder.cards if card.day == setup["day"]]
        displaced = [card for card in (*before["display"], before["deck"]) if card in today]
        sandbox_repairs.fill_display(setup, [*displaced, *self._shuffled(today, Stream.DECK)])
        if "ancestors" not in given:
            sandbox_repairs.count_ancestors(setup, before, tables)
        seats = {key: self._seats_in(given.get(key)) for key in ("plans", "unused", "tokens")}
        pile = self._shuffled([plan.id.lower() for plan in tables.plans], Stream.HANDS)
        sandbox_repairs.fit_itineraries(setup, before, tables, seats, pile)

        variant, deck = (
            self.variant,
            content.write_cards(sandbox_repairs.for_today(setup, finder.cards)),
        )
        if deck != self.rules.cards:
            variant = variant.changed({"cards": deck})
        variant = replace(variant, setup=Setup.read(setup, "setup"))
        return TrekkingDraft(variant, self.key, tuple(finder.cards), self.named | given.keys())

    def _with_itineraries(self, rows_by_name: Mapping[Any, Any]) -> "TrekkingDraft":
        """With these in the rules, each in place of the one that has its name."""
        plans = {plan.id.lower(): plan for plan in content.read_itineraries(self.rules.itineraries)}
        for name, rows in rows_by_name.items():
            with located("setup.itineraries: "):
                width = len(content.ITINERARY_COLUMNS) - 1
                if (
                    not isinstance(rows, list)
                    or not rows
                    or any(not isinstance(row, list) or len(row) != width for row in rows)
                ):
                    raise InputError(say("An itinerary needs rows of four spaces and a bonus."))
                typed = content.write_itineraries([Itinerary(str(name), tuple(map(tuple, rows)))])
                plans |= {plan.id.lower(): plan for plan in content.read_itineraries(typed)}
        table = content.write_itineraries(list(plans.values()))
        return replace(self, variant=self.variant.changed({"itineraries": table}))

    def _day_of(self, given: Json, day: int) -> int:
        """A whole display of one day's cards tells the day, unless the user has."""
        display = given.get("display")
        if "day" in self.named or not isinstance(display, list) or len(display) < 2:
            return day
        days = {card.day for card in self.cards if card.id.lower() in display}
        whole = sum(card.id.lower() in display for card in self.cards) == len(
            self.rules.slot_rewards
        )
        return min(days) if whole and len(days) == 1 and min(days) <= self.rules.days else day

    def _merged(self, given: Json, moved: set[str]) -> Json:
        """The well-formed setup with the change in it. The `moved` cards leave their places."""
        setup, seats = self.setup.written(), player_names(self.players)
        if given["day"] != setup["day"]:
            kept = self.named & {"display", "deck"}
            setup |= {} if kept else {"display": [ANY] * len(setup["display"]), "deck": ANY}
        sandbox_repairs.lift(setup, moved)
        slots = [str(slot + 1) for slot in range(len(setup["display"]))]
        for key, change in given.items():
            if key in BY_PLAYER:
                change = with_entries(setup[key], change, seats, key)
            elif key == "counters":
                change = with_counts(setup.get(key, {}), change, seats)
            elif key == "display" and isinstance(change, list | Mapping):
                change = with_entries(setup[key], change, slots, key)
                change += setup[key][len(change) :]
            setup[key] = change
        read = Setup.read(setup, "setup")
        if problems := read.by_player(self.players, *BY_PLAYER):
            raise InputError(*problems)
        return read.written()

    def _seated(self, players: int) -> "TrekkingDraft":
        """Those who leave hand their cards back. Newcomers start as usual, on top of no stack."""
        setup, tables, seats = self.setup.written(), self._tables(players), player_names(players)
        handicap = tables.house.start_values("start_points").tolist()
        usual = {
            **{key: [0] * players for key in ("clock", "punctual", "bonus")},
            **{key: [[]] * players for key in ("treks", "unused")},
            "points": handicap,
            "handicap": handicap,
            "plans": [""] * players,
            "crystals": tables.house.start_values("start_crystals").tolist(),
            "tokens": [[0] * len(COLUMNS)] * players,
        }
        for key in BY_PLAYER:
            setup[key] = setup[key][:players] + usual[key][self.players :]
        for name, counts in setup.get("counters", {}).items():
            setup["counters"][name] = (counts + [0] * players)[:players]
        setup["order"] = [p for p in setup["order"] if p in seats] + seats[self.players :]
        setup["ancestors"] = tables.ancestors
        return replace(
            self, variant=replace(self.variant, players=players, setup=Setup.read(setup))
        )

    def _tables(self, players: int) -> Tables:
        bare = replace(self.variant, players=players, setup=Setup())
        return cast(Trekking, shared_engine(bare)).tables

    def _seats_in(self, change: object) -> set[int]:
        seats = player_names(self.players)
        if isinstance(change, Mapping):
            return {seats.index(str(name).strip().lower()) for name in change}
        return set(range(self.players)) if change is not None else set()

    def _shuffled(self, names: Sequence[str], stream: Stream) -> list[str]:
        if self.setup.written().get("shuffle") is False:
            return list(names)
        return [names[i] for i in shuffled(self.key, stream, 0, len(names))[:, 0]]


def _table(given: Json, key: str) -> Mapping[Any, Any]:
    """Take out a key that changes the rules' cards or itineraries, and not the position."""
    if not isinstance(table := given.pop(key, {}), Mapping):
        raise InputError(f"setup.{key}: {say('must be a table, not {it}.', it=shown(table))}")
    return table


def _found(finder: CardFinder, change: Any, depth: int, key: str) -> Any:
    """The change with an id for each card. A wrong shape is left for `Setup` to refuse."""
    if not depth:
        if change is None:
            return ANY
        return change if isinstance(change, list | tuple) else finder.find(change, key)
    if isinstance(change, Mapping) and depth == _CARD_DEPTHS[key]:
        return {name: _found(finder, part, depth - 1, key) for name, part in change.items()}
    if isinstance(change, list | tuple):
        return [_found(finder, part, depth - 1, key) for part in change]
    return change


def _without(treks: list[list[str]], name: str) -> list[list[str]]:
    """`name` is a card's id, or for an ancestor its trek and place, as in 'ancestor 2 3'."""
    left = (
        [
            card
            for place, card in enumerate(trek, 1)
            if name != (f"{card} {number} {place}" if card == ANCESTOR else card)
        ]
        for number, trek in enumerate(treks, 1)
    )
    return [trek for trek in left if trek]
