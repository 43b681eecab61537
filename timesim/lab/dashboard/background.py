"""A study that is played in other processes, while this one goes on with its work."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing

from timesim.lab.run.pools import Processes
from timesim.lab.run.workers import Workers
from timesim.lab.studies.designs import Design, S, new_runner

THREAD = "timesim-study"
#: Makes a call, unless the work has been stopped.
Tell = Callable[[Callable[[], None]], None]


class Background:
    """Work on another thread. Nothing is told any more once `stop` has returned.

    Parameters
    ----------
    work
        Is handed the processes to play in, and a `Tell` for its news.
    on_end
        Is called last, with any failure.
    processes
        How many.
    """

    def __init__(
        self,
        work: Callable[[Processes, Tell], None],
        on_end: Callable[[Exception | None], None],
        processes: int = 1,
    ) -> None:
        self._work, self._on_end, self._pool = work, on_end, Processes(processes)
        self._lock, self._stopped = threading.RLock(), False
        self._thread = threading.Thread(target=self._run, name=THREAD, daemon=True)

    def start(self) -> None:
        """Begin, and return at once."""
        self._thread.start()

    def stop(self) -> None:
        """End the other processes, even in the middle of a batch."""
        with self._lock:
            if not self._stopped:
                self._stopped = True
                self._pool.stop()

    def wait(self, seconds: float | None = None) -> bool:
        """Block until the work has ended. False if the time ran out first."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _tell(self, news: Callable[[], None]) -> None:
        with self._lock:
            if not self._stopped:
                news()

    def _run(self) -> None:
        failure = None
        try:
            self._work(self._pool, self._tell)
        except Exception as error:
            failure = error
        with self._lock:
            if not self._stopped:
                self.stop()
                self._on_end(failure)


def growing(design: Design[S], pool: Processes) -> Iterator[S]:
    """The study of the games so far, about once a second for each of its matches."""
    for match in design.matches.values():
        match.engine.check()
    runner, jobs = new_runner(Workers(pool), False), design.jobs
    runner.seconds = 1.0
    with closing(runner.stream(jobs)) as played:
        for name, _ in played:
            if name == [*jobs][-1] and (study := design.study(runner.parts)) is not None:
                yield study
