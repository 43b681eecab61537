"""The data folder, and a table whose move cannot be stored."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import fields
from pathlib import Path

import pytest

import timesim
from timesim.classroom import limits, migration, records, store
from timesim.classroom.programme import programme
from timesim.classroom.pupils import Pupils
from timesim.classroom.tables import Tables
from timesim.ui.table import Viewer

FORMAT_2 = {
    "pupils": "number device nickname teacher page steps sent",
    "scenarios": "digest text",
    "tables": "code owner slot title scenario players seed opened changed moves played pupils bots"
    " names glance other_lines bots_that_moved ending replaces closed",
    "answers": "pupil lesson activity value",
    "entries": "pupil name weights",
    "decks": "name title scenario",
}


def test_the_records_change_only_with_the_format():
    columns = {kind.TABLE: " ".join(f.name for f in fields(kind)) for kind in records.OF_THE_CLASS}
    assert (store.FORMAT, columns) == (2, FORMAT_2)


def test_a_second_server_takes_the_next_usual_folder_but_no_chosen_one(data_folder):
    with store.opened(None) as first, store.opened(None) as second:
        assert [first.folder, second.folder] == [data_folder / "class", data_folder / "class-2"]
        with pytest.raises(timesim.InputError, match="another server"), store.opened(first.folder):
            pass
        token = first.setting("token", "abc")
    with store.opened(None) as again:
        assert again.setting("token", "xyz") == token


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("PRAGMA user_version = 3", "has format 3, but this Timesim reads up to 2"),
        ("CREATE TABLE marks (name)", "another program's file"),
        (None, "cannot be used: file is not a database"),
    ],
)
def test_a_file_that_is_not_ours_is_named_and_left_alone(tmp_path, script, problem):
    file = tmp_path / store.FILE
    if script:
        with closing(sqlite3.connect(file)) as other:
            other.executescript(script)
    else:
        file.write_text("marks of class 7b " * 20)
    before = file.read_bytes()
    with pytest.raises(timesim.InputError, match=problem):
        store.Store(tmp_path)
    with pytest.raises(timesim.InputError, match="--data"):
        store.Store(file)
    assert file.read_bytes() == before


def test_a_damaged_file_is_named(tmp_path):
    store.Store(tmp_path).close()
    file = tmp_path / store.FILE
    file.write_bytes(file.read_bytes().replace(b"NOT NULL", b"NOT NU\xe6L", 1))
    with pytest.raises(timesim.InputError, match=r"class\.sqlite is damaged"):
        store.Store(tmp_path)


@pytest.fixture
def kept(tmp_path):
    with store.opened(tmp_path) as opened:
        yield opened


def test_a_commit_waits_for_the_disk(kept):
    pragmas = [kept._db.execute(f"PRAGMA {p}").fetchone()[0] for p in ("synchronous", "fullfsync")]
    assert pragmas == [2, 1]  # FULL, and on


def test_a_migration_that_fails_leaves_format_1_as_it_was(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parent / "format-1" / store.FILE, tmp_path)
    with monkeypatch.context() as failing, pytest.raises(ZeroDivisionError):
        failing.setattr(migration, "table", lambda *_: 1 / 0)
        store.Store(tmp_path)
    with store.opened(tmp_path) as again:
        assert sum(bool(record.ending) for record in again.all(records.TableRecord)) == 4


def own_table(tables):
    page, owner = programme(["khronos"])[0], tables.pupils.admit("device", teacher=False).number
    return tables.add(page.deal(), page.scenario, page.title, owner=owner, slot=page.path)


def test_a_move_that_cannot_be_stored_is_never_shown(kept, monkeypatch):
    table, shown, replies = own_table(Tables(kept, Pupils(kept), None)), [], []
    viewer = Viewer(table.table, lambda reply, _: replies.append(reply))
    table.watch(lambda: shown.append(viewer.frame()["played"]))

    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(kept, "put", full)
    viewer.handle({"type": "play", "move": "end", "revision": table.table.revision})
    assert "disk is full" in replies[0]["text"]
    assert 1 not in shown and table.table.game.moves == []


def test_a_table_that_has_left_the_memory_comes_back_and_their_number_is_limited(kept, monkeypatch):
    tables = Tables(kept, Pupils(kept), None)
    table = own_table(tables)
    table.table.play("end")
    tables.close_unused(0)
    again = tables.own(1, "game/khronos")
    assert again is not table and again.table.game.snapshot() == table.table.game.snapshot()
    monkeypatch.setattr(limits, "TABLES_PER_PUPIL", 2)
    assert own_table(tables).record.seed != table.record.seed
    with pytest.raises(timesim.InputError, match="too many tables"):
        own_table(tables)
