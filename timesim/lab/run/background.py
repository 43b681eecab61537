"""A study that is played in another process, while this one goes on with its work."""

import threading
from collections.abc import Callable
from contextlib import closing
from typing import Generic

from timesim.lab.run import scheduling
from timesim.lab.run.parts import Part
from timesim.lab.run.pools import Processes
from timesim.lab.run.workers import Workers
from timesim.lab.studies.designs import Design, S


class Background(Generic[S]):
    """Calls `on_study` with the games so far, and at the end `on_end` with any failure.

    Both are called on another thread, and neither is called once `stop` has returned.
    """

    def __init__(
        self,
        design: Design[S],
        on_study: Callable[[S], None],
        on_end: Callable[[Exception | None], None],
    ) -> None:
        self._design, self._on_study, self._on_end = design, on_study, on_end
        self._pool = Processes(1)
        self._lock, self._stopped = threading.RLock(), False
        self._thread = threading.Thread(target=self._run, name="timesim-study", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """End the other process, even in the middle of a batch."""
        with self._lock:
            if not self._stopped:
                self._stopped = True
                self._pool.stop()

    def wait(self, seconds: float | None = None) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self) -> None:
        design, failure = self._design, None
        parts: list[list[Part]] = [[] for _ in design.matches]
        pace = scheduling.Pace(first=20, seconds=1.0, growth=3)
        try:
            pool = Workers(self._pool)
            with closing(scheduling.stream(design.jobs, design.games, pool, pace=pace)) as run:
                for number, part in run:
                    parts[number].append(part)
                    if number == len(parts) - 1:
                        study = design.study(parts)
                        with self._lock:
                            if self._stopped:
                                return
                            self._on_study(study)
        except Exception as error:
            failure = error
        with self._lock:
            if not self._stopped:
                self.stop()
                self._on_end(failure)
