"""Spreading games over time, cores and machines. How they are split never changes a result."""

import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, Protocol

from timesim import bots
from timesim.errors import shown
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part
from timesim.lab.run.workers import Workers as Workers

Done = tuple[int, Part, float]  # the job's number, its games, and the seconds that they took


class Playable(Protocol):
    """Games that can be played in runs. It may also have a `Job`'s `metrics` and `source`."""

    @property
    def match(self) -> Match: ...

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


def _timed(number: int, play: Callable[..., Part], arguments: tuple[Any, ...]) -> Done:
    began = time.perf_counter()
    return number, play(*arguments), time.perf_counter() - began


def prepare(
    jobs: Sequence[Playable], pool: Workers, progress: bool | None, folder: Path | None = None
) -> None:
    """Let the bots that learn find or train their weights. `folder` keeps them for next time."""
    for job in jobs:
        if getattr(job, "source", None) is None:  # or else stored moves are only repeated
            bots.prepare(job.match.bots, job.match.engine, pool, progress, folder)


def stream(
    jobs: Sequence[Playable],
    games: int,
    pool: Workers,
    done: Sequence[int] | None = None,
    pace: Pace | None = None,
) -> Generator[tuple[int, Part]]:
    """Each job's games in order, beyond those that are `done`. All jobs advance in step."""
    prepare(jobs, pool, progress=False)
    reached = list(done or [0] * len(jobs))
    most = min(job.batch_size for job in jobs)
    pace = pace or (Pace(most) if all(job.quick for job in jobs) else Pace())

    def calls() -> Iterator[Callable[[], Done]]:
        while (start := min(reached)) < games:
            lanes = -(-pool.size // len(jobs))  # runs of one job that are played at the same time
            ahead = min((n for n in reached if n > start), default=games)
            left = ahead - start
            runs = max(round(left / pace.size / lanes), -(-left // (most * lanes))) * lanes
            runs = -(-left // most) if ahead < games else min(runs, left)
            for run in range(min(lanes, runs)):
                deals = range(start + left * run // runs, start + left * (run + 1) // runs)
                for number, job in enumerate(jobs):
                    if reached[number] == deals.start:
                        reached[number] = deals.stop
                        yield partial(_timed, number, *job.task(deals))

    with closing(pool.map(calls(), _users_code(jobs))) as outcomes:
        for number, part, seconds in outcomes:
            pace.note(len(part), seconds)
            yield number, part


def _users_code(jobs: Sequence[Playable]) -> Iterator[tuple[str, object]]:
    for job in jobs:
        yield from ((f"bots: {bot.name}", bot) for bot in job.match.bots)
        yield from ((f"metrics: {shown(k)}", v) for k, v in getattr(job, "metrics", {}).items())


def play(
    jobs: Sequence[Playable], games: int, pool: Workers, progress: bool | None, whole: bool = False
) -> list[list[Part]]:
    """Each job's parts. An interrupt leaves what all have finished, unless only `whole` will do."""
    prepare(jobs, pool, progress)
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
def bar(
    total: int, progress: bool | None, done: int = 0, label: str = "", unit: str = "games"
) -> Iterator[Callable[[int], object]]:
    """A progress bar, as a function that advances it. By default, in notebooks and terminals."""
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if not progress:
        yield lambda _games: None
        return
    from tqdm.auto import tqdm

    with tqdm(
        total=total, initial=done, desc=label or None, unit=f" {unit}", leave=False
    ) as shown_bar:
        yield shown_bar.update
