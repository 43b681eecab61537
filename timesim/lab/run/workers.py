"""Running calls in this process, in several, or on a cluster, with the results in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice
from multiprocessing import current_process
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from timesim.engine.parameters import plain
from timesim.errors import InputError, shown
from timesim.lab.run import pools
from timesim.lab.run.cluster import Cluster
from timesim.lab.run.pickling import PickledCall, Unsendable
from timesim.lab.run.pools import Pool, WorkersLost
from timesim.language import say

MAX_WORKERS = 1024
MAX_LOSSES = 3  # of one call, before it counts as the cause
_POLL_SECONDS = 0.25
T = TypeVar("T")
Named = Iterable[tuple[str, object]]


class Workers:
    """Who does the work.

    Parameters
    ----------
    workers
        A number of processes, where 1 is this one and -1 means all cores; a Dask `Client`; or
        another `Workers`.

    Examples
    --------
    >>> list(Workers(2).map(partial(pow, 2, n) for n in range(4)))
    [1, 2, 4, 8]
    """

    def __init__(self, workers: Any) -> None:
        self._pool: Pool | None = None
        self._processes = 1
        if isinstance(workers, Workers):
            self._pool, self._processes = workers._pool, workers._processes
        elif isinstance(workers, Pool):
            self._pool = workers
        elif hasattr(workers, "submit"):
            kind = Cluster if hasattr(workers, "nthreads") else pools.CallersExecutor
            self._pool = kind(workers)
        else:
            asked = _number_of_processes(workers)
            self._processes = 1 if current_process().daemon else asked  # which may have no children

    @property
    def size(self) -> int:
        """How many calls run at the same time. A cluster's size changes as workers join."""
        return self._pool.size if self._pool else self._processes

    @property
    def cores(self) -> int:
        """How many of this machine's it may use later, when a cluster may be gone."""
        return self._processes

    def map(self, calls: Iterable[Callable[[], T]], named: Named = ()) -> Generator[T]:
        """The result of each call, in order. Closing the generator abandons the rest.

        Parameters
        ----------
        calls
            Functions without arguments, such as `partial(play, deals)`. Only a few are taken ahead
            of the results. One whose worker dies is run again, so it must be safe to repeat.
        named
            The user's own objects in the calls, each with its place for an error, such as
            `("bots: mine", bot)`. They are looked at only if a call cannot be sent.

        Raises
        ------
        InputError
            If a call cannot be sent, or the workers are lost for good. A call's own error is
            raised as it is.
        """
        waiting = iter(calls)
        first = [] if self._pool else list(islice(waiting, self._processes))
        if not self._pool and len(first) <= 1:
            yield from map(_with_one_thread, chain(first, waiting))
            return
        try:
            yield from _in_order(self._take(len(first)), chain(first, waiting))
        except Unsendable as error:
            problems = list(self._unsendable(named)) or [
                _refusal("workers: " + say("the work"), error)
            ]
            raise InputError(*problems) from None

    def _take(self, needed: int) -> Pool:
        return self._pool or pools.processes(needed, self._processes)

    def _unsendable(self, named: Named) -> Iterator[str]:
        for place, thing in {(place, id(it)): (place, it) for place, it in named}.values():
            try:
                with closing(_in_order(self._take(1), iter([partial(id, thing)]))) as results:
                    next(results)
            except Unsendable as error:
                yield _refusal(place, error)


def _with_one_thread(call: Callable[[], T]) -> T:
    """Beside matrices as small as ours, numpy's further threads would only spin."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        return call()


_thread_pools = cache(ThreadpoolController)


def _number_of_processes(workers: object) -> int:
    number = plain(workers)
    if type(number) is int and number == -1:
        from loky import cpu_count

        return int(cpu_count())
    if type(number) is int and 1 <= number <= MAX_WORKERS:
        return number
    raise InputError(
        f"workers: must be a whole number from 1 to {MAX_WORKERS}, -1 for all cores, "
        f"or a Dask Client, not {shown(workers)}."
    )


def _refusal(place: str, error: Unsendable) -> str:
    return say(
        "{it} cannot be sent to other processes ({error}). "
        "Use workers=1, or let it open or import what it needs when it is called.",
        it=place,
        error=error,
    )


@dataclass
class _Sent:
    call: PickledCall[Any]
    future: Any
    losses: int = 0


def _in_order(pool: Pool, calls: Iterator[Callable[[], T]]) -> Generator[T]:
    sent: deque[_Sent] = deque()
    try:
        while True:
            for call in map(PickledCall, islice(calls, max(pool.window - len(sent), 0))):
                sent.append(_Sent(call, pool.submit(call)))
            if not sent:
                return
            if not pool.wait(sent[0].future, _POLL_SECONDS):
                continue  # the window may have grown
            if pool.lost(sent[0].future):
                _send_again(pool, sent)
            else:
                yield pool.result(sent.popleft().future)
    finally:
        pool.release([each.future for each in sent])


def _send_again(pool: Pool, sent: deque[_Sent]) -> None:
    pool.recover()
    sent[0].losses += 1
    if sent[0].losses >= MAX_LOSSES:
        cause = say(
            "a worker died {n} times over the same games. Memory may have run out, or a bot or a "
            "metric may crash it.",
            n=MAX_LOSSES,
        )
        raise WorkersLost(f"workers: {cause}")
    for each in sent:
        if pool.lost(each.future):
            each.future = pool.submit(each.call)
