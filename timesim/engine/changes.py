"""Changes to rules as users name them: `travel_cost`, `deck.civil`, `cards.giza.hours`."""

import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any, get_args, get_origin

from timesim.engine.parameters import Model, plain
from timesim.errors import InputError, located, shown, suggest
from timesim.language import say
from timesim.language.english import folded

_STEP = re.compile(r"\[([0-9]{1,4})\]|([^.\[\]]+)")
_PATH = re.compile(r"[^.\[\]]+(\.[^.\[\]]+|\[[0-9]{1,4}\]){0,4}")
_OF_THE_TABLE = ("players", "setup")


def changed(model: type[Model], given: Mapping[str, Any], changes: object) -> dict[str, Any]:
    """`given` holds `players`, `rules` and `setup`, not yet checked. So does the result.

    A change names a rule, `players` or `setup`, or a path into one. A table that is given in part
    keeps its other entries, and an empty one takes them all out.
    """
    if not isinstance(changes, Mapping):
        raise InputError(say("must be a table of changes, not {it}.", it=shown(changes)))
    own = {"players": given["players"], "setup": deepcopy(plain(given["setup"])) or {}}
    rules = deepcopy(plain(given["rules"]))
    for key, value in changes.items():
        path = _path(model, key)
        with located(f"{str(key)[:60]}: "):
            if path[0] in _OF_THE_TABLE:
                _assign(own, path, plain(value))
            else:
                _change_rule(model, rules, path, plain(value))
    return {**own, "rules": rules}


def expanded(model: type[Model], rules: Any) -> Any:
    """Rules in which some names are paths, with those worked in."""
    if not isinstance(rules, Mapping):
        return rules
    paths = {k: v for k, v in rules.items() if _path(model, k)[1:] or _holds_cells(model, k, v)}
    if not paths:
        return rules
    whole = {key: value for key, value in rules.items() if key not in paths}
    for key, value in paths.items():
        with located(f"rules.{key[:60]}: "):
            whole = deepcopy(plain(whole))
            _change_rule(model, whole, _path(model, key), plain(value))
    return whole


def _path(model: type[Model], key: Any) -> list[Any]:
    if not isinstance(key, str):
        return [key]
    first, dot, rest = key.partition(".")
    field = model.model_fields.get(folded(first))
    if dot and field and get_origin(field.annotation) is dict:
        entry, _, part = rest.rpartition(".")
        if entry and part.isidentifier() and get_origin(get_args(field.annotation)[1]) is dict:
            return [folded(first), entry, part]
        return [folded(first), rest]  # a user's own name, whatever it holds
    if not _PATH.fullmatch(key):
        return [folded(key)]
    name, *steps = (int(step[1]) if step[1] else step[2] for step in _STEP.finditer(key))
    return [folded(str(name)), *steps]


def _holds_cells(model: type[Model], key: Any, value: Any) -> bool:
    """TOML reads `cards.giza.hours = 1` as tables within tables."""
    if not (isinstance(key, str) and folded(key) in model.TABLES and isinstance(value, Mapping)):
        return False
    return bool(value) and all(
        isinstance(row, Mapping) and all(isinstance(column, str) for column in row)
        for row in value.values()
    )


def _change_rule(model: type[Model], rules: dict[Any, Any], path: list[Any], value: Any) -> None:
    name, *rest = path
    for key in [key for key in rules if isinstance(key, str) and key != name == folded(key)]:
        rules[name] = rules.pop(key)
    table = name.removesuffix("_file") if isinstance(name, str) else name
    if not rest and _holds_cells(model, name, value):
        for row, cells in value.items():
            for column, cell in cells.items():
                _change_rule(model, rules, [name, row, column], cell)
    elif rest and name in model.TABLES:
        whole = model.read(rules, "rules")
        rules.pop(f"{name}_file", None)
        rules[name] = whole.with_entry(name, rest, value)
    else:
        rules.pop(f"{table}_file" if name == table else table, None)
        if rest and name in model.model_fields and not isinstance(rules.get(name), list | dict):
            # A default or a preset is written out, so that a part of it can change.
            whole = model.read({name: rules[name]} if name in rules else {})
            rules[name] = whole.written().get(name)
        if not rest and isinstance(value, dict) and not value:
            rules.pop(name, None)  # an empty table means none, as in a variant without `forbid`
        _assign(rules, path, value)


def _key(table: dict[Any, Any], step: Any) -> Any:
    """The table's own spelling of a name."""
    if step in table or not isinstance(step, str):
        return step
    return folded(step) if folded(step) in table else step


def _assign(table: Any, path: list[Any], value: Any) -> None:
    step, *rest = path
    if isinstance(table, dict) and not isinstance(step, int):
        step = _key(table, step)
        if rest and step not in table:
            if isinstance(rest[0], int):
                raise InputError(
                    f"{say('{it} is not set.', it=shown(step))} {suggest(step, table)}"
                )
            table[step] = {}
    elif not isinstance(step, int):
        raise InputError(say("{it} has no part named {name}.", it=shown(table), name=shown(step)))
    elif not isinstance(table, list) or step >= len(table):
        raise InputError(say("there is no entry [{n}] in {it}.", n=step, it=shown(table)))
    if rest:
        _assign(table[step], rest, value)
    elif isinstance(value, dict) and isinstance(table, dict) and isinstance(table.get(step), dict):
        for key, part in value.items():
            key, old = _key(table[step], key), table[step].get(_key(table[step], key))
            nested = isinstance(old, dict) and isinstance(part, dict)
            table[step][key] = old | part if nested else part
    else:
        table[step] = value
