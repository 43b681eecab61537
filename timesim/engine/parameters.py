"""Validated, frozen parameter models, and their errors in plain words."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, cast, get_args, get_origin

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, Strict, ValidationError, model_validator
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from timesim.errors import (
    MAX_PROBLEMS,
    InputError,
    Problem,
    abridged,
    located,
    not_known,
    placed,
    shown,
    suggest,
)
from timesim.language import numeral, say, sayable, translated
from timesim.language.english import folded

if TYPE_CHECKING:
    from timesim.engine.formulas.settings import Takes

Source = Literal["stated", "published", "assumed", "ruling", "disputed", "house", "designer"]

MAX_LIST = 100_000


def between(low: int, high: int) -> Any:
    """Annotation for a whole number within limits. `True` and `"2"` are not numbers."""
    return Field(strict=True, ge=low, le=high)


#: Annotation that keeps `1` and `"yes"` from passing for a switch's value.
EXACT = Strict()


def parameter(default: Any, source: Source, meaning: str, title: str = "") -> Any:
    """A rule parameter: where its default comes from, what it means, and its plain name."""
    return Field(default, title=title, description=meaning, json_schema_extra={"source": source})


class Model(BaseModel):
    """Frozen values that refuse unknown names.

    Names and keywords are read in any letter case. Where there are fields `x` and `x_file`, the
    validator of `x` is handed the file's `Path`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    #: The parameters that hold a table as text.
    TABLES: ClassVar[tuple[str, ...]] = ()
    #: The first defaults of format 1, for the files that were written against them. It is closed:
    #: another change of a default needs a new format.
    EARLIER_DEFAULTS: ClassVar[Mapping[str, Any]] = {}
    #: The parameters that came after format 2. Stored digests leave their defaults out.
    NEWER: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def read(cls, values: object, name: str = "") -> Self:
        """Validate a user's table of that name, and report all of its problems at once."""
        with located(f"{name}: " if name else ""):
            values = plain(values)
        try:
            # The context carries what a field's validator has to tell `model_post_init`.
            return cls.model_validate(values, context={})
        except ValidationError as error:
            problems = error.errors(include_url=False)
            lines = [line for p in problems[:MAX_PROBLEMS] for line in _explain(cls, name, p)]
            if len(problems) > MAX_PROBLEMS:
                lines = abridged(lines, len(problems))
            raise InputError(*lines) from None

    @model_validator(mode="before")
    @classmethod
    def _as_spelt_here(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        fields, spelt = cls.model_fields, {}
        for key, value in values.items():
            name = folded(key) if isinstance(key, str) and folded(key) in fields else key
            if name in spelt:
                raise ValueError(say("{name} is given twice.", name=name))
            kind = fields[name].annotation if name in fields else None
            if isinstance(value, str) and get_origin(kind) is Literal:
                value = folded(value) if folded(value) in get_args(kind) else value
            spelt[name] = value
        for name in (name for name in fields if f"{name}_file" in fields):
            if (path := spelt.pop(f"{name}_file", None)) is None:
                continue
            if name in spelt:
                raise ValueError(say("give either {name} or {name}_file, not both.", name=name))
            if not isinstance(path, str | os.PathLike):
                raise ValueError(
                    say("{name}_file must be a file's name, not {it}.", name=name, it=shown(path))
                )
            spelt[name] = Path(path)
        return spelt

    @classmethod
    def source(cls, name: str) -> Source:
        """Where a rule parameter's default comes from."""
        return cast(dict[str, Source], cls.model_fields[name].json_schema_extra)["source"]

    @classmethod
    def parameters(cls) -> dict[str, FieldInfo]:
        """The fields, in the order in which to show them."""
        return cls.model_fields

    @classmethod
    def plain_name(cls, name: str) -> str:
        """A parameter's plain name, in the spoken language."""
        return translated(cls.model_fields[name].title or name.replace("_", " ").capitalize())

    @classmethod
    def takes(cls, name: str) -> "Takes | None":
        """How a parameter takes a formula, if it does."""
        return None

    def with_entry(self, name: str, path: Sequence[str | int], value: object) -> str:
        """One of the `TABLES` with one cell changed."""
        raise NotImplementedError

    def cells(self) -> dict[str, int]:
        """By path, such as `cards.goose.cost`, each number in a designer's own `TABLES`."""
        return {}

    def by_player(self, players: int, *names: str) -> list[str]:
        """The problems of a setup's lists that should have one entry per player."""
        return [
            f"setup.{name}: {one_for_each(players, len(value))}"
            for name in names
            if (value := getattr(self, name)) is not None and len(value) != players
        ]

    def remarks(self) -> list[str]:
        """Sentences for the players about values that were filled in for them."""
        return []

    def written(self) -> dict[str, Any]:
        """The values as plain data, which `read` turns back into an equal model."""
        values = self.model_dump(mode="json", exclude_none=True)
        return {name: values[name] for name in self.parameters() if name in values}


def one_for_each(players: int, given: int) -> str:
    return say(
        "needs one entry for each of the {players} players, not {n}.", players=players, n=given
    )


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """A function's argument, checked like a parameter."""
    number = plain(value)
    if type(number) is not int or not low <= number <= high:
        about = {"low": low, "high": high, "it": shown(value)}
        cause = say("must be a whole number from {low} to {high}, not {it}.", **about)
        raise InputError(f"{name}: {cause}")
    return number


def plain(value: Any, depth: int = 0) -> Any:
    """The value with numpy's numbers and arrays turned into Python's, and 2.0 into 2."""
    if isinstance(value, list | tuple | range | np.ndarray):
        length = value.size if isinstance(value, np.ndarray) else len(value[: MAX_LIST + 1])
        if length > MAX_LIST:
            raise InputError(
                say("has a list with more than the limit of {n} entries.", n=numeral(MAX_LIST))
            )
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        return int(value)
    if depth > 8:  # deeper than any model, so validation will refuse it
        return value
    if isinstance(value, Mapping):
        return {key: plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    return value


_EXPECTED = {
    "int_type": sayable("must be a whole number, not {it}."),
    "bool_type": sayable("must be true or false, not {it}."),
    "string_type": sayable("must be text, not {it}."),
    "tuple_type": sayable("must be a list, not {it}."),
    "list_type": sayable("must be a list, not {it}."),
    "dict_type": sayable("must be a table, not {it}."),
    "model_type": sayable("must be a table, not {it}."),
    "greater_than_equal": sayable("must be at least {n}, not {it}."),
    "less_than_equal": sayable("must be at most {n}, not {it}."),
}
_BARE = re.compile(r"-?\d+|true|false", re.IGNORECASE)


def _explain(model: type[BaseModel], name: str, problem: ErrorDetails) -> list[str]:
    path, kind, value = problem["loc"], problem["type"], problem["input"]
    context = problem.get("ctx", {})
    steps = (f", {say('entry {n}', n=p + 1)}" if isinstance(p, int) else f".{p[:60]}" for p in path)
    place = (name + "".join(steps)).lstrip(".")
    if kind == "extra_forbidden":
        cause = f"{say('unknown name.')} {suggest(path[-1], _names(model, path[:-1]))}"
        return [Problem.at(place, cause, "unknown-name")]
    if kind == "missing":
        cause = say("is missing.")
    elif kind == "value_error" and isinstance(context["error"], InputError):
        return placed(f"{place}: " if place else "", context["error"].problems)
    elif kind == "value_error":
        cause = str(context["error"])
    elif kind == "literal_error":
        cause = not_known(value, str(context["expected"]).split("'")[1::2])
    elif kind == "too_long":
        length, most = context["actual_length"], numeral(context["max_length"])
        cause = say("has too many entries, but takes at most {most}.", most=most)
        if length:
            cause = say("has {n} entries, but takes at most {most}.", n=numeral(length), most=most)
    elif kind == "string_too_long":
        cause = say("is longer than the limit of {n} characters.", n=numeral(context["max_length"]))
    elif kind == "too_short":
        cause = say("must not be empty.")
    elif kind in _EXPECTED:
        limit = context.get("ge", context.get("le"))
        cause = translated(_EXPECTED[kind]).format(it=shown(value), n=limit)
        if kind in ("int_type", "bool_type") and isinstance(value, str) and _BARE.fullmatch(value):
            cause += " " + say("Leave out the quotes.")
    else:
        cause = f"{problem['msg']}, not {shown(value)}."
    return [Problem.at(place, line) for line in cause.split("\n")]


def _names(model: type[BaseModel], path: tuple[int | str, ...]) -> list[str]:
    """The field names of the model that is nested at `path`."""
    for name in path:
        # Other steps of the path are places in a list, or a user's own keys.
        if name in model.model_fields:
            model = _model_in(model.model_fields[str(name)].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if get_origin(annotation) is None and isinstance(annotation, type):
        return annotation if issubclass(annotation, BaseModel) else None
    return next(filter(None, map(_model_in, get_args(annotation))), None)
