"""Reading the fields of a message from a page, which may hold anything."""

from collections.abc import Mapping
from typing import Any, TypeVar

from timesim.errors import InputError
from timesim.language import say

Value = TypeVar("Value")


def nonsense() -> InputError:
    return InputError(say("This page sent something that makes no sense. Reload it."))


def field(message: Mapping[str, Any], key: str, kind: type[Value]) -> Value:
    value = message.get(key)
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise nonsense()
    return value


def index(message: Mapping[str, Any], key: str, count: int) -> int:
    """A place in a list of that length."""
    if not 0 <= (number := field(message, key, int)) < count:
        raise nonsense()
    return number
