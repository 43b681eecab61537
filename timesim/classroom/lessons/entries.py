"""The bots that a class has entered for its tournament."""

import getpass
import hashlib
import json
import os
import platform
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from timesim.classroom.names import checked_name, same_name
from timesim.errors import InputError
from timesim.formats.files import FilePath, read_text, write_atomically
from timesim.language import LANGUAGES, say, speaking

FORMAT = 1
MOST_ENTRIES = 200
#: A served notebook's kernel is told here whose page it is.
VISITOR = "TIMESIM_VISITOR"


@dataclass(frozen=True)
class Entry:
    """Weights for the standard bot, or else the `source` that defines a `function`."""

    name: str
    weights: dict[str, float] = field(default_factory=dict)
    function: str = ""
    source: str = ""
    #: Whether it stands for a file that is no entry.
    damaged: bool = False
    #: On a server, the number of the pupil who has entered it.
    pupil: int = 0


class Entries(Protocol):
    """Where entries are kept, as one pupil meets it."""

    def all(self) -> list[Entry]:
        """Each under a name of its own."""

    def enter(self, entry: Entry) -> None:
        """It takes the place of this pupil's earlier one."""


def standard_name() -> str:
    return say("Standard bot")


def is_standard(name: str) -> bool:
    """In any language, since one ranking is shown in all of them."""
    for language in LANGUAGES:
        with speaking(language):
            if same_name(name, standard_name()):
                return True
    return False


def admitted(entry: Entry, others: Iterable[str]) -> Entry:
    """The entry under its tidied name. Raises `InputError` if the others leave it no room."""
    name, taken = checked_name(entry.name), list(others)
    if len(taken) >= MOST_ENTRIES:
        raise InputError(say("The tournament is full."))
    if is_standard(name) or any(same_name(name, other) for other in taken):
        raise InputError(say("The name {name} is taken. Choose another.", name=name))
    return replace(entry, name=name)


class Folder:
    """Entries as small files, for those who teach in Jupyter. Code counts only with `functions`."""

    #: One file for each kernel, so that entering again replaces the entry.
    _own_file = f"{secrets.token_hex(4)}.json"

    def __init__(self, path: FilePath, functions: bool = False) -> None:
        self._path, self._functions = Path(path), functions

    def all(self) -> list[Entry]:
        found: dict[str, Entry] = {}
        for entry, _ in self._read().values():
            name = entry.name
            while name in found or is_standard(name):  # files from several machines
                name += "+"
            if self._functions or not entry.source:
                found[name] = replace(entry, name=name)
        return list(found.values())

    def enter(self, entry: Entry) -> None:
        name, filed, author = checked_name(entry.name), self._read(), _author()
        # After a restart of the kernel, the name tells which of an author's entries is meant.
        own = {f for f, (old, by) in filed.items() if by == author and same_name(old.name, name)}
        others = (old.name for f, (old, _) in filed.items() if f not in {*own, self._own_file})
        entry = admitted(entry, others)
        code = {"function": entry.function, "source": entry.source}
        bot = code if entry.source else {"weights": entry.weights}
        written = {"format": FORMAT, "name": entry.name, "author": author, **bot}
        with suppress(OSError):  # writing will name the cause
            self._path.mkdir(parents=True, exist_ok=True)
        write_atomically(self._path / self._own_file, json.dumps(written).encode())
        for file in own - {self._own_file}:
            (self._path / file).unlink(missing_ok=True)

    def _read(self) -> dict[str, tuple[Entry, str]]:
        """By file: the entry and its author."""
        return {path.name: _entry_in(path) for path in sorted(self._path.glob("*.json"))}


def _entry_in(path: Path) -> tuple[Entry, str]:
    try:
        written = json.loads(read_text(path))
        name, author = checked_name(written["name"]), str(written.get("author", ""))
        if written["format"] == FORMAT and "weights" in written:
            return Entry(name, dict(written["weights"])), author
        if written["format"] == FORMAT and written["source"]:
            return Entry(name, {}, str(written["function"]), str(written["source"])), author
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    return Entry(path.name, damaged=True), ""


def _author() -> str:
    """The same for one pupil, from one kernel to the next."""
    user = ""
    with suppress(KeyError, OSError):  # a container's user may have no name
        user = getpass.getuser()
    who = os.environ.get(VISITOR) or f"{user}\n{platform.node()}\n{Path.cwd()}"
    return hashlib.sha256(who.encode(errors="replace")).hexdigest()[:16]
