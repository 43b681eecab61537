"""Spreading games over time, cores and machines. How they are split never changes a result."""

import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import accumulate
from typing import Any, Protocol

from timesim.engine.parameters import plain
from timesim.errors import InputError, shown
from timesim.lab.run.parts import Part

MAX_WORKERS = 1024
Task = tuple[int, Callable[..., Part], tuple[Any, ...]]  # the job's number, and a call
Done = tuple[int, Part, float]  # the job's number, its games, and the seconds that they took


class Playable(Protocol):
    @property
    def batch_size(self) -> int: ...

    @property
    def quick(self) -> bool: ...

    def task(self, deals: range) -> tuple[Callable[..., Part], tuple[Any, ...]]: ...


class Pace:
    """How many games to play at once. Large batches are faster, but an interrupt loses more."""

    def __init__(self, first: int = 100, seconds: float = 10.0, growth: int = 8) -> None:
        self.size, self._seconds, self._growth = first, seconds, growth

    def note(self, games: int, seconds: float) -> None:
        # Much of a batch's time does not depend on its size, so even a rather slow one grows.
        if seconds < 3 * self._seconds:
            factor = min(max(self._seconds / max(seconds, 1e-3), 1.5), self._growth)
            self.size = max(self.size, int(games * factor))


class Workers:
    """Who plays: this process, several through joblib, or whatever has `submit`, such as Dask."""

    def __init__(self, workers: Any) -> None:
        self._pool: Any = workers if hasattr(workers, "submit") else None
        number = plain(workers)
        if self._pool is not None:
            self.size = max(sum(self._pool.nthreads().values()), 1) if self._is_dask else 1
        elif type(number) is int and number == -1:
            from joblib import cpu_count

            self.size = cpu_count()
        elif type(number) is int and 1 <= number <= MAX_WORKERS:
            self.size = number
        else:
            raise InputError(
                f"workers: must be a whole number from 1 to {MAX_WORKERS}, -1 for all cores, "
                f"or a Dask Client, not {shown(workers)}."
            )

    @property
    def cores(self) -> int:
        """How many of this machine's it may use later, when a cluster may be gone."""
        return self.size if self._pool is None else 1

    @property
    def _is_dask(self) -> bool:
        return hasattr(self._pool, "nthreads")

    def run(self, tasks: Iterable[Task], most: int) -> Generator[Done]:
        """The outcomes of at most so many tasks, in order. Only a few are taken ahead."""
        if self._pool is not None:
            yield from self._submitted(tasks)
        elif (size := min(self.size, most)) <= 1:
            yield from map(_timed, tasks)
        else:
            from joblib import Parallel, delayed

            parallel = Parallel(size, return_as="generator", batch_size=1, max_nbytes=None)
            outcomes = parallel(map(delayed(_timed), tasks))
            try:
                for outcome in outcomes:  # noqa: UP028  (closed below, in silence)
                    yield outcome
            finally:
                with warnings.catch_warnings(action="ignore"):
                    outcomes.close()

    def _submitted(self, tasks: Iterable[Task]) -> Iterator[Done]:
        futures: deque[Any] = deque()
        try:
            for task in tasks:
                call = _Call(task)
                futures.append(
                    self._pool.submit(call, **({"pure": False} if self._is_dask else {}))
                )
                if len(futures) >= (2 * self.size if self._is_dask else 1):
                    yield futures[0].result()
                    futures.popleft()
            while futures:
                yield futures[0].result()
                futures.popleft()
        finally:
            for future in futures:
                future.cancel()


class _Call:
    """A task in one piece. Dask would take a tuple with a function in it for part of a graph."""

    def __init__(self, task: Task) -> None:
        self.task = task

    def __call__(self) -> Done:
        return _timed(self.task)


def _timed(task: Task) -> Done:
    number, play, arguments = task
    began = time.perf_counter()
    return number, play(*arguments), time.perf_counter() - began


def stream(
    jobs: Sequence[Playable],
    games: int,
    pool: Workers,
    done: Sequence[int] | None = None,
    pace: Pace | None = None,
) -> Generator[tuple[int, Part]]:
    """Each job's games in order, beyond those that are `done`. All jobs advance in step."""
    reached = list(done or [0] * len(jobs))
    most = min(job.batch_size for job in jobs)
    pace = pace or (Pace(most) if all(job.quick for job in jobs) else Pace())
    lanes = -(-pool.size // len(jobs))  # runs of one job that are played at the same time

    def tasks() -> Iterator[Task]:
        while (start := min(reached)) < games:
            ahead = min((n for n in reached if n > start), default=games)
            left = ahead - start
            runs = max(round(left / pace.size / lanes), -(-left // (most * lanes))) * lanes
            runs = -(-left // most) if ahead < games else min(runs, left)
            for run in range(min(lanes, runs)):
                deals = range(start + left * run // runs, start + left * (run + 1) // runs)
                for number, job in enumerate(jobs):
                    if reached[number] == deals.start:
                        reached[number] = deals.stop
                        yield number, *job.task(deals)

    with closing(pool.run(tasks(), games * len(jobs))) as outcomes:
        for number, part, seconds in outcomes:
            pace.note(len(part), seconds)
            yield number, part


def play(
    jobs: Sequence[Playable], games: int, pool: Workers, progress: bool | None, whole: bool = False
) -> list[list[Part]]:
    """Each job's parts. An interrupt leaves what all have finished, unless only `whole` will do."""
    parts: list[list[Part]] = [[] for _ in jobs]
    try:
        with bar(games * len(jobs), progress) as advance, closing(stream(jobs, games, pool)) as run:
            for number, part in run:
                parts[number].append(part)
                advance(len(part))
    except KeyboardInterrupt:
        if whole or not all(parts):
            raise
        parts = in_step(parts)
        finished = sum(map(len, parts[0]))
        print(f"Interrupted. Keeping {finished:,} of {games:,} games.", file=sys.stderr)
    return parts


def in_step(parts: Sequence[Sequence[Part]]) -> list[list[Part]]:
    """Without the parts that not every job has played."""
    ends = [[0, *accumulate(map(len, own))] for own in parts]
    common = max(set(ends[0]).intersection(*ends))
    return [list(own[: at.index(common)]) for own, at in zip(parts, ends, strict=True)]


@contextmanager
def bar(total: int, progress: bool | None, done: int = 0) -> Iterator[Callable[[int], object]]:
    """By default there is one in notebooks and terminals."""
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if not progress:
        yield lambda _games: None
        return
    from tqdm.auto import tqdm

    with tqdm(total=total, initial=done, unit=" games", leave=False) as shown_bar:
        yield shown_bar.update
