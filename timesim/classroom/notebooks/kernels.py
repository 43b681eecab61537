"""The visitors' kernels: how many there are, and when each is ended."""

import asyncio
import os
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

GONE_SECONDS = 300  # without a connection; long enough to outlast a gap in the Wi-Fi
GONE_SECONDS_IF_FULL = 60
_KERNEL_IN_PATH = re.compile(r"/api/kernels/([^/]+)")


@dataclass
class Kernels:
    #: Voilà's.
    manager: Any
    #: Visitors who have a place, but whose page is still being made.
    arriving: int = 0
    #: The kernels of those among them who have one already.
    starting: set[str] = field(default_factory=set)
    #: A whole class starts at once, and kernels that share too few cores would all time out.
    door: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(os.cpu_count() or 1))
    _ending: set[str] = field(default_factory=set)

    @property
    def count(self) -> int:
        return len(set(self.manager.list_kernel_ids()) - self.starting) + self.arriving

    def has_ended(self, path: str) -> bool:
        """Whether it asks for a kernel that is gone, which Jupyter answers with a traceback."""
        found = _KERNEL_IN_PATH.search(path)
        return found is not None and (found[1] not in self.manager or found[1] in self._ending)

    async def end_idle(self, idle_seconds: float, full: bool) -> None:
        manager = self.manager
        gone = min(GONE_SECONDS_IF_FULL if full else GONE_SECONDS, idle_seconds)
        for name in manager.list_kernel_ids():
            if name in self.starting or name in self._ending or name not in manager:
                continue
            model, kernel = manager.kernel_model(name), manager.get_kernel(name)
            idle = (datetime.now(UTC) - kernel.last_activity).total_seconds()
            allowed = idle_seconds if model["connections"] else gone
            if idle > allowed or not await kernel.is_alive():
                await self.end(name)

    async def end(self, kernel: str) -> None:
        if kernel in self.manager and kernel not in self._ending:
            self._ending.add(kernel)
            try:
                await self.manager.shutdown_kernel(kernel, now=True)
            finally:
                self._ending.discard(kernel)
