"""The class's tables. Every change is stored before any page is shown it."""

import asyncio
import hashlib
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from timesim.classroom import codes, deals, limits
from timesim.classroom.pupils import Pupils
from timesim.classroom.records import Scenario, TableRecord
from timesim.classroom.store import Store
from timesim.classroom.terminal import complain
from timesim.classroom.workers import Workers
from timesim.engine.contract import Json
from timesim.engine.workshop import workshop
from timesim.errors import IllegalMove, InputError
from timesim.language import say
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui.table import Table, secrets

BOT_PAUSE_SECONDS = 0.9  # so that each move can be followed
BOT_RETRY_SECONDS = 5


def replayed(record: TableRecord, scenario: str) -> Game:
    """The record's game. Raises `InputError` if today's rules refuse one of its moves."""
    game = deals.deal(scenario, record.players, record.seed)
    history = session(game).history
    history.cursor = 0
    try:
        for move in record.moves:
            history.extend(history.now.after(move))
    except IllegalMove as refusal:
        raise InputError(say("This game cannot be opened again: {cause}", cause=refusal)) from None
    history.cursor = record.played
    return game


def glance(game: Game) -> Json:
    """How it stands, in no language yet. Its stage is the first plain number that it labels."""
    now, puzzle = session(game).history.now, game.puzzle
    # Not a snapshot: the pages are about to be shown this view, so it costs nothing more.
    view, labels = secrets.seen(now, ()).view(), workshop(now.engine).LABELS
    stages = ([label, view[key]] for key, label in labels.items() if type(view.get(key)) is int)
    return {
        "game": game.name,
        "scores": now.engine.scores(now.state)[:, 0].tolist(),
        "stage": next(stages, None),
        "decider": now.decider,
        "over": now.over,
        "winners": view["winners"],
        "solved": puzzle and puzzle.solved,
    }


class OpenTable:
    """A table in memory. Its bots move while some page looks at it."""

    def __init__(self, tables: "Tables", record: TableRecord, game: Game) -> None:
        self._tables, self.record = tables, record
        #: Called after each change, once it is stored.
        self.watchers: list[Callable[[], None]] = []
        self.used = time.monotonic()
        self._timer: asyncio.TimerHandle | None = None
        # By the clock, so that a click from before a restart counts on no later position.
        first = time.time_ns() // 1000
        self.table = Table(game, record.bots, drives_bots=True, revision=first)
        self.table.observe(self._changed)
        self.refresh()

    def watch(self, watcher: Callable[[], None]) -> None:
        self.watchers.append(watcher)
        self._time_the_bot()

    def unwatch(self, watcher: Callable[[], None]) -> None:
        self.watchers.remove(watcher)
        self.used = time.monotonic()

    def refresh(self) -> None:
        """Take up the pupils' nicknames and the teacher's pause, and show the table again."""
        record, own, pupils = self.record, self.table.session, self._tables.pupils
        nicknames = {seat: pupils[number].nickname for seat, number in record.pupils.items()}
        own.names = {seat: name for seat, name in {**record.names, **nicknames}.items() if name}
        self.table.paused = record.waiting or self._tables.holds(record)

    def seat(self, pupils: Mapping[str, int], bots: Mapping[str, Any]) -> None:
        """Who sits at a shared table from now on."""
        changed = replace(self.record, pupils=dict(pupils), bots=dict(bots), changed=time.time())
        self._keep(changed)
        self.table.seat(bots)
        self.refresh()

    def _changed(self) -> None:
        own, record = self.table.session, self.record
        history = own.history
        changed = replace(
            record,
            moves=[history.nodes[number].moment.move for number in history.path[1:]],
            played=history.cursor,
            bots=dict(own.bots),
            names={} if record.shared else dict(own.names),
        )
        if changed != record or not record.glance:
            standing = glance(self.table.game)
            if record.glance.get("solved"):  # a puzzle stays solved, even if it is tried again
                standing["solved"] = True
            self._keep(replace(changed, changed=time.time(), glance=standing))
        for watcher in list(self.watchers):
            watcher()
        self._time_the_bot()

    def _keep(self, record: TableRecord) -> None:
        self._tables.keep(record)
        self.record = record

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
                complain(f"the bot at table {self.record.code}", error)
                self._time_the_bot(BOT_RETRY_SECONDS)

        self.choose_lane("bot")
        attempt(lambda: self.table.move_bot(attempt))

    def choose_lane(self, request: object) -> None:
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
        self._open: dict[str, OpenTable] = {}

    def __iter__(self) -> Iterator[TableRecord]:
        """Oldest first."""
        return iter(list(self._records.values()))

    def record(self, code: str) -> TableRecord | None:
        return self._records.get(code.strip().upper())

    def scenario(self, record: TableRecord) -> str:
        return self._scenarios[record.scenario]

    def watched(self, record: TableRecord) -> bool:
        return record.code in self._open and bool(self._open[record.code].watchers)

    def holds(self, record: TableRecord) -> bool:
        """Whether the pause holds for it. The teacher's own boards go on, for the projector."""
        return self.paused and (record.shared or self.pupils[record.owner].in_class)

    def open(self, record: TableRecord) -> OpenTable:
        if record.code not in self._open:
            game = replayed(record, self.scenario(record))
            self._open[record.code] = OpenTable(self, record, game)
        return self._open[record.code]

    def own(self, owner: int, slot: str) -> OpenTable | None:
        """A pupil's latest table of a page, if there is one that can go on."""
        code = self._latest.get((owner, slot))
        try:
            return self.open(self._records[code]) if code else None
        except InputError as error:
            complain(f"table {code}", error)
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
        self._open[code] = OpenTable(self, record, game)  # which stores it
        self._latest[owner, slot] = code
        return self._open[code]

    def keep(self, record: TableRecord) -> None:
        self._store.put(record)
        self._records[record.code] = record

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
