"""The rules panel's rows, made from a game's parameter model."""

import json
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from timesim.engine.contract import Json
from timesim.engine.parameters import Model
from timesim.errors import InputError, shown
from timesim.formats.toml import parse_toml
from timesim.language import sayable, translated

_SOURCES = {
    "stated": sayable("stated"),
    "published": sayable("published"),
    "assumed": sayable("assumed"),
    "ruling": sayable("ruling"),
    "disputed": sayable("disputed"),
    "house": sayable("house rule"),
}


def rows(rules: Model) -> list[Json]:
    """One for each parameter, and for each entry of one that is a table."""
    return list(_rows(rules))


def _rows(rules: Model) -> Iterator[Json]:
    model = type(rules)
    now, usual = rules.written(), model().written()
    for name, field in model.model_fields.items():
        if name.endswith("_file"):
            continue  # a board never opens a file by its name
        about = {
            "meaning": translated(field.description or ""),
            "source": model.source(name),
            "sourceLabel": translated(_SOURCES[model.source(name)]),
            "choices": list(get_args(field.annotation))
            if get_origin(field.annotation) is Literal
            else [],
        }
        if isinstance(now.get(name), dict):
            for part, value in now[name].items():
                yield {**about, **_value(f"{name}.{part}", value, usual.get(name, {}).get(part))}
        else:
            yield {**about, **_value(name, now.get(name), usual.get(name))}


def _value(key: str, value: Any, usual: Any) -> Json:
    kinds = {bool: "switch", str: "lines" if "\n" in str(usual) else "text", list: "list"}
    kind = kinds.get(type(value), "number")
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return {"key": key, "kind": kind, "value": text, "changed": value != usual}


def change(rules: Model, key: str, text: str) -> Json:
    """What was typed into a row, as keywords for `change_rules`."""
    row = next((row for row in _rows(rules) if row["key"] == key), None)
    if row is None:
        raise InputError(f"rules: {shown(key)} is not known.")
    value: Any = text
    if row["kind"] not in ("text", "lines"):
        bare_list = row["kind"] == "list" and not text.lstrip().startswith("[")
        try:
            written = f"[{text}]" if bare_list else text
            value = parse_toml(f"value = {written}")["value"] if written.strip() else None
        except InputError:
            if bare_list and '"' in row["value"]:
                return {key: [word.strip() for word in text.split(",")]}
            like = row["value"] or 1
            raise InputError(f"rules.{key}: {shown(text)} is no value like {like}.") from None
    name, _, part = key.partition(".")
    return {name: {part: value} if part else value}
