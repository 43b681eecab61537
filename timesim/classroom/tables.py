"""The class's tables. Every change is stored before any page is shown it."""

import asyncio
import hashlib
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from timesim.classroom import codes, limits, played
from timesim.classroom.pupils import Pupils
from timesim.classroom.records import Scenario, TableRecord
from timesim.classroom.store import Store
from timesim.classroom.terminal import log_error
from timesim.classroom.workers import Workers
from timesim.errors import InputError
from timesim.language import say
from timesim.play.game import Game
from timesim.ui.table import Table

BOT_PAUSE_SECONDS = 0.9  # so that each move can be followed
BOT_RETRY_SECONDS = 5


class OpenTable:
    """A table in memory. Its bots move while some page looks at it."""

    def __init__(self, tables: "Tables", record: TableRecord, game: Game) -> None:
        self._tables, self._first = tables, record
        #: Called after each change, once it is stored.
        self.watchers: list[Callable[[], None]] = []
        self.used = time.monotonic()
        self._timer: asyncio.TimerHandle | None = None
        # By the clock, so that a click from before a restart counts on no later position.
        first = time.time_ns() // 1000
        self.table = Table(game, record.bots, drives_bots=True, revision=first)
        self.table.session.history.reseat(names=dict(record.names))
        self.table.observe(self._changed)
        self.refresh()

    @property
    def record(self) -> TableRecord:
        return self._tables.record(self._first.code) or self._first

    def watch(self, watcher: Callable[[], None]) -> None:
        self.watchers.append(watcher)
        self._time_the_bot()

    def unwatch(self, watcher: Callable[[], None]) -> None:
        self.watchers.remove(watcher)
        self.used = time.monotonic()

    def refresh(self) -> None:
        """Take up the teacher's pause, and show the table again, with its pupils' nicknames."""
        self.table.paused = self.record.waiting or self._tables.holds(self.record)

    def seat(self, pupils: Mapping[str, int], bots: Mapping[str, Any]) -> None:
        """Who sits at a shared table from now on."""
        changed = replace(self.record, pupils=dict(pupils), bots=dict(bots), changed=time.time())
        self._tables.keep(changed)
        self.table.seat(bots)
        self.refresh()

    def _changed(self) -> None:
        history, record = self.table.session.history, self.record
        seated = replace(record, bots=dict(history.seats.bots), names=dict(history.seats.names))
        if (changed := played.updated(seated, history)) != record:
            self._tables.keep(replace(changed, changed=time.time()))
        for watcher in list(self.watchers):
            watcher()
        self._time_the_bot()

    def _time_the_bot(self, seconds: float = BOT_PAUSE_SECONDS) -> None:
        if self._timer:
            self._timer.cancel()
        table = self.table
        # A bot's move would end a wish to undo before the others could answer it.
        if self.watchers and table.bot_to_move() and table.bots_go_on and not table.wish:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._move_bot)

    def _move_bot(self) -> None:
        def attempt(step: Callable[[], None]) -> None:
            try:
                step()
            except Exception as error:  # a killed worker or a full disk, which may pass
                log_error(f"the bot at table {self.record.code}", error)
                self._time_the_bot(BOT_RETRY_SECONDS)

        self.choose_queue("bot")
        attempt(lambda: self.table.move_bot(attempt))

    def choose_queue(self, request: object) -> None:
        """For the slow work of the next request, which is of that type."""
        table, workers = self.table, self._tables.workers
        if request == "bot":
            table.executor = workers.for_bot(table.bot_to_move(), table.session.engine)
        else:
            table.executor = workers.searching if request == "hint" else workers.slow

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.table.close()


class Tables:
    """The records of all tables, and the games of those that are open."""

    def __init__(self, store: Store, pupils: Pupils, workers: Workers) -> None:
        self._store, self.pupils, self.workers = store, pupils, workers
        #: The teacher's pause.
        self.paused = False
        self._scenarios = {scenario.digest: scenario.text for scenario in store.all(Scenario)}
        self._records = {r.code: r for r in sorted(store.all(TableRecord), key=lambda r: r.opened)}
        self._latest = {(r.owner, r.slot): r.code for r in self._records.values()}
        pupils.make_up_for({n for r in self for n in (r.owner, *r.pupils.values()) if n})
        self._open: dict[str, OpenTable] = {}

    def __iter__(self) -> Iterator[TableRecord]:
        """Oldest first."""
        return iter(list(self._records.values()))

    def record(self, code: str) -> TableRecord | None:
        return self._records.get(code.strip().upper())

    def scenario(self, record: TableRecord) -> str:
        """Raises `InputError` if a damaged file has lost it."""
        if record.scenario not in self._scenarios:
            cause = say("Its rules are missing from the class's folder.")
            raise InputError(say("This game cannot be opened again: {cause}", cause=cause))
        return self._scenarios[record.scenario]

    def watched(self, record: TableRecord) -> bool:
        return record.code in self._open and bool(self._open[record.code].watchers)

    def holds(self, record: TableRecord) -> bool:
        """Whether the pause holds for it. The teacher's own boards go on, for the projector."""
        return self.paused and (record.shared or self.pupils[record.owner].in_class)

    def open(self, record: TableRecord) -> OpenTable:
        if record.code not in self._open:
            game = played.replayed(record, self.scenario(record))
            self._open[record.code] = OpenTable(self, record, game)
        return self._open[record.code]

    def own(self, owner: int, slot: str) -> OpenTable | None:
        """A pupil's latest table of a page, if there is one that can go on."""
        code = self._latest.get((owner, slot))
        try:
            return self.open(self._records[code]) if code else None
        except InputError as error:
            log_error(f"table {code}", error)
            return None

    def add(
        self,
        game: Game,
        scenario: str,
        title: str,
        *,
        owner: int = 0,
        slot: str = "",
        pupils: Mapping[str, int] | None = None,
        bots: Mapping[str, Any] | None = None,
        names: Mapping[str, str] | None = None,
        replaces: str = "",
    ) -> OpenTable:
        """A new table for a game that was dealt from that scenario."""
        owned = owner and sum(record.owner == owner for record in self._records.values())
        if len(self._records) >= limits.TABLES or owned >= limits.TABLES_PER_PUPIL:
            raise InputError(say("There are too many tables. Tell your teacher."))
        digest = hashlib.sha256(scenario.encode(errors="replace")).hexdigest()[:20]
        if digest not in self._scenarios:
            self._store.put(Scenario(digest, scenario))
            self._scenarios[digest] = scenario
        while (code := codes.new_table_code()) in self._records:
            pass
        now = time.time()
        record = TableRecord(code, owner, slot, title, digest, game.players, game.seed, now, now)
        record = replace(record, pupils=dict(pupils or {}), bots=dict(bots or {}))
        record = replace(record, names=dict(names or {}), replaces=replaces)
        self._open[code] = OpenTable(self, record, game)  # which stores it
        self._latest[owner, slot] = code
        return self._open[code]

    def keep(self, record: TableRecord) -> None:
        self._store.put(record)
        self._records[record.code] = record

    def bring_back(self, record: TableRecord) -> None:
        """Make it the latest of its owner's tables of that page again."""
        self.open(record)
        self.keep(replace(record, opened=time.time()))
        self._latest[record.owner, record.slot] = record.code

    def refresh(self, pupil: int | None = None) -> None:
        """The open tables at which this pupil sits, or all of them."""
        for table in list(self._open.values()):
            if pupil is None or pupil in (table.record.owner, *table.record.pupils.values()):
                table.refresh()

    def close_unused(self, seconds: float) -> None:
        """Free the memory of those that no page has shown for so long. They can open again."""
        for code, table in list(self._open.items()):
            if not table.watchers and time.monotonic() - table.used >= seconds:
                self._open.pop(code).close()
