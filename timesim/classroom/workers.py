"""The processes in which bots think and simulations run, so that the event loop never waits."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, TypeVar

from timesim import bots as bot_library
from timesim.bots.base import Random
from timesim.bots.greedy import Greedy
from timesim.engine.contract import Engine
from timesim.lab.run.pickling import PickledCall
from timesim.lab.run.pools import Processes

Value = TypeVar("Value")


class WorkQueue(Executor):
    """A pool of processes, as the event loop and the boards take one."""

    def __init__(self, size: int, niceness: int) -> None:
        self.pool = Processes(size, niceness)

    def submit(self, fn: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Future[Value]:
        future: Future[Value] = self.pool.submit(PickledCall(partial(fn, *args, **kwargs)))
        return future

    async def compute(self, function: Callable[..., Value], *arguments: Any) -> Value:
        return await asyncio.wrap_future(self.submit(function, *arguments))


class Workers:
    """Three queues, so that no bot's move queues behind a search, nor that behind 10,000 games."""

    def __init__(self) -> None:
        spare_cores = max(1, min((os.cpu_count() or 1) - 1, 4))
        self.quick = WorkQueue(1, niceness=5)
        self.searching = WorkQueue(spare_cores, niceness=10)
        self.slow = WorkQueue(spare_cores, niceness=19)

    def for_bot(self, bot: Any, engine: Engine[Any]) -> WorkQueue:
        plain = bot is None or isinstance(bot_library.seat([bot], engine)[0], Random | Greedy)
        return self.quick if plain else self.searching

    def close(self) -> None:
        """Work that is under way is not waited for."""
        for queue in (self.quick, self.searching, self.slow):
            queue.pool.stop()
