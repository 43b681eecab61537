"""One game for a person: its history, and scenario files."""

from collections.abc import Callable
from typing import Any

#: Gives the class of the games that users hold, which lies above. `timesim/__init__.py` sets it.
public_game: Callable[[], type[Any]]
