"""The processes in which bots think and simulations run, so that the event loop never waits."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from functools import partial
from threading import Thread
from typing import Any, ParamSpec, TypeVar

from timesim import bots as bot_library
from timesim.bots.base import Random
from timesim.bots.greedy import Greedy
from timesim.engine.contract import Engine
from timesim.lab.run.pickling import PickledCall

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Lane(Executor):
    """Processes that start when they are first needed, and again if one of them is killed."""

    def __init__(self, size: int, niceness: int) -> None:
        self._size, self._niceness = size, niceness
        self._pool: ProcessPoolExecutor | None = None

    def submit(
        self, fn: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Value]:
        call = PickledCall(partial(fn, *args, **kwargs))
        if self._pool:
            try:
                return self._pool.submit(call)
            except BrokenExecutor:
                self._pool.shutdown(wait=False)
        # Not forked: a copy of the server would keep its port and its pupils' sockets open.
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(self._size, context, _begin, (self._niceness,))
        return self._pool.submit(call)

    async def compute(self, function: Callable[..., Value], *arguments: Any) -> Value:
        return await asyncio.wrap_future(self.submit(function, *arguments))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self._pool:
            self._pool.shutdown(wait, cancel_futures=cancel_futures)


class Workers:
    """Three lanes, so that no bot's move queues behind a search, nor that behind 10,000 games."""

    def __init__(self) -> None:
        spare_cores = max(1, min((os.cpu_count() or 1) - 1, 4))
        self.quick = Lane(1, niceness=5)
        self.searching = Lane(spare_cores, niceness=10)
        self.slow = Lane(spare_cores, niceness=19)

    def for_bot(self, bot: Any, engine: Engine[Any]) -> Lane:
        plain = bot is None or isinstance(bot_library.seat([bot], engine)[0], Random | Greedy)
        return self.quick if plain else self.searching

    def close(self) -> None:
        """Work that is under way is not waited for."""
        for process in multiprocessing.active_children():
            process.terminate()
        for lane in (self.quick, self.searching, self.slow):
            lane.shutdown(cancel_futures=True)


def _begin(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    if hasattr(os, "nice"):
        os.nice(niceness)
    Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(0)
