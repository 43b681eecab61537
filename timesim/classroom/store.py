"""A class's records in one SQLite file. What `put` has returned from outlives a power cut."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import Field, fields
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from timesim.classroom import migration
from timesim.classroom.records import OF_THE_CLASS, Record, Scenario, Setting, TableRecord
from timesim.errors import InputError
from timesim.play.autosave import data_folder

#: SQLite's `user_version`. A change to a record's fields needs a new one, and a migration.
FORMAT = 2
FILE = "class.sqlite"
_COLUMN_TYPES = {int: "INTEGER", bool: "INTEGER", float: "REAL", str: "TEXT"}  # others are JSON
Kept = TypeVar("Kept", bound=Record)


class InUse(InputError):
    """Another server has the folder."""


def usual_folder() -> Path:
    return data_folder() / "class"


@contextmanager
def opened(folder: Path | None) -> Iterator["Store"]:
    """Without a folder, the usual one, or the next to it while other servers are running."""
    usual = usual_folder()
    for number in count(1):
        try:
            store = Store(folder or (usual if number == 1 else Path(f"{usual}-{number}")))
            break
        except InUse:
            if folder:
                raise
    with closing(store):
        yield store


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder = folder.expanduser().resolve()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / FILE).touch(0o600)  # it holds the teacher's key
            with ExitStack() as opening:
                lock = opening.enter_context(closing(sqlite3.connect(folder / "lock", timeout=0)))
                _lock(lock, folder)
                self._db = opening.enter_context(closing(sqlite3.connect(folder / FILE, timeout=1)))
                self._prepare()
                self._open = opening.pop_all()
        except OSError as error:
            raise InputError(f"--data: {folder} cannot be used: {error.strerror}.") from None
        except sqlite3.Error as error:
            raise InputError(f"--data: {folder / FILE} cannot be used: {error}.") from None
        except UnicodeDecodeError:  # SQLite's own message quotes the damaged bytes
            raise InputError(f"--data: {folder / FILE} is damaged.") from None

    def _prepare(self) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise InputError(
                f"--data: {self.folder / FILE} has format {version}, but this Timesim reads up to "
                f"{FORMAT}. Upgrade Timesim."
            )
        if version == 0 and self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise InputError(f"--data: {self.folder / FILE} is another program's file.")
        # A commit waits for the disk. Without `fullfsync`, macOS would only wait for its cache.
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "secure_delete=ON"):
            self._db.execute(f"PRAGMA {pragma}")
        if version == 0:
            schema = "".join(map(_definition, (Setting, *OF_THE_CLASS)))
            self._db.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")
        elif version == 1:
            self._migrate()

    def _migrate(self) -> None:
        with self._db:  # all of it, or none
            for statement in ("BEGIN", *migration.STATEMENTS, f"PRAGMA user_version = {FORMAT}"):
                self._db.execute(statement)
            texts = {scenario.digest: scenario.text for scenario in self.all(Scenario)}
            self.put(*(migration.table(r, texts.get(r.scenario)) for r in self.all(TableRecord)))

    def close(self) -> None:
        self._open.close()

    def all(self, kind: type[Kept]) -> list[Kept]:
        columns = fields(kind)
        query = f"SELECT {', '.join(c.name for c in columns)} FROM {kind.TABLE} ORDER BY rowid"
        try:
            rows = self._db.execute(query).fetchall()
            return [kind(*map(_read, columns, row)) for row in rows]
        except (sqlite3.Error, ValueError, TypeError) as error:
            raise InputError(f"--data: {self.folder / FILE} is damaged: {error}.") from None

    def put(self, *records: Record) -> None:
        """Add them, or replace those with their keys. All are kept, or none."""
        with self._db:
            for record in records:
                values = [_written(c, getattr(record, c.name)) for c in fields(record)]
                marks = ", ".join("?" * len(values))
                self._db.execute(f"REPLACE INTO {record.TABLE} VALUES ({marks})", values)

    def remove(self, record: Record) -> None:
        condition = " AND ".join(f"{name} = ?" for name in record.KEY)
        with self._db:
            key = [getattr(record, name) for name in record.KEY]
            self._db.execute(f"DELETE FROM {record.TABLE} WHERE {condition}", key)

    def setting(self, name: str, fresh: str) -> str:
        """The value that is kept under this name. The first time, `fresh` becomes it."""
        kept = {setting.name: setting.value for setting in self.all(Setting)}
        if name not in kept:
            self.put(Setting(name, fresh))
        return kept.get(name, fresh)

    def erase(self) -> None:
        """Delete all but the settings, and leave no trace of it in the files."""
        with self._db:
            for kind in OF_THE_CLASS:
                self._db.execute(f"DELETE FROM {kind.TABLE}")
        self._db.execute("VACUUM")
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _lock(lock: sqlite3.Connection, folder: Path) -> None:
    """The system lets go of it when the process ends, however that happens."""
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise InUse(f"--data: another server is using {folder}. Choose another.") from None


def _definition(kind: type[Record]) -> str:
    types: dict[Any, str] = _COLUMN_TYPES
    columns = ", ".join(f"{c.name} {types.get(c.type, 'TEXT')} NOT NULL" for c in fields(kind))
    return f"CREATE TABLE {kind.TABLE} ({columns}, PRIMARY KEY ({', '.join(kind.KEY)}));"


def _written(column: "Field[Any]", value: object) -> object:
    return value if column.type in _COLUMN_TYPES else json.dumps(value)


def _read(column: "Field[Any]", value: Any) -> Any:
    kind: Any = column.type
    return kind(value) if kind in _COLUMN_TYPES else json.loads(value)
