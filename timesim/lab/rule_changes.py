"""Where two sets of rules differ, down to the single entry or table cell."""

import csv
from collections.abc import Iterator
from typing import Any

from timesim.engine.contract import Json
from timesim.formats.card_tables import NAME, card_id, word

#: A path, the value before, and the value after.
RuleChange = tuple[str, Any, Any]

_MOST_CELLS = 8  # with more changed, it is simply another table


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each single number, switch or text in the rules, by its path."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from leaves(part, f"{path}.{name}" if path else name)
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield from leaves(part, f"{path}[{index}]")
    else:
        yield path, value


def between(before: Json, after: Json, prefix: str = "") -> Iterator[RuleChange]:
    """The differences of two written sets of rules, each under the narrowest path that holds it.

    Examples
    --------
    >>> list(between({"deck": {"civil": 11}}, {"deck": {"civil": 5}}))
    [('deck.civil', 11, 5)]
    """
    for name in before | after:
        path, old, new = prefix + name, before.get(name), after.get(name)
        if old == new:
            continue
        if isinstance(old or {}, dict) and isinstance(new or {}, dict) and (old or new):
            yield from between(old or {}, new or {}, f"{path}.")
        else:
            yield from _entries(path, old, new) or _cells(path, old, new) or [(path, old, new)]


def _entries(path: str, old: Any, new: Any) -> list[RuleChange]:
    """The one entry in which two lists differ."""
    if not (isinstance(old, list) and isinstance(new, list) and len(old) == len(new)):
        return []
    pairs = enumerate(zip(old, new, strict=True))
    found = [(f"{path}[{index}]", a, b) for index, (a, b) in pairs if a != b]
    return found if len(found) == 1 else []


def _cells(path: str, old: Any, new: Any) -> list[RuleChange]:
    """The few cells in which two CSV tables with the same rows differ."""
    if not (isinstance(old, str) and isinstance(new, str) and "\n" in old):
        return []
    tables = [list(csv.DictReader(text.splitlines(keepends=True))) for text in (old, new)]
    names = [[next(iter(row.values())) for row in table] for table in tables]
    if names[0] != names[1]:
        return []
    if old.startswith(f"{NAME},"):  # a kit game's cards go by their names
        names[0] = list(map(card_id, names[0]))
    found = [
        (f"{path}.{name}.{word(column)}", a.get(column), b.get(column))
        for name, a, b in zip(names[0], *tables, strict=True)
        for column in a | b
        if (a.get(column) or "") != (b.get(column) or "")
    ]
    return found if len(found) <= _MOST_CELLS else []
