"""Slow work, such as a bot's thinking, kept off the thread that answers clicks."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

T = TypeVar("T")


def run(
    executor: Executor | None,
    work: Callable[[], T],
    finish: Callable[[Callable[[], T]], None],
) -> None:
    """Do `work` on the executor, and then call `finish` on the event loop that is running now.

    `finish` gets a function that returns the result, or raises what the work raised. Without an
    executor or a loop, as in a script, all happens in place.
    """
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        loop = None
    if executor is None or loop is None:
        finish(work)
        return

    def done(future: "asyncio.Future[T]") -> None:
        if not future.cancelled():
            finish(future.result)

    loop.run_in_executor(executor, work).add_done_callback(done)
