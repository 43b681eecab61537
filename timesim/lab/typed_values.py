"""Rules as they are typed: in the dashboard, a `--set` option, a study's label, or a call."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from timesim.errors import InputError
from timesim.formats.toml import parse_toml

_PLAIN = (int, float, str, list, dict)


def value_of(text: Any) -> Any:
    """The value that the text spells as in TOML or Python. Anything else, such as a formula, stays.

    Examples
    --------
    >>> value_of("[4, 5]"), value_of("True"), value_of("min(usual, 8)")
    ([4, 5], True, 'min(usual, 8)')
    """
    if not isinstance(text, str):
        return text
    with suppress(InputError):
        # TOML would read the formula 1000-10-10 as a date, and go on after a line break.
        if len(table := parse_toml(f"v = {text}")) == 1 and isinstance(table["v"], _PLAIN):
            return table["v"]
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        if (value := ast.literal_eval(text)) is None or isinstance(value, _PLAIN):
            return value
    return text


def as_keywords(named: Mapping[str, Any]) -> str:
    """The values as arguments of a call. Paths are no names in Python, so they go in a dict."""
    plain = [f"{name}={value!r}" for name, value in named.items() if name.isidentifier()]
    paths = {name: value for name, value in named.items() if not name.isidentifier()}
    return ", ".join([*plain, f"**{paths!r}"] if paths else plain)
