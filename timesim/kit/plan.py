"""A kit game's class, read and checked: its parts, its verbs, and the list of its moves."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any, TypeVar

import numpy as np

from timesim.engine.batch import Ints
from timesim.engine.formulas.actions import USE
from timesim.engine.formulas.house import RESERVED
from timesim.engine.formulas.names import Scope, declared
from timesim.engine.formulas.settings import spelt
from timesim.errors import InputError, located, shown, suggest
from timesim.formats.card_tables import card_id, stored
from timesim.kit.card_sheet import CARD, sheets_of
from timesim.kit.dealing import first_cards
from timesim.kit.declarations import PLAYER, Labels, Part, Verb
from timesim.kit.game import Game, Move
from timesim.kit.piles import Pile
from timesim.kit.rules import Rules
from timesim.language.english import player_names

#: The move of a player who has no other.
SKIP = "skip turn"
#: In a game's class: True, or a method that says in which games, if all choose at the same time.
SIMULTANEOUS = "simultaneous"
#: In its state: [player, game] the action that each has chosen in secret, and [game] who was first.
SEALED, OPENER = "_sealed", "_opener"
MOST_ACTIONS = 20_000
_OPTION_BITS = 16

#: Formulas read these already, or snapshots and views hold them.
_WORDS = {*RESERVED, *declared(Scope), "action", "round", "game", "winners", "pending", "plain"}
_MEMBERS = {*dir(Game), *Game.__annotations__, "key"}

T = TypeVar("T")


def _declared(game: type[Game], kind: type[T]) -> dict[str, T]:
    return {
        name: member for name, member in game._kit_members().items() if isinstance(member, kind)
    }


def parts_of(game: type[Game]) -> dict[str, Part]:
    return _declared(game, Part)


def verbs_of(game: type[Game]) -> list[Verb]:
    """A choice from a pile runs over that pile's axis."""
    piles, verbs = _declared(game, Pile), []
    for verb in _declared(game, Verb).values():
        chosen = {name: pile for name, pile in verb.options.items() if pile in piles}
        axes = {name: piles[pile].axes[0] for name, pile in chosen.items()}
        verbs.append(replace(verb, options={**verb.options, **axes}, piles=chosen))
    return verbs


def verb_of(moves: Any) -> Any:
    """Each move's verb, by its place in the class. After them all come `SKIP`, and then `USE`."""
    return moves >> _OPTION_BITS


def faults(game: type[Game]) -> Iterator[str]:
    """What is wrong with the class under any rules."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", str(getattr(game, "name", ""))):
        yield 'name: must be one word in lower case, as in name = "race".'
    if not isinstance(getattr(game, "title", None), str):
        yield 'title: is missing, as in title = "The Race".'
    seats = game.player_range
    if not (isinstance(seats, range) and seats and 2 <= seats[0] <= seats[-1] <= 5):
        yield f"player_range: must be a range within 2 to 5, not {shown(seats)}."
    if game.scoring is Game.scoring:
        yield "scoring: is missing. It returns the score by source."
    if not issubclass(game.Rules, Rules):
        yield "Rules: must be a subclass of kit.Rules."
    else:
        for name, field in game.Rules.model_fields.items():
            if not field.json_schema_extra:
                yield f"Rules.{name}: needs kit.number, kit.numbers, kit.switch or kit.formula."
    yield from _naming_faults(game)
    yield from _pile_faults(game)
    own = (part for part in parts_of(game).values() if not isinstance(part, Pile))
    if game.guess is Game.guess and any(part.seen_by != "all" for part in own):
        yield "guess: is missing. A game with secret parts needs it, so that no bot sees them."


def _pile_faults(game: type[Game]) -> Iterator[str]:
    piles = _declared(game, Pile)
    for name, pile in piles.items():
        others = [n for n, other in piles.items() if other.axes == pile.axes and n != name]
        if pile.reshuffle is not None and pile.reshuffle not in others:
            hint = suggest(pile.reshuffle, others)
            yield f"{name}: reshuffle must name another pile of the same cards. {hint}"
    for verb in verbs_of(game):
        for name in (name for name in verb.piles.values() if piles[name].seen_by == "nobody"):
            yield f"{verb.name}: cannot choose a card from {name}, which nobody sees. Draw from it."


def _naming_faults(game: type[Game]) -> Iterator[str]:
    parts, verbs = parts_of(game), verbs_of(game)
    if not verbs:
        yield "has no move. Mark a method with @kit.verb."
    for name in parts:
        if name in _WORDS or name in _MEMBERS:
            yield f"{name}: that name is taken. Choose another for this part."
    sheets = sheets_of(game)
    for name in sheets.keys() & {*_MEMBERS, *game.Rules.model_fields}:
        yield f"{name}: that name is taken. Choose another for these cards."
    if len({sheet.axis for sheet in sheets.values()}) < len(sheets):
        yield 'kit.cards: each table needs an axis of its own, as in axis="noble".'
    for name in _declared(game, Verb).keys() & _MEMBERS:
        yield f"{name}: that name is taken. Call the method {name}_, and the move stays {name!r}."
    conditions = [f"may_{verb.name}" for verb in verbs]
    for name in dir(game):
        if name.startswith("may_") and name not in conditions and name not in parts:
            yield f"{name}: belongs to no verb. {suggest(name, conditions)}"
    axes: dict[str, str] = {}
    for verb, (option, axis) in ((v, item) for v in verbs for item in v.options.items()):
        if option in _WORDS or option in parts or option == "who":
            yield f"{verb.name}: the name {option!r} is taken. Choose another for this parameter."
        if axes.setdefault(option, axis) != axis:
            yield f"{verb.name}: {option!r} runs over {axes[option]!r} in another verb."


class Plan:
    """The game under some rules. A move's integer is its verb and its place within that verb."""

    def __init__(self, game: type[Game], rules: Rules, players: int) -> None:
        self.game, self.parts, self.verbs = game, parts_of(game), verbs_of(game)
        #: The parts that an extra action can add to: those with just the player's axis.
        self.effects = {
            n: p for n, p in self.parts.items() if p.all_axes == (PLAYER,) and not p.words
        }
        self.piles = _declared(game, Pile)
        #: Whether its players ever choose at the same time.
        together = getattr(game, SIMULTANEOUS, False)
        self.simultaneous = bool(together) and not isinstance(together, Part | Verb)
        #: By name, the axis of each choice of any verb.
        self.options = {name: axis for verb in self.verbs for name, axis in verb.options.items()}
        #: The names that the user's constants and counters have taken.
        self.own_words = {*rules.all_constants(), *rules.counters}
        sheets = sheets_of(game).items()
        #: By axis, the parameter that holds its table of cards; and that table.
        self.table_names = {sheet.axis: name for name, sheet in sheets}
        self.tables = {sheet.axis: stored(getattr(rules, name)) for name, sheet in sheets}
        with located(f"{game.__name__}: "):
            self.labels = self._labels(bare := game(rules=rules, players=players), players)
            self.first_cards = first_cards(self.piles, bare, self.labels)
            self._shapes = [
                tuple(len(self.labels[a]) for a in v.options.values()) for v in self.verbs
            ]
            extra = [(USE, " ".join(name.lower().split())) for name in rules.all_actions()]
            counts = [*map(prod, self._shapes), 1, len(extra)]
            if sum(counts) > MOST_ACTIONS:
                raise InputError(f"has {sum(counts):,} moves, but the limit is {MOST_ACTIONS:,}.")
        #: By axis, its entries as people read them.
        self.titles = {**self.labels, **{axis: t.names for axis, t in self.tables.items()}}
        #: [action] the integers, in order; their verbs and choices; and their texts.
        self.moves: Ints = np.concatenate(
            [number << _OPTION_BITS | np.arange(n) for number, n in enumerate(counts)]
        )
        self.words = [*(w for verb in self.verbs for w in self._words_of(verb)), ("skip_turn",)]
        #: The place of `SKIP` among them. The extra actions of house rules follow it.
        self.skip = len(self.words) - 1
        self.texts = list(map(_text, self.words + extra))
        self.words += extra
        spellings = [*map(spelt, self.texts[: self.skip + 1]), *{spelt(_text(e)) for e in extra}]
        if twice := [text for text, n in Counter(spellings).items() if n > 1]:
            raise InputError(f"{game.__name__}: two moves are both written {twice[0]!r}.")

    def _labels(self, bare: Game, players: int) -> Labels:
        labels = {PLAYER: tuple(player_names(players))}
        labels |= {axis: tuple(map(card_id, table.names)) for axis, table in self.tables.items()}
        for axis, entries in bare.axes().items():
            if axis in self.tables:
                raise InputError(f"axes: {axis!r} comes from kit.cards. Leave it out here.")
            names = () if isinstance(entries, int | str) else tuple(map(str, entries))
            if axis in labels or not all(names or [""]) or len(set(names)) < len(names):
                raise InputError(
                    f"axes: {axis!r} needs a name of its own, and a list of distinct entries."
                )
            if isinstance(entries, set | frozenset) and any(isinstance(e, str) for e in entries):
                raise InputError(f"axes: {axis!r} is a set, whose order changes. Give a list.")
            labels[axis] = names
        if CARD not in labels and any(pile.axes == (CARD,) for pile in self.piles.values()):
            raise InputError(
                'has piles, but no cards. Add a line like cards = kit.cards("cards.csv").'
            )
        used = [(name, a) for name, p in self.parts.items() for a in (*p.axes, p.words or PLAYER)]
        used += [(verb.name, axis) for verb in self.verbs for axis in verb.options.values()]
        for name, axis in used:
            if axis not in labels:
                raise InputError(f"{name}: {axis!r} is not among the axes. {suggest(axis, labels)}")
        return labels

    def _words_of(self, verb: Verb) -> Iterator[tuple[str, ...]]:
        return product([verb.name], *(self.labels[axis] for axis in verb.options.values()))

    def texts_of(self, verb: Verb) -> list[str]:
        return list(map(_text, self._words_of(verb)))

    def encoded(self, number: int, options: Mapping[str, Ints]) -> Ints:
        """The moves of that verb with these choices."""
        place = np.ravel_multi_index(tuple(options.values()), self._shapes[number])
        return np.asarray(number << _OPTION_BITS | place)

    def decoded(self, number: int, moves: Ints) -> Move:
        """Moves of that verb, as its methods take them."""
        verb, place = self.verbs[number], moves & (1 << _OPTION_BITS) - 1
        choices = np.unravel_index(place, self._shapes[number]) if verb.options else ()
        return Move(number, dict(zip(verb.options, choices, strict=True)))


def _text(words: tuple[str, ...]) -> str:
    return " ".join((words[0].replace("_", " "), *words[1:]))
