"""Duels of bots that are pupils' code, in a process of their own and against a clock.

That keeps a bot's loop or crash from the tournament. It is no sandbox: the code has the rights of
whoever starts it, which is why a class server takes none.

The two processes exchange lines of JSON. Before a bot's code runs, the inner one says whose it is
and how long it may take. So the outer one knows whom to blame for a silence.
"""

import json
import os
import queue
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from threading import Thread
from typing import IO, Any

import numpy as np

from timesim import bots as bot_library
from timesim.bots.base import Bot, Misplay
from timesim.bots.function import Function
from timesim.classroom.lessons import rates
from timesim.classroom.lessons.entries import Entry
from timesim.engine.batch import Array, Batch, Ints
from timesim.engine.contract import Engine, Json
from timesim.errors import InputError
from timesim.language import numeral, say, speaking, spoken

#: As on a chess clock, a bot has so many seconds, and each move earns some of them back.
SECONDS, SECONDS_PER_MOVE = 5.0, 0.05
_LONGEST_REASON = 300


class Disqualified(Exception):
    """A bot has put itself out of the tournament."""

    def __init__(self, name: str, why: str) -> None:
        super().__init__(name, why)
        self.name, self.why = name, why


def cannot_load(name: str, cause: object) -> Disqualified:
    return Disqualified(
        name, say("It cannot be loaded: {cause}", cause=str(cause)[:_LONGEST_REASON])
    )


class Referee:
    """The outer side. It starts the process anew whenever a bot has ended it."""

    def __init__(self, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._process: subprocess.Popen[str] | None = None
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()

    def duel(self, game: str, one: Entry, other: Entry, seed: int, deals: int) -> Array:
        """Like `rates.duel`. Raises `Disqualified` for the bot that keeps it from being played."""
        order = {"game": game, "entries": [asdict(one), asdict(other)], "seed": seed}
        self._send({**order, "deals": deals, "seconds": self._seconds, "language": spoken()})
        running, allowed = "", None
        while True:
            try:
                line = self._lines.get(timeout=allowed)
            except queue.Empty:
                self.close()
                limit = numeral(self._seconds, "g")
                why = say("It took too long. The time limit is {limit} seconds.", limit=limit)
                raise Disqualified(running, why) from None
            if not line:
                self.close()
                if not running:
                    raise InputError(say("The process that plays the bots has stopped."))
                raise Disqualified(running, say("It stopped the program."))
            news = json.loads(line)
            if "out" in news:
                raise Disqualified(*news["out"])
            if "shares" in news:
                return np.array(news["shares"])
            running, allowed = news["running"], news["allowed"]

    def _send(self, order: Json) -> None:
        if self._process is None:
            command, pipe = [sys.executable, "-m", __name__], subprocess.PIPE
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
            )
            self._lines = queue.SimpleQueue()
            Thread(target=_pass_on, args=(self._process.stdout, self._lines), daemon=True).start()
        with suppress(OSError):  # its end will be read soon
            print(json.dumps(order), file=self._process.stdin, flush=True)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            with suppress(OSError):
                assert process.stdin
                process.stdin.close()


def _pass_on(stream: IO[str], lines: "queue.SimpleQueue[str]") -> None:
    """An empty line marks the end."""
    with stream:
        for line in stream:
            lines.put(line)
    lines.put("")


# The inner side.


@dataclass
class _Clock:
    name: str
    most: float
    left: float
    tell: Callable[..., None]

    @contextmanager
    def running(self, moves: int) -> Iterator[None]:
        allowed = self.left + moves * SECONDS_PER_MOVE
        began, worked = time.monotonic(), time.process_time()
        self.tell(running=self.name, allowed=allowed)
        yield
        # Waiting counts for little, since a busy machine makes an honest bot wait too.
        used = max(time.process_time() - worked, (time.monotonic() - began) / 10)
        self.left = max(0, min(self.most, allowed - used))
        self.tell(running="", allowed=None)


class _Timed(Bot):
    """A pupil's function, loaded and asked only while its clock runs."""

    batch_size = 16  # games at a time, so that a fault shows soon

    def __init__(self, entry: Entry, clock: _Clock) -> None:
        self._clock, scope = clock, dict[str, Any]()
        with clock.running(0):
            try:
                exec(compile(entry.source, entry.name, "exec"), scope)
                self._bot = Function(scope[entry.function])
            except Exception as error:
                raise cannot_load(entry.name, f"{type(error).__name__}: {error}") from None

    def describe(self) -> Json:
        return {"name": self._clock.name}

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        with self._clock.running(len(games)):
            try:
                return self._bot.choose(engine, state, games, decisions)
            except Misplay as error:
                fault = error.fault[:_LONGEST_REASON]
                raise Disqualified(
                    self.name, say("It made a mistake: {fault}", fault=fault)
                ) from None


def _serve() -> None:
    # What a bot prints or reads must not get between the two processes.
    orders, news = (open(os.dup(number), mode) for number, mode in enumerate("rw"))  # noqa: SIM115
    for number in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), number)
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()

    def listen() -> None:
        _pass_on(orders, lines)
        os._exit(0)  # the notebook has gone, and a bot may still be in its loop

    def tell(**fields: object) -> None:
        print(json.dumps(fields), file=news, flush=True)

    Thread(target=listen, daemon=True).start()
    while line := lines.get():
        order = json.loads(line)
        try:
            with speaking(order["language"]):
                tell(shares=_duel(order, tell).tolist())
        except Disqualified as out:
            tell(out=[out.name, out.why])


def _duel(order: Json, tell: Callable[..., None]) -> Array:
    one, other = (
        _Timed(entry, _Clock(entry.name, order["seconds"], order["seconds"], tell))
        if entry.source
        else bot_library.bot("greedy", **entry.weights)
        for entry in (Entry(**fields) for fields in order["entries"])
    )
    return rates.duel(order["game"], one, other, order["seed"], order["deals"])


if __name__ == "__main__":
    _serve()
