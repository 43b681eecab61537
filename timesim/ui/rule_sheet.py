"""The rules panel's content, made from a game's parameter model, and what is typed into it."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from timesim.engine.contract import Json
from timesim.engine.formulas.settings import HouseRule, HouseRules
from timesim.engine.parameters import Model
from timesim.errors import InputError, shown
from timesim.formats.toml import parse_toml
from timesim.language import say, sayable, translated

_SOURCES = {
    "stated": sayable("stated"),
    "published": sayable("published"),
    "assumed": sayable("assumed"),
    "ruling": sayable("ruling"),
    "disputed": sayable("disputed"),
    "house": sayable("house rule"),
}
#: The parameters whose entries a designer names, and the one that lists rules from the shelf.
_TABLES, _SHELF = ("forbid", "counters", "constants"), "house_rules"
_NUMBERS = re.compile(r"\[?\s*-?[0-9]{1,18}(\s*,\s*-?[0-9]{1,18})*\s*\]?")


def changed(rules: Model) -> list[str]:
    """The titles of what differs from the printed game."""
    model, now, usual = type(rules), rules.written(), type(rules)().written()
    names = [name for name in model.parameters() if now.get(name) != usual.get(name)]
    shelved = rules.shelved().values() if isinstance(rules, HouseRules) else ()
    return [
        *(translated(rule.title) for rule in shelved),
        *(model.plain_name(name) for name in names if not (shelved and name == _SHELF)),
    ]


def sheet(rules: Model) -> Json:
    """A row for each parameter, and if the game takes house rules, their tables and its shelf."""
    if not isinstance(rules, HouseRules):
        return {"rows": list(_rows(rules)), "tables": [], "shelf": []}
    return {
        "rows": list(_rows(rules)),
        "tables": [_table(rules, name) for name in _TABLES],
        "shelf": [_on_the_shelf(rules, name, rule) for name, rule in rules.SHELF.items()],
    }


def _rows(rules: Model) -> Iterator[Json]:
    model = type(rules)
    now, usual = rules.written(), model().written()
    for name, field in model.parameters().items():
        if name.endswith("_file"):
            continue  # a board never opens a file by its name
        if isinstance(rules, HouseRules) and name in (*_TABLES, _SHELF):
            continue
        literal = get_origin(field.annotation) is Literal
        about = {
            "title": model.plain_name(name),
            "meaning": translated(field.description or ""),
            "source": model.source(name),
            "sourceLabel": translated(_SOURCES[model.source(name)]),
            "choices": list(get_args(field.annotation)) if literal else [],
        }
        if model.takes(name):
            yield {**about, **_value(name, now[name], usual[name]), "kind": "formula"}
        elif isinstance(now.get(name), dict):
            for part, value in now[name].items():
                title = f"{about['title']}: {translated(part)}"
                default = usual.get(name, {}).get(part)
                yield {**about, **_value(f"{name}.{part}", value, default), "title": title}
        elif bool in get_args(field.annotation) or "bool" in str(field.annotation):
            yield {**about, **_value(name, bool(now.get(name)), bool(usual.get(name)))}
        else:
            yield {**about, **_value(name, now.get(name), usual.get(name))}


def _value(key: str, value: Any, usual: Any) -> Json:
    kinds = {bool: "switch", str: "lines" if "\n" in str(usual) else "text", list: "list"}
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    kind = kinds.get(type(value), "number")
    return {"key": key, "kind": kind, "value": text, "changed": value != usual}


def _table(rules: HouseRules, name: str) -> Json:
    model = type(rules)
    return {
        "key": name,
        "title": model.plain_name(name),
        "meaning": translated(model.model_fields[name].description or ""),
        "entries": {entry: str(value) for entry, value in getattr(rules, name).items()},
    }


def _on_the_shelf(rules: HouseRules, name: str, rule: HouseRule) -> Json:
    formulas = {
        **rule.formulas,
        **rule.counters,
        **({"forbid": rule.forbid} if rule.forbid else {}),
    }
    return {
        "key": f"{_SHELF}.{name}",
        "title": translated(rule.title),
        "on": name in rules.house_rules,
        "formulas": [f"{parameter}: {formula}" for parameter, formula in formulas.items()],
        "constants": {
            each: str(rules.constants.get(each, n)) for each, n in rule.constants.items()
        },
    }


def shelf_title(rules: Model, key: str) -> str:
    """The title of the ready-made house rule that has this key in the sheet, or ''."""
    shelf = rules.SHELF if isinstance(rules, HouseRules) else {}
    return next((translated(r.title) for name, r in shelf.items() if key == f"{_SHELF}.{name}"), "")


def change(rules: Model, key: str, text: str) -> Json:
    """What was typed, as keywords for `change_rules`. No text takes a table's entry out."""
    name, dot, part = key.partition(".")
    if isinstance(rules, HouseRules) and dot and name == _SHELF:
        return _switched(rules, part, text == "true")
    if isinstance(rules, HouseRules) and dot and name in _TABLES:
        entry = _number_or_formula(text) if name == "constants" else text.strip()
        return {name: {part.strip(): None if entry == "" else entry}}
    row = next((row for row in _rows(rules) if row["key"] == key), None)
    if row is None:
        raise InputError(f"rules: {say('{value} is not known.', value=shown(key))}")
    if row["kind"] == "formula":
        return {key: _number_or_formula(text) if text.strip() else type(rules)().written()[key]}
    value = text if row["kind"] in ("text", "lines") else _literal(row, text)
    return {name: {part: value} if part else value}


def _switched(rules: HouseRules, name: str, on: bool) -> Json:
    others = [each for each in rules.house_rules if each != name]
    if on:
        return {_SHELF: [*others, name]}
    # Its constants go with it, unless another formula reads them.
    read = rules.model_copy(update={_SHELF: tuple(others)}).mentioned()
    own = rules.SHELF[name].constants if name in rules.SHELF else {}
    spare = dict.fromkeys(each for each in own if each in rules.constants and each not in read)
    return {_SHELF: others, **({"constants": spare} if spare else {})}


def _number_or_formula(text: str) -> int | list[int] | str:
    if not _NUMBERS.fullmatch(text := text.strip()):
        return text
    numbers = [int(number) for number in text.strip("[]").split(",")]
    return numbers if "," in text or "[" in text else numbers[0]


def _literal(row: Json, text: str) -> Any:
    bare_list = row["kind"] == "list" and not text.lstrip().startswith("[")
    written = f"[{text}]" if bare_list else text
    try:
        return parse_toml(f"value = {written}")["value"] if written.strip() else None
    except InputError:
        if bare_list and '"' in row["value"]:
            return [word.strip() for word in text.split(",")]
        cause = say("{it} is no value like {like}.", it=shown(text), like=row["value"] or 1)
        raise InputError(f"rules.{row['key']}: {cause}") from None
