"""Validated, frozen parameter models, and their errors in plain words."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self, cast, get_args, get_origin

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, Strict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from timesim.errors import MAX_PROBLEMS, InputError, abridged, located, shown, suggest
from timesim.language.english import folded

Source = Literal["stated", "published", "assumed", "ruling", "disputed"]

MAX_LIST = 100_000


def between(low: int, high: int) -> Any:
    """Annotation for a whole number within limits. `True` and `"2"` are not numbers."""
    return Field(strict=True, ge=low, le=high)


#: Annotation that keeps `1` and `"yes"` from passing for a switch's value.
EXACT = Strict()


def parameter(default: Any, source: Source, meaning: str) -> Any:
    """A rule parameter, with where its default comes from and what it means."""
    return Field(default, description=meaning, json_schema_extra={"source": source})


class Model(BaseModel):
    """Frozen values that refuse unknown names.

    Names and keywords are read in any letter case. Where there are fields `x` and `x_file`, the
    validator of `x` is handed the file's `Path`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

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
                raise ValueError(f"{name} is given twice.")
            kind = fields[name].annotation if name in fields else None
            if isinstance(value, str) and get_origin(kind) is Literal:
                value = folded(value) if folded(value) in get_args(kind) else value
            spelt[name] = value
        for name in (name for name in fields if f"{name}_file" in fields):
            if (path := spelt.pop(f"{name}_file", None)) is None:
                continue
            if name in spelt:
                raise ValueError(f"give either {name} or {name}_file, not both.")
            if not isinstance(path, str | os.PathLike):
                raise ValueError(f"{name}_file must be a file's name, not {shown(path)}.")
            spelt[name] = Path(path)
        return spelt

    @classmethod
    def source(cls, name: str) -> Source:
        """Where a rule parameter's default comes from."""
        return cast(dict[str, Source], cls.model_fields[name].json_schema_extra)["source"]

    def by_player(self, players: int, *names: str) -> list[str]:
        """The problems of a setup's lists that should have one entry per player."""
        return [
            f"setup.{name}: needs one entry for each of the {players} players, not {len(value)}."
            for name in names
            if (value := getattr(self, name)) is not None and len(value) != players
        ]

    def remarks(self) -> list[str]:
        """Sentences for the players about values that were filled in for them."""
        return []

    def written(self) -> dict[str, Any]:
        """The values as plain data, which `read` turns back into an equal model."""
        return self.model_dump(mode="json", exclude_none=True)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """A function's argument, checked like a parameter."""
    number = plain(value)
    if type(number) is not int or not low <= number <= high:
        raise InputError(
            f"{name}: must be a whole number from {low} to {high}, not {shown(value)}."
        )
    return number


def plain(value: Any, depth: int = 0) -> Any:
    """The value with numpy's numbers and arrays turned into Python's."""
    if isinstance(value, list | tuple | range | np.ndarray):
        length = value.size if isinstance(value, np.ndarray) else len(value[: MAX_LIST + 1])
        if length > MAX_LIST:
            raise InputError(f"has a list with more than the limit of {MAX_LIST:,} entries.")
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if depth > 8:  # deeper than any model, so validation will refuse it
        return value
    if isinstance(value, Mapping):
        return {key: plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    return value


_EXPECTED = {
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text",
    "tuple_type": "a list",
    "list_type": "a list",
    "dict_type": "a table",
    "model_type": "a table",
    "greater_than_equal": "at least {ge}",
    "less_than_equal": "at most {le}",
}
_BARE = re.compile(r"-?\d+|true|false", re.IGNORECASE)


def _explain(model: type[BaseModel], name: str, problem: ErrorDetails) -> list[str]:
    path, kind, value = problem["loc"], problem["type"], problem["input"]
    context = problem.get("ctx", {})
    steps = (f", entry {p + 1}" if isinstance(p, int) else f".{p[:60]}" for p in path)
    place = (name + "".join(steps)).lstrip(".")
    if kind == "extra_forbidden":
        cause = f"unknown name. {suggest(path[-1], _names(model, path[:-1]))}"
    elif kind == "missing":
        cause = "is missing."
    elif kind == "value_error":
        cause = str(context["error"])
    elif kind == "literal_error":
        choices = str(context["expected"]).split("'")[1::2]
        cause = f"{shown(value)} is not known. {suggest(value, choices)}"
    elif kind == "too_long":
        length = context["actual_length"]
        entries = f"{length:,} entries" if length else "too many entries"
        cause = f"has {entries}, but takes at most {context['max_length']:,}."
    elif kind == "string_too_long":
        cause = f"is longer than the limit of {context['max_length']:,} characters."
    elif kind == "too_short":
        cause = "must not be empty."
    elif kind in _EXPECTED:
        cause = f"must be {_EXPECTED[kind].format(**context)}, not {shown(value)}."
        if kind in ("int_type", "bool_type") and isinstance(value, str) and _BARE.fullmatch(value):
            cause += " Leave out the quotes."
    else:
        cause = f"{problem['msg']}, not {shown(value)}."
    return [f"{place}: {line}" if place else line for line in cause.split("\n")]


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
