"""The score of a kit game, and what its formulas may read: every part and choice, by its name."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from operator import and_
from typing import Any, Self

import numpy as np

from timesim.engine.batch import Array, Ints, at
from timesim.engine.formulas.actions import Effect
from timesim.engine.formulas.house import RESERVED, House
from timesim.engine.formulas.names import Name, Scope, Sight, declared, name
from timesim.errors import InputError
from timesim.formats import card_tables
from timesim.formats.card_tables import COPIES
from timesim.formats.headers import identifier
from timesim.kit.declarations import Part
from timesim.kit.game import Game, Move
from timesim.kit.plan import SKIP, Plan
from timesim.kit.rules import Rules
from timesim.language import sayable
from timesim.language.phrases import amount

#: The sources of score that every game has, after its own.
SOURCES = {"house_rules": sayable("house rules"), "handicap": sayable("head start")}


def by_source(state: Game) -> dict[str, Array]:
    """By source, [player, game] the score if the game ended now."""
    context = state.context
    state.context = replace(context, move=None, log=None, scoring=True)
    try:
        own = state.scoring()
    finally:
        state.context = context
    points = {}
    for source, amounts in own.items():
        points[source] = np.asarray(amounts)
        if (
            points[source].shape != state.house_points.shape
            or points[source].dtype.kind not in "biu"
        ):
            raise InputError(f"scoring: {source!r} must be whole numbers, as [player, game].")
        if source in SOURCES:
            raise InputError(f"scoring: the name {source!r} is taken. Choose another.")
    return points | dict(zip(SOURCES, (state.house_points, state.start_points), strict=True))


def total(state: Game) -> Ints:
    """[player, game]"""
    scores: Ints = sum(by_source(state).values(), np.zeros_like(state.house_points))
    return scores


class Names(Scope):
    move: Move | None

    def scores(self) -> Ints:
        return at(total(self.state), self.games)

    def using(self, action: Ints) -> Self:
        return self.at(Move(-1, {}, action))

    @name(sayable("The round, from 1."))
    def round(self) -> Array:
        return at(self.state.round, self.games)


def house_of(plan: Plan, rules: Rules, players: int) -> House:
    """An extra action may add to the score, and to any number that each player has one of."""
    unit = plan.game.score_unit
    effects = {"points": Effect(unit.capitalize(), partial(amount, unit))}
    for word, part in plan.effects.items():
        held = partial(_part, word, part, 0)
        effects[word] = Effect(part.title, partial(amount, part.title), held, part.limits)
    names = of_the_game(plan, tuple(rules.all_actions()))
    return House(rules, players, Names, names, effects, [SKIP, *(v.name for v in plan.verbs)])


def of_the_game(plan: Plan, actions: tuple[str, ...]) -> dict[str, Name]:
    """The parts that a player can see, the move's verb, and its choices."""
    names = {}
    for word, part in plan.parts.items():
        if part.seen_by != "nobody" and not (part.words and part.axes):
            words = (*plan.labels[part.words], "") if part.words else ()
            takes = tuple(plan.labels[axis] for axis in part.axes)
            value = partial(_part, word, part, len(words))
            secret = part.seen_by == "owner"
            names[word] = Name(value, f"{part.title}.", Sight.POSITION, words, takes, secret=secret)
    for word in plan.piles:
        meaning = sayable("How many cards this pile has.")
        names[f"cards_in_{word}"] = Name(partial(_size, word, plan.parts[word]), meaning)
    verbs = (*(verb.name for verb in plan.verbs), "", *actions)
    meaning = sayable("The first word of the move.")
    names["action"] = Name(partial(_action, len(plan.verbs)), meaning, Sight.MOVE, verbs)
    for word, axis in plan.options.items():
        labels, meaning = plan.labels[axis], sayable("What the move names, if it has this choice.")
        if all(label.removeprefix("-").isdecimal() for label in labels):
            values, words = np.array([*map(int, labels), 0]), ()
        else:
            values, words = np.arange(len(labels) + 1), (*labels, "")
        names[word] = Name(partial(_chosen, [word], values), meaning, Sight.MOVE, words)
    taken = {*RESERVED, *declared(Names), *plan.parts, *plan.own_words}
    return {word: name for word, name in _columns(plan) if word not in taken} | names


def _columns(plan: Plan) -> Iterator[tuple[str, Name]]:
    """The chosen card's cells: as `card_cost` for the choice `card`, and as plain `cost`."""
    meaning = sayable("From this column, the cell of the card that the move names.")
    for axis, table in reversed(plan.tables.items()):
        options = [option for option, own in plan.options.items() if own == axis]
        for heading, cells in table.columns.items():
            words: tuple[str, ...] = ()
            if table.holds_numbers(heading):
                values = np.array([*cells, 0])
            else:
                spelt = [*(card_tables.word(str(cell)) for cell in cells), ""]
                words = tuple(dict.fromkeys(spelt))
                values = np.array([words.index(each) for each in spelt])
            also = [COPIES] * (heading == table.heading(COPIES))
            spellings = card_tables.word(heading), identifier(heading), *also
            for column in filter(str.isidentifier, spellings):
                named = {column: options, **{f"{each}_{column}": [each] for each in options}}
                for spelling, own in named.items():
                    yield spelling, Name(partial(_chosen, own, values), meaning, Sight.MOVE, words)


def _chosen(options: list[str], values: Array, scope: Names) -> Any:
    """Of the first of these choices that the move has. The last of the values is for none."""
    chosen = scope.move.options if scope.move else {}
    return values[next((entry for option, entry in chosen.items() if option in options), -1)]


def _part(word: str, part: Part, words: int, scope: Names, *entries: Ints) -> Any:
    whose = (scope.player,) if part.by_player else ()
    values = getattr(scope.state, word)[*entries, *whose, scope.games]
    if words:
        return values % words  # none is the last word
    return values * reduce(and_, (entry >= 0 for entry in entries), np.True_)


def _size(word: str, part: Part, scope: Names) -> Any:
    whose = (scope.player,) if part.by_player else ()
    return vars(scope.state)[word][:, *whose, scope.games].sum(axis=0)


def _action(none: int, scope: Names) -> Any:
    if scope.move and scope.move.extra is not None:
        return none + 1 + scope.move.extra
    return scope.move.verb if scope.move else none
