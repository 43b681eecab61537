"""The one runner: it plays what a study asks for, but for the games that it has already.

How the games are spread over time, cores and machines never changes a result.
"""

import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate

from timesim.errors import shown
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part, joined
from timesim.lab.run.progress import Bulletin, bar
from timesim.lab.run.workers import Workers

#: Whether to show a bar, or a function that is told which part of the work is done.
Progress = bool | Callable[[float], object] | None
Jobs = Mapping[str, Job]
_Done = tuple[str, Part, float]  # the job's name, its games, and the seconds that they took
_TOO_EARLY = 0.7  # with so much left to do, the time that it will take cannot be told


@dataclass
class Runner:
    """Plays jobs by name. A name stands for the same games whenever it is asked for."""

    pool: Workers
    progress: Progress = False
    #: Gets a match's bots ready before they play, such as by training them.
    prepare: Callable[[Match], object] = lambda _match: None
    #: By job, its games so far, in order.
    parts: dict[str, list[Part]] = field(default_factory=dict)
    #: Is handed each new part, after its job's name and the number of its first game.
    keep: Callable[[str, int, Part], object] | None = None
    #: How long a batch should take. Large ones are faster, but an interrupt loses more.
    seconds: float = 10.0
    _left: float = 1.0  # of the whole study
    _bulletin: Bulletin | None = None
    _began: float = field(default_factory=time.monotonic)

    def play(self, jobs: Jobs, share: float = 1.0) -> dict[str, Part]:
        """All games of each job. `share` is their part of what the study has left to do."""
        total, done = sum(job.games for job in jobs.values()), sum(map(self.done, jobs))
        with (
            bar(total, done < total and shows_bar(self.progress), done) as advance,
            closing(self.stream(jobs)) as played,
        ):
            for _, part in played:
                advance(len(part))
                done += len(part)
                self._report(self._left * (1 - share * done / total))
        self.advance(share)
        return {name: joined(self.parts[name]) for name in jobs}

    def advance(self, share: float) -> None:
        """That part of what the study had left to do is done."""
        self._left *= 1 - share
        self._report(self._left)

    @contextmanager
    def bulletin(self) -> Iterator[Bulletin]:
        """For a long study, a place to show what it has found so far. It is gone afterwards."""
        given = self.progress
        shown = given if isinstance(given, Bulletin) else Bulletin.where_wanted(shows_bar(given))
        self._bulletin = shown
        try:
            yield shown
        finally:
            self._bulletin = None
            shown.close()

    def _report(self, left: float) -> None:
        if self._bulletin:
            spent = time.monotonic() - self._began
            self._bulletin.expect(spent * left / (1 - left) if left < _TOO_EARLY else None)
        if callable(self.progress):
            self.progress(1 - left)

    def done(self, name: str) -> int:
        return sum(map(len, self.parts.get(name, ())))

    def stream(self, jobs: Jobs) -> Generator[tuple[str, Part]]:
        """The missing games, as they finish. Jobs of one length advance in step."""
        missing = {name: job for name, job in jobs.items() if self.done(name) < job.games}
        by_length: dict[int, dict[str, Job]] = {}
        for name, job in missing.items():
            by_length.setdefault(job.games, {})[name] = job
            if job.needs_bots:
                self.prepare(job.table)
        sizes = {name: job.first_batch(self.seconds) for name, job in missing.items()}
        calls = (c for group in by_length.values() for c in self._calls(group, sizes, len(missing)))
        with closing(self.pool.map(calls, _users_code(missing))) as outcomes:
            for name, part, seconds in outcomes:
                # Much of a batch's time does not depend on its size, so even a slow one grows.
                if seconds < 3 * self.seconds:
                    factor = min(max(self.seconds / max(seconds, 1e-3), 1.5), 8)
                    sizes[name] = max(sizes[name], int(len(part) * factor))
                if self.keep:
                    self.keep(name, self.done(name), part)
                self.parts.setdefault(name, []).append(part)
                yield name, part

    def _calls(self, jobs: Jobs, sizes: Mapping[str, int], among: int) -> Iterator[partial[_Done]]:
        reached, games = {name: self.done(name) for name in jobs}, next(iter(jobs.values())).games
        most = min(job.batch_size for job in jobs.values())
        while (start := min(reached.values())) < games:
            lanes = -(-self.pool.size // among)  # runs of one job that are played at the same time
            ahead = min((n for n in reached.values() if n > start), default=games)
            left, size = ahead - start, min(sizes[name] for name in jobs)
            runs = max(round(left / size / lanes), -(-left // (most * lanes))) * lanes
            runs = -(-left // most) if ahead < games else min(runs, left)
            for run in range(min(lanes, runs)):
                rows = range(start + left * run // runs, start + left * (run + 1) // runs)
                for name, job in jobs.items():
                    if reached[name] == rows.start:
                        reached[name] = rows.stop
                        yield partial(_timed, name, job.call(rows))


def shows_bar(progress: Progress) -> bool | None:
    return False if callable(progress) else progress


def _timed(name: str, play: Callable[[], Part]) -> _Done:
    began = time.perf_counter()
    return name, play(), time.perf_counter() - began


def _users_code(jobs: Jobs) -> Iterator[tuple[str, object]]:
    for job in jobs.values():
        yield from ((f"bots: {bot.name}", bot) for bot in job.table.bots)
        yield from ((f"metrics: {shown(name)}", metric) for name, metric in job.metrics.items())


def in_step(parts: Mapping[str, list[Part]], names: list[str]) -> list[Part]:
    """Of each named job, the games that all of them have played. Empty if there are none."""
    own = [parts.get(name, []) for name in names]
    ends = [[0, *accumulate(map(len, each))] for each in own]
    if not (common := max(set(ends[0]).intersection(*ends))):
        return []
    return [joined(each[: at.index(common)]) for each, at in zip(own, ends, strict=True)]
