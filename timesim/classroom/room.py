"""A server's settings and pages, and the kernels of its visitors."""

import asyncio
import os
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from timesim.classroom.programme import Page

GONE_SECONDS = 300  # without a connection; long enough to outlast a gap in the Wi-Fi
GONE_SECONDS_IF_FULL = 60


@dataclass
class Room:
    pages: list[Page]
    scratch: Path
    language: str
    token: str
    base_url: str
    most_visitors: int
    idle_seconds: float
    kernels: Any = None
    #: Visitors who have a place, but whose page is still being made.
    arriving: int = 0
    #: The kernels of those among them who have one already.
    starting: set[str] = field(default_factory=set)
    #: A whole class starts at once, and kernels that share too few cores would all time out.
    door: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(os.cpu_count() or 1))
    _ending: set[str] = field(default_factory=set)

    @property
    def full(self) -> bool:
        settled = set(self.kernels.list_kernel_ids()) - self.starting
        return len(settled) + self.arriving >= self.most_visitors

    async def end_idle_kernels(self) -> None:
        gone = min(GONE_SECONDS_IF_FULL if self.full else GONE_SECONDS, self.idle_seconds)
        for name in self.kernels.list_kernel_ids():
            if name in self.starting or name in self._ending or name not in self.kernels:
                continue
            model, kernel = self.kernels.kernel_model(name), self.kernels.get_kernel(name)
            idle = (datetime.now(UTC) - kernel.last_activity).total_seconds()
            allowed = self.idle_seconds if model["connections"] else gone
            if idle > allowed or not await kernel.is_alive():
                await self.end(name)

    async def end(self, kernel: str) -> None:
        if kernel in self.kernels and kernel not in self._ending:
            self._ending.add(kernel)
            try:
                await self.kernels.shutdown_kernel(kernel, now=True)
            finally:
                self._ending.discard(kernel)
