"""How much one server takes on. Each limit is well above a class's needs."""

import sys
from contextlib import suppress

MESSAGE_BYTES = 64 * 2**10
#: A page that sends faster than this, for longer than a burst, is answered more slowly.
MESSAGES_PER_SECOND, BURST = 50, 200
#: Messages that a page has yet to take. Beyond them it is dropped, and connects again.
BACKLOG = 200
PAGES, NOTEBOOK_PAGES = 1000, 40
PUPILS = 5000
TABLES, TABLES_PER_PUPIL = 20_000, 500
DECKS = 50

#: A page is pinged so often, and is gone after a silence of several pings.
PING_SECONDS, SILENCE_SECONDS = 20, 75

_FILES_WANTED = 8192
#: Tornado waits with `select` there, which fails for all sockets once there are more.
_SOCKETS_ON_WINDOWS = 512
_FILES_IN_RESERVE, _FILES_PER_KERNEL = 96, 16


def raise_open_files() -> int:
    """Ask for more open files than the 256 that macOS gives unasked. Returns how many there are."""
    if sys.platform == "win32":
        return _SOCKETS_ON_WINDOWS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return _FILES_WANTED
    wanted = _FILES_WANTED if hard == resource.RLIM_INFINITY else min(hard, _FILES_WANTED)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def most_pages(open_files: int) -> int:
    return open_files - _FILES_IN_RESERVE


def most_connections(open_files: int) -> int:
    """Those of open pages, and of pages that are loading."""
    return open_files - _FILES_IN_RESERVE // 2


def files_suffice(open_files: int, pages: int, kernels: int) -> bool:
    """Beyond that a visitor is asked to wait, since a server without files would hang."""
    return _FILES_IN_RESERVE + pages + _FILES_PER_KERNEL * kernels <= open_files
