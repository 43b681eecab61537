"""What every kind of pool offers to `Workers`, and the pool of this machine's processes."""

import atexit
import os
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from typing import Any

import psutil

from timesim.errors import InputError

IDLE_SECONDS = 300  # after which an unused process ends
_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR", "NUMBA")


class WorkersLost(InputError):
    """The workers or their scheduler are gone, and trying again did not help."""


class Pool(ABC):
    """Runs calls elsewhere, for the length of one `Workers.map`."""

    #: How many calls it can run at the same time.
    size = 1

    @property
    def window(self) -> int:
        """How many calls to hand it before the first one's result is there."""
        return 1 if self.size == 1 else 2 * self.size

    @abstractmethod
    def submit(self, call: Callable[[], Any]) -> Any:
        """A future for the call."""

    def wait(self, future: Any, seconds: float) -> bool:
        """Whether the future is done within that time."""
        return bool(futures.wait([future], seconds).done)

    def lost(self, future: Any) -> bool:
        """Whether it has ended with neither a result nor an error of the call's own."""
        return False

    def result(self, future: Any) -> Any:
        return future.result()

    def recover(self) -> None:  # noqa: B027
        """Get ready to run lost calls again, or raise `WorkersLost`."""

    def release(self, unfinished: list[Any]) -> None:
        """The map is over, and nobody waits for these futures any more."""
        for future in unfinished:
            future.cancel()


class CallersExecutor(Pool):
    """A caller's own executor, which is given one call at a time."""

    def __init__(self, executor: futures.Executor) -> None:
        self._executor = executor

    def submit(self, call: Callable[[], Any]) -> Any:
        return self._executor.submit(call)


class Processes(Pool):
    """Processes on this machine. They are replaced if one dies, and end when this process does."""

    def __init__(self, size: int, niceness: int = 0) -> None:
        self.size, self.stopped, self._niceness = size, False, niceness
        self._executor: Any = None
        self._started, self._paths = 0.0, list[str]()
        self._lock = threading.RLock()

    def submit(self, call: Callable[[], Any]) -> Any:
        with self._lock:
            if self.stopped:
                raise WorkersLost("workers: they were stopped.")
            self._executor = self._executor or self._start()
            try:
                return self._executor.submit(call)
            except futures.BrokenExecutor:  # one has died since the last call
                self._kill()
                self._executor = self._start()
                return self._executor.submit(call)

    def _start(self) -> Any:
        import loky

        self._started, self._paths = time.time(), [os.getcwd(), *sys.path]
        share = str(max(loky.cpu_count() // self.size, 1))
        limits = [*(f"{name}_NUM_THREADS" for name in _THREAD_LIMITS), "VECLIB_MAXIMUM_THREADS"]
        return loky.ProcessPoolExecutor(
            self.size,
            timeout=IDLE_SECONDS,
            initializer=_serve,
            initargs=(os.getpid(), self._niceness),
            env={name: os.environ.get(name, share) for name in limits},
        )

    def lost(self, future: Any) -> bool:
        return future.done() and isinstance(future.exception(), futures.BrokenExecutor)

    def recover(self) -> None:
        self._kill()

    def release(self, unfinished: list[Any]) -> None:
        if not all(future.done() for future in unfinished):
            self._kill()

    def stop(self) -> None:
        """End the processes for good, even in the middle of a call. Any thread may do so."""
        with self._lock:
            self.stopped = True
            self._kill()

    def _kill(self) -> None:
        with self._lock:
            if self._executor:
                self._executor.shutdown(kill_workers=True)
                self._executor = None

    def outdated(self) -> bool:
        """Whether new processes would import other code than these have: a bot may be edited."""
        if self._paths != [os.getcwd(), *sys.path]:
            return True
        for module in list(sys.modules.values()):
            with suppress(OSError, TypeError, KeyError):
                path = vars(module)["__file__"]
                if "site-packages" not in path and os.stat(path).st_mtime > self._started:
                    return True
        return False


class ReusedProcesses(Processes):
    """Processes that wait for the next map, because starting them takes a second or so."""

    def release(self, unfinished: list[Any]) -> None:
        super().release(unfinished)
        dismiss_idle()
        _idle.append(self)


_idle: list[ReusedProcesses] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # they are the parent's


def processes(needed: int, most: int) -> ReusedProcesses:
    """The idle processes if they will do, or else new ones."""
    with suppress(IndexError):
        pool = _idle.pop()
        if needed <= pool.size <= most and not pool.outdated():
            return pool
        pool.stop()
    return ReusedProcesses(needed)


@atexit.register  # later, while Python is being taken apart, loky would complain
def dismiss_idle() -> None:
    """End the processes that are waiting for more work."""
    with suppress(IndexError):
        while True:
            _idle.pop().stop()


def _serve(parent: int, niceness: int) -> None:
    """The start of a worker. Ctrl-C is the parent's business, and no worker outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()


def _follow(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    os._exit(1)
