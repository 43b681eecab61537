"""The parameters of a kit game: what its studies vary, and its house rules change."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field
from pydantic.fields import FieldInfo

from timesim.engine.formulas.names import Sight
from timesim.engine.formulas.settings import MAX_GAIN, HouseRules, Setting, Takes
from timesim.engine.parameters import EXACT, between, parameter
from timesim.errors import shown
from timesim.language import say


class Rules(HouseRules):
    """Base of a game's parameters. It brings `start_points`, `bonus`, `forbid` and their like.

    Examples
    --------
    >>> class Rules(kit.Rules):
    ...     rounds: int = kit.number(8, 1, 50, "Rounds in a game.")
    ...     toll: kit.Setting = kit.formula(2, 0, 20, "What the bridge costs.")
    """

    start_points: Annotated[Setting, Takes(-MAX_GAIN, MAX_GAIN, Sight.START)] = parameter(
        0, "house", "Points that each player starts with.", "Starting points"
    )

    @classmethod
    def parameters(cls) -> dict[str, FieldInfo]:
        """The fields, the game's own first."""
        fields = super().parameters()
        return dict(sorted(fields.items(), key=lambda item: cls.source(item[0]) == "house"))


def _field(default: object, meaning: str, title: str, *checks: object) -> Any:
    extra: Any = {"source": "designer"}
    field: Any = Field(default, title=title, description=meaning, json_schema_extra=extra)
    field.metadata += checks
    return field


def number(default: int, low: int, high: int, meaning: str, title: str = "") -> Any:
    """A parameter that is a whole number. The game reads it as `self.rules.<name>`.

    Parameters
    ----------
    default, low, high
        Its value unless a user gives another, and the limits of that.
    meaning
        A sentence for the rules panel and for reports.
    title
        Its name for people, if that is not its own with spaces.

    Examples
    --------
    >>> rounds: int = kit.number(8, 1, 50, "Rounds in a game.")
    """
    return _field(default, meaning, title, *between(low, high).metadata)


def numbers(default: Sequence[int], low: int, high: int, meaning: str, title: str = "") -> Any:
    """A parameter that is a list of whole numbers, always as long as its default.

    Parameters
    ----------
    default, low, high, meaning, title
        As for `number`. The limits hold for each entry.

    Examples
    --------
    >>> prizes: tuple[int, ...] = kit.numbers([5, 3, 1], 0, 20, "For first, second and third.")
    """

    def checked(values: tuple[int, ...]) -> tuple[int, ...]:
        if len(values) != len(default) or not all(low <= value <= high for value in values):
            about = {"n": len(default), "low": low, "high": high, "it": shown(list(values))}
            raise ValueError(say("must be {n} numbers from {low} to {high}, not {it}.", **about))
        return values

    return _field(tuple(default), meaning, title, AfterValidator(checked))


def switch(default: bool, meaning: str, title: str = "") -> Any:
    """A parameter that is on or off.

    Parameters
    ----------
    default, meaning, title
        As for `number`.

    Examples
    --------
    >>> open_hands: bool = kit.switch(False, "All cards lie face up.")
    """
    return _field(default, meaning, title, EXACT)


def formula(default: int | str, low: int, high: int, meaning: str, title: str = "") -> Any:
    """A parameter that takes a number, a number for each seat, or a formula.

    The game reads it with `self.rule("<name>")`.

    Parameters
    ----------
    default
        A number; or "usual" for an amount that the game works out and hands to `self.rule`.
    low, high
        A formula's result is kept within these.
    meaning, title
        As for `number`.

    Examples
    --------
    >>> toll: kit.Setting = kit.formula(2, 0, 20, "What the bridge costs.")
    """
    return _field(default, meaning, title, Takes(low, high))
