"""Common slips in a game's code, told with the designer's own line and the way to write it."""

import linecache
import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import ParamSpec, TypeVar

from timesim.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")

#: By a piece of numpy's message, what has gone wrong.
_CAUSES = {
    "The truth value of a": (
        "a part holds many games at once, so Python's if, while, and, or, not, min and max cannot "
        "decide on it. Write np.where(condition, a, b) or where=condition; &, | and ~; "
        "np.minimum and np.maximum."
    ),
    "arrays can be converted to": (
        "a part holds many games at once, so it is no single number for int, range or a list. "
        "Index a numpy array with it, or loop to its .max() with where=."
    ),
    "could not be broadcast": (
        "these arrays have different axes. A part's last axis is the game, and a column has just "
        "the card's. To set one against the other, write as in self.cards.cost[:, None] <= coins."
    ),
    "read-only": (
        "this cannot be changed by hand. A column of the cards is fixed, and a pile with an order "
        "changes only by draw, move and the like."
    ),
}


class Slip(InputError, AssertionError):
    """A fault in a game's code. Studies raise it as the one error, and `kit.check` as the other."""

    has_place = False


def place(frames: Iterable[tuple[FrameType, int]]) -> tuple[str, str]:
    """Of the first of these frames that is the designer's: where it is, and its code."""
    for frame, line in frames:
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in ("timesim", "numpy"):
            file, method = frame.f_code.co_filename, frame.f_code.co_name
            # A notebook's cell has a made-up file.
            name = f"{Path(file).name}, " * (frame.f_globals.get("__file__") == file)
            return f"{name}line {line}, in {method}", linecache.getline(file, line).strip()
    return "", ""


def caller() -> tuple[str, str]:
    return place(walk_stack(sys._getframe()))


def told(where: str, code: str, cause: str) -> Slip:
    slip = Slip(f"{where}: {cause}" if where else cause, *[f"    {code}"] * bool(code))
    slip.has_place = True
    return slip


def explained(function: Callable[P, T]) -> Callable[P, T]:
    """For whatever calls a game's own code."""

    @wraps(function)
    def called(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except (ValueError, TypeError) as error:
            where, code = place(reversed([*walk_tb(error.__traceback__)]))
            if where and (cause := _cause(error)):
                raise told(where, code, cause) from None
            raise

    return called


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error) if isinstance(error, Slip) and not error.has_place else ""
    return next((cause for piece, cause in _CAUSES.items() if piece in str(error)), "")
