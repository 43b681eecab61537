"""A rule's value from text: a field of the dashboard, a `--set` option, or a study's label."""

import ast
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
