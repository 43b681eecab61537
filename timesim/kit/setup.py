"""A kit game's parts as plain data, and start positions that are given in that form."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from timesim.engine.batch import Array
from timesim.engine.formulas.house import House
from timesim.engine.formulas.settings import MAX_COUNT, Counts, spelt
from timesim.engine.parameters import Model, whole_number
from timesim.errors import InputError, abridged, shown, suggest
from timesim.kit.declarations import NONE, PLAYER, Labels, Part, part
from timesim.kit.game import Game
from timesim.kit.plan import Plan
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
    """One game's part as lists, the player's axis first, with words in place of their numbers."""
    values = getattr(state, name)[..., 0]
    values = np.moveaxis(values, -1, 0) if part.by_player else values
    if part.words:
        values = np.array([*state.context.labels[part.words], ""])[values]
    return values.tolist()


def whole(state: Game, plan: Plan) -> dict[str, Any]:
    """The setup that starts at one game's position."""
    parts = {name: written(state, name, part) for name, part in (COMMON | plan.parts).items()}
    counted = state.context.house.counted(state)
    return parts | ({"counters": counted} if counted else {})


def arrays(given: Mapping[str, Any], plan: Plan, house: House) -> dict[str, Array]:
    """By part, a setup's values without the game's axis. Reports all problems at once."""
    parts, found, problems = COMMON | plan.parts, {}, list[str]()
    for key, value in given.items():
        name = key if key in parts else folded(key)
        try:
            if name == "counters":
                found[name] = _counters(value, house)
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


def _array(place: str, value: object, part: Part, labels: Labels) -> Array:
    def read(place: str, value: Any, axes: tuple[str, ...]) -> Any:
        if not axes:
            return _entry(place, value, part, labels)
        entries = labels[axes[0]]
        if not isinstance(value, list) or len(value) != len(entries):
            about = {"n": len(entries), "axis": repr(axes[0]), "it": shown(value)}
            cause = say("must be a list of {n}, one for each {axis}, not {it}.", **about)
            raise InputError(f"{place}: {cause}")
        return [read(f"{place}, {e}", v, axes[1:]) for e, v in zip(entries, value, strict=True)]

    if not part.by_player:
        return np.array(read(place, value, part.axes), np.int64)
    return np.moveaxis(np.array(read(place, value, (PLAYER, *part.axes)), np.int64), 0, -1)


def _entry(place: str, value: object, part: Part, labels: Labels) -> int:
    if not part.words:
        return whole_number(place, value, *part.limits)
    words = labels[part.words]
    numbers = {"": NONE} | {spelt(word): number for number, word in enumerate(words)}
    if not isinstance(value, str | int) or spelt(str(value)) not in numbers:
        unknown = say("{value} is not known.", value=shown(value))
        raise InputError(f"{place}: {unknown} {suggest(value, words)}")
    return numbers[spelt(str(value))]
