"""Playing what an audit asks for, round after round, and keeping it in a folder."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from timesim.formats.files import write_atomically
from timesim.lab.audit.inquiry import Inquiry, Task
from timesim.lab.audit.playing import Rows
from timesim.lab.run import scheduling
from timesim.lab.run.workers import Workers
from timesim.language import say

#: Whether to show a bar, or a function that is told which part of the work is done.
Progress = bool | Callable[[float], object] | None
Wanted = Callable[[], Iterable[tuple[Inquiry, Task]]]

_FILE = re.compile(r"([0-9]+)-([a-z0-9]+)-[0-9]-[0-9]{5}\.npz")
_A_ROUND = 0.45  # of the work that is left, for want of knowing how many rounds will follow


@dataclass(frozen=True)
class Shelf:
    """The folder with a file for each task. `owner` marks them as one study's."""

    folder: Path
    owner: str

    def write(self, name: str, rows: Rows) -> None:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, owner=np.array(self.owner + name), **rows)
        write_atomically(self.folder / name, buffer.getvalue())

    def read(self, name: str) -> Rows | None:
        """None for a file that is missing, damaged or another study's."""
        try:
            with (self.folder / name).open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
                rows = dict(stored)
        except (OSError, ValueError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error):
            return None
        return rows if str(rows.pop("owner", "")) == self.owner + name else None

    def restore(self, inquiries: Sequence[Inquiry]) -> None:
        """Hand each inquiry all that the folder has of it."""
        names = sorted(path.name for path in self.folder.glob("*.npz"))
        _hand_over(
            inquiries, {n: rows for n in names if _FILE.fullmatch(n) and (rows := self.read(n))}
        )


def gather(
    inquiries: Sequence[Inquiry],
    wanted: Wanted,
    pool: Workers,
    progress: Progress,
    shelf: Shelf | None = None,
) -> None:
    """Play until nothing more is wanted. An interrupt leaves the inquiries what was finished."""
    users = [(f"bots: {each.match.bots[0].name}", each.match.bots[0]) for each in inquiries]
    report = progress if callable(progress) else lambda _part: None
    asked, left = set[str](), 1.0
    # A task that brings no rows is asked for again, and must not be played for ever.
    while tasks := {n: t for n, t in _named(inquiries, wanted()).items() if n not in asked}:
        asked |= tasks.keys()
        done = {name: rows for name in tasks if shelf and (rows := shelf.read(name))}
        # The longest first, so that no worker is left with one at the end.
        missing = sorted(tasks.keys() - done.keys(), key=lambda n: (-tasks[n].seconds, n))
        games, seconds = (
            sum(getattr(tasks[n], key) for n in missing) for key in ("games", "seconds")
        )
        share = left * _A_ROUND / (seconds or 1)
        try:
            with (
                scheduling.bar(games, shows_bar(progress), label=say("Audit")) as advance,
                closing(pool.map((tasks[name].call for name in missing), users)) as results,
            ):
                for name, rows in zip(missing, results, strict=True):
                    done[name] = _marked(rows, tasks[name])
                    if shelf:
                        shelf.write(name, done[name])
                    advance(tasks[name].games)
                    report(1 - (left := left - share * tasks[name].seconds))
        finally:
            _hand_over(inquiries, dict(sorted(done.items())))
    report(1.0)


def shows_bar(progress: Progress) -> bool | None:
    return False if callable(progress) else progress


def _named(inquiries: Sequence[Inquiry], wanted: Iterable[tuple[Inquiry, Task]]) -> dict[str, Task]:
    named, counts = {}, Counter[str]()
    for inquiry, task in wanted:
        look = f"{inquiries.index(inquiry)}-{task.experiment}-{task.look}"
        named[f"{look}-{counts[look]:05}.npz"] = task
        counts[look] += 1
    return named


def _marked(rows: Rows, task: Task) -> Rows:
    count = len(next(iter(rows.values())))
    marks = {"look": task.look, "looks": task.looks}
    return {**rows, **{name: np.full(count, value, np.int8) for name, value in marks.items()}}


def _hand_over(inquiries: Sequence[Inquiry], done: dict[str, Rows]) -> None:
    parts: dict[tuple[int, str], list[Rows]] = {}
    for name, rows in done.items():
        number, experiment, *_ = name.split("-")
        parts.setdefault((int(number), experiment), []).append(rows)
    for (index, experiment), own in parts.items():
        if index < len(inquiries):
            inquiries[index].add(experiment, own)
