"""What goes wrong in a server, told to the teacher's terminal and not to the pupil."""

import sys
from functools import lru_cache


def log_error(place: str, error: BaseException) -> None:
    """One line and no traceback, since the terminal may be on the projector."""
    print_once(f"{place}: {type(error).__name__}: {error}")


@lru_cache(maxsize=256)  # what is tried again and again would fill the screen
def print_once(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
