"""A class's load on `timesim serve`, from real websocket clients: python -m benchmarks.visitors

Pairs of pupils play at shared tables, half of them each game, while a teacher's page is open, ten
more pupils play against the computer, and one keeps running 10,000 games. The moves were found
beforehand, so that the clients take little of the machine. A move counts as answered when both
devices have its frame.
"""

import argparse
import asyncio
import json
import random
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import psutil
from websockets.asyncio.client import ClientConnection, connect

import timesim
from timesim.classroom import store
from tools.classroom import Device, Json, Server, served

GAMES = ("khronos", "trekking")
AGAINST_THE_COMPUTER = 10
#: Tables start at up to so many moves into their games, so that long logs are measured too.
HEAD_START = 40


class Client:
    """An open page, which keeps the latest message of each type."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._news = socket, asyncio.Condition()
        self.latest: dict[str, Json] = {}
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, device: Device, page: str, first: str) -> "Client":
        options: dict[str, Any] = {"proxy": None, "ping_interval": None, "open_timeout": 120}
        url = device.socket_url(page)
        client = cls(await connect(url, additional_headers=device.headers, **options))
        await client.until(lambda: first in client.latest)
        return client

    async def _read(self) -> None:
        async for text in self._socket:
            message = json.loads(text)
            async with self._news:
                self.latest[message["type"]] = message
                self._news.notify_all()

    async def until(self, holds: Callable[[], bool]) -> None:
        async with asyncio.timeout(120), self._news:
            await self._news.wait_for(holds)

    async def reach(self, played: int) -> None:
        await self.until(
            lambda: self.latest.get("frame", {}).get("frame", {}).get("played") == played
        )

    async def send(self, kind: str, **content: object) -> None:
        await self._socket.send(json.dumps({"type": kind, **content}))

    async def play(self, move: str) -> None:
        revision = self.latest["frame"]["frame"]["revision"]
        await self.send("board", request={"type": "play", "move": move, "revision": revision})

    async def close(self) -> None:
        self._reading.cancel()
        await self._socket.close()


class Pair:
    """Two devices at a table, and the moves of its game with the seat of each."""

    def __init__(self, clients: list[Client], moves: list[tuple[int, str]]) -> None:
        self.clients, self._moves, self._played = clients, moves, 0

    async def move(self) -> float | None:
        """The seconds until both have seen it, or `None` if the game is over."""
        if self._played == len(self._moves):
            return None
        seat, move = self._moves[self._played]
        self._played += 1
        began = time.perf_counter()
        await self.clients[seat].play(move)
        for client in self.clients:
            await client.reach(self._played)
        return time.perf_counter() - began

    async def keep_playing(self, pace: float, end: float) -> list[float]:
        waits, due = [], time.monotonic() + random.uniform(0, pace)
        while due < end:
            await asyncio.sleep(due - time.monotonic())
            if (wait := await self.move()) is not None:
                waits.append(wait)
            due += pace
        return waits


async def seat_pair(server: Server, number: int) -> Pair:
    name = GAMES[number % len(GAMES)]
    devices = [Device(server).join(f"Pupil {2 * number + seat}") for seat in range(2)]
    path = devices[0].new_table(f"game/{name}")
    clients = [await Client.open(device, path, "seating") for device in devices]
    for client in clients:
        await client.reach(0)
    with closing(sqlite3.connect(server.home / "data" / store.FILE)) as kept:
        query = "SELECT seed FROM tables WHERE code = ?"
        (seed,) = kept.execute(query, [path.partition("/")[2]]).fetchone()
    game = timesim.new(name, seed=seed)
    moves: list[tuple[int, str]] = []
    while not game.over and len(moves) < HEAD_START + 30:
        account = game.play(random.choice(game.legal_moves()))
        moves.append((int(account.player[1:]) - 1, account.move))
    pair = Pair(clients, moves)
    for _ in range(random.randrange(min(HEAD_START, len(moves) // 2))):
        await pair.move()
    return pair


async def keep_bots_busy(server: Server) -> None:
    """A pupil who ends each turn at once, so that a bot thinks about every second."""
    client = await Client.open(
        Device(server).join(f"Solo {random.random():.6f}"), "game/khronos", "frame"
    )

    def my_turn() -> bool:
        return not client.latest["frame"]["frame"]["idle"]

    while True:
        await client.until(my_turn)
        view = client.latest["frame"]["frame"]["view"]
        await client.play(view["pending"].get("options", ["end"])[0])
        await asyncio.sleep(5)


async def keep_simulating(server: Server) -> None:
    client = await Client.open(Device(server).join("Ten thousand"), "lesson/03-is-it-fair", "place")
    while True:
        await client.send("activity", activity="more-games", request={"variant": 0, "size": 3})
        await asyncio.sleep(1)  # a press while it is at work is ignored


def megabytes(*processes: psutil.Process) -> float:
    """Resident memory, which counts the libraries that they share once for each."""
    return float(sum(process.memory_info().rss for process in processes)) / 1e6


async def measure(server: Server, tables: int, seconds: float, pace: float, alone: bool) -> None:
    process = psutil.Process(server.process.pid)
    teacher = await Client.open(Device(server).teach(), "teacher", "overview")
    pairs = [await seat_pair(server, number) for number in range(tables // 10 or 1)]
    few, first = len(pairs), megabytes(process)
    pairs += [await seat_pair(server, number) for number in range(few, tables)]
    each = (megabytes(process) - first) / max(2 * (tables - few), 1)
    others = [keep_bots_busy(server) for _ in range(AGAINST_THE_COMPUTER * (not alone))]
    tasks = [*map(asyncio.create_task, others + ([] if alone else [keep_simulating(server)]))]
    await asyncio.sleep(pace)
    cpu, end = sum(process.cpu_times()[:2]), time.monotonic() + seconds
    waits = [
        w for ws in await asyncio.gather(*(p.keep_playing(pace, end) for p in pairs)) for w in ws
    ]
    cpu = sum(process.cpu_times()[:2]) - cpu
    everything = megabytes(process, *process.children(recursive=True))
    percentiles = [1000 * wait for wait in statistics.quantiles(waits, n=100)]
    print(f"{2 * tables} pupils at {tables} tables, {len(waits)} moves in {seconds:g} s")
    print(f"memory: {everything:.0f} MB with all workers, {megabytes(process):.0f} MB the server")
    print(f"a further visitor: {each:.2f} MB")
    print(f"a move is answered in: median {percentiles[49]:.0f} ms, 95% {percentiles[94]:.0f} ms")
    print(f"the server's CPU time: {1000 * cpu / len(waits):.1f} ms a move, all else included")
    for task in tasks:
        task.cancel()
    for client in [teacher, *(client for pair in pairs for client in pair.clients)]:
        with suppress(OSError):
            await client.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pace", type=float, default=5, help="seconds between a table's moves")
    parser.add_argument("--alone", action="store_true", help="without bots and the simulation")
    options = parser.parse_args()
    random.seed(1)
    with tempfile.TemporaryDirectory() as home, served(Path(home)) as server:
        asyncio.run(measure(server, **vars(options)))


if __name__ == "__main__":
    main()
