"""A kit game's parts as plain data, and start positions that are given in that form."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from timesim.engine.batch import ONLY, Array
from timesim.engine.formulas.house import House
from timesim.engine.formulas.settings import MAX_COUNT, Counts, spelt
from timesim.engine.parameters import Model, whole_number
from timesim.errors import InputError, abridged, not_known, shown, suggest
from timesim.formats.card_tables import card_id
from timesim.kit import dealing
from timesim.kit.declarations import NONE, PLAYER, Labels, Part, part
from timesim.kit.game import Game
from timesim.kit.piles import Pile
from timesim.kit.plan import OPENER, Plan
from timesim.language import say
from timesim.language.english import folded

#: What a setup may give in every game, beside `counters`.
COMMON: dict[str, Part] = {
    "turn": part("", words=PLAYER, start=0),
    "round": part("", start=1, limits=(1, 10**6)),
    "start_points": part("", PLAYER),
    "house_points": part("", PLAYER, limits=(-MAX_COUNT, MAX_COUNT)),
}


class Setup(Model):
    """Any parts, as a snapshot has them. Only the engine knows which there are, and checks them."""

    model_config = ConfigDict(frozen=True, extra="allow")

    def written(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


def written(state: Game, name: str, part: Part) -> Any:
    """One game's part as lists, the player's axis first, with words in place of their numbers.

    A pile is a list of its cards, from the top.
    """
    if isinstance(part, Pile):
        ids = state.context.labels[part.axes[0]]
        held = (one.cards(ONLY)[:, 0] for one in dealing.each(state, name))
        piles = [[ids[c] for c in own[:: -1 if part.ordered else 1] if c != NONE] for own in held]
        return piles if part.by_player else piles[0]
    values = getattr(state, name)[..., 0]
    values = np.moveaxis(values, -1, 0) if part.by_player else values
    if part.words:
        values = np.array([*state.context.labels[part.words], ""])[values]
    return values.tolist()


def whole(state: Game, plan: Plan) -> dict[str, Any]:
    """The setup that starts at one game's position."""
    parts = {name: written(state, name, part) for name, part in (COMMON | plan.parts).items()}
    if plan.simultaneous and (first := vars(state)[OPENER][0]) != NONE:
        parts["turn"] = plan.labels[PLAYER][first]  # a setup holds no choices, so all choose anew
    counted = state.context.house.counted(state)
    return parts | ({"counters": counted} if counted else {})


def arrays(given: Mapping[str, Any], plan: Plan, house: House) -> dict[str, Array]:
    """By part, a setup's values without the game's axis. Reports all problems at once.

    A pile is [place, player] its cards from the bottom up, and then -1.
    """
    parts, found, problems = COMMON | plan.parts, {}, list[str]()
    for key, value in given.items():
        name = key if key in parts else folded(key)
        try:
            if name == "counters":
                found[name] = _counters(value, house)
            elif name in plan.piles:
                found[name] = _pile(f"setup.{name}", value, plan.piles[name], plan.labels)
            elif name in parts:
                found[name] = _array(f"setup.{name}", value, parts[name], plan.labels)
            else:
                hint = suggest(key, [*parts, "counters"])
                raise InputError(f"setup.{key[:60]}: {say('unknown name.')} {hint}")
        except InputError as error:
            problems += error.problems
    if found.get("turn") == NONE:
        problems.append(f"setup.turn: {say('must not be empty.')}")
    if problems:
        raise InputError(*abridged(problems))
    return found


def _counters(value: object, house: House) -> Array:
    try:
        return house.start_counters(TypeAdapter(Counts).validate_python(value))
    except ValidationError:
        cause = say("must give each counter a list of whole numbers, not {it}.", it=shown(value))
        raise InputError(f"setup.counters: {cause}") from None


def _by_entry(place: str, value: object, axis: str, labels: Labels) -> dict[str, Any]:
    """A list that runs along an axis: each of its values, by the place that a message names."""
    if not isinstance(value, list) or len(value) != len(labels[axis]):
        about = {"n": len(labels[axis]), "axis": repr(axis), "it": shown(value)}
        cause = say("must be a list of {n}, one for each {axis}, not {it}.", **about)
        raise InputError(f"{place}: {cause}")
    return {f"{place}, {entry}": own for entry, own in zip(labels[axis], value, strict=True)}


def _pile(place: str, value: Any, pile: Pile, labels: Labels) -> Array:
    own = _by_entry(place, value, PLAYER, labels) if pile.by_player else {place: value}
    for name, cards in own.items():
        if not isinstance(cards, list) or "" in cards or len(cards) > dealing.MOST_CARDS:
            raise InputError(
                f"{name}: {say('must be a list of cards, not {it}.', it=shown(cards))}"
            )
    found, card = (
        np.full((max(map(len, own.values())), len(own)), NONE),
        part("", words=pile.axes[0]),
    )
    for seat, (name, cards) in enumerate(own.items()):
        found[: len(cards), seat] = [_entry(name, each, card, labels) for each in reversed(cards)]
    return found


def _array(place: str, value: object, part: Part, labels: Labels) -> Array:
    def read(place: str, value: Any, axes: tuple[str, ...]) -> Any:
        if not axes:
            return _entry(place, value, part, labels)
        return [read(*each, axes[1:]) for each in _by_entry(place, value, axes[0], labels).items()]

    if not part.by_player:
        return np.array(read(place, value, part.axes), np.int64)
    return np.moveaxis(np.array(read(place, value, (PLAYER, *part.axes)), np.int64), 0, -1)


def _entry(place: str, value: object, part: Part, labels: Labels) -> int:
    if not part.words:
        return whole_number(place, value, *part.limits)
    words = labels[part.words]
    numbers = {"": NONE} | {spelt(word): number for number, word in enumerate(words)}
    if isinstance(value, str) and spelt(value) not in numbers and spelt(card_id(value)):
        value = card_id(value) if spelt(card_id(value)) in numbers else value  # a card's own name
    if not isinstance(value, str | int) or spelt(str(value)) not in numbers:
        raise InputError(f"{place}: {not_known(value, words)}")
    return numbers[spelt(str(value))]
