"""A Dask cluster as a pool. Its workers may come and go while it works."""

import logging
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from timesim.errors import InputError, shown
from timesim.extras import need
from timesim.lab.run.pools import Pool, WorkersLost

RECOUNT_SECONDS = 0.25
#: What a client raises once its scheduler is gone depends on how much of that it has noticed.
_DISCONNECTED = Exception


class Cluster(Pool):
    def __init__(self, client: Any) -> None:
        self._client, self._counted = client, time.monotonic()
        self._address = getattr(client.scheduler, "address", None)
        self._count()

    def _count(self) -> None:
        with self._connected():
            self.size = max(sum(self._client.nthreads().values()), 1)
        self._counted = time.monotonic()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except _DISCONNECTED as error:
            place = f" at {self._address}" if self._address else ""
            raise WorkersLost(f"workers: the Dask scheduler{place} is gone.") from error

    @property
    def window(self) -> int:
        # An adaptive cluster grows only while it sees calls waiting.
        return 2 * self.size + 2

    def submit(self, call: Callable[[], Any]) -> Any:
        with self._connected():
            return self._client.submit(call, key=f"timesim-{uuid.uuid4().hex}")

    def wait(self, future: Any, seconds: float) -> bool:
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            self._count()
        with self._connected(), suppress(TimeoutError, CancelledError):
            future.exception(timeout=seconds)
        return bool(future.done())

    def lost(self, future: Any) -> bool:
        from distributed import KilledWorker

        with self._connected():
            if future.status == "error":
                return isinstance(future.exception(), KilledWorker)
            return bool(future.cancelled())

    def result(self, future: Any) -> Any:
        if future.status == "error":
            return future.result()
        with self._connected():
            return future.result()

    def recover(self) -> None:
        self._count()

    def release(self, unfinished: list[Any]) -> None:
        for future in unfinished:
            future.release()


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client of that scheduler for the command line, where Dask's own log would be noise."""
    try:
        distributed = need("distributed", "cluster", "--scheduler")
    except ModuleNotFoundError as error:
        raise InputError(str(error)) from None
    try:
        client = distributed.Client(address, timeout=10)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"--scheduler: cannot reach {shown(address)}: {error}") from None
    logging.disable()  # for good: Dask goes on about a lost scheduler until the process ends
    try:
        if not client.nthreads():
            print("The scheduler has no workers yet. Waiting for one.", file=sys.stderr)
        yield client
    finally:
        with suppress(_DISCONNECTED):
            client.close()
