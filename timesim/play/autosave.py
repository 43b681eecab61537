"""Games that were played on a board, kept in the user's data folder.

Each game in each notebook has a file of its own, an ordinary saved game, so none overwrites
another. The `KEPT` most recently changed ones stay.
"""

import hashlib
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path

import platformdirs

from timesim import catalog
from timesim.errors import InputError
from timesim.formats.files import remove_stale_drafts, write_atomically
from timesim.language import spoken
from timesim.language.english import counted
from timesim.play import scenario, writing
from timesim.play.game import Game
from timesim.play.script import Script, Unfinished
from timesim.play.session import session

KEPT = 100
#: The game, how it began, and a part of its own. No other file is ever listed or deleted.
_NAME = re.compile(r"(?P<game>.+)-(?P<origin>[0-9a-f]{8})-[0-9a-f]{12}\.toml")


def data_folder() -> Path:
    """Where Timesim keeps a user's things. The variable `TIMESIM_DATA_DIR` moves it."""
    moved = os.environ.get("TIMESIM_DATA_DIR")
    return Path(moved) if moved else platformdirs.user_data_path("timesim", appauthor=False)


def wanted() -> bool:
    """Whether boards save by themselves. On a served page, one visitor would get another's game."""
    served = os.environ.get("SERVER_SOFTWARE", "").startswith("voila")
    return not served and os.environ.get("TIMESIM_AUTOSAVE") != "0"


@dataclass(frozen=True, repr=False)
class Recent:
    """A game that a board has saved by itself. `timesim.load` takes it like a file's name."""

    path: Path
    game: str
    title: str
    players: int
    #: How many moves led to the position at which it was left.
    moves: int
    #: When it was last changed, in local time.
    saved: datetime

    def load(self) -> Game:
        """The game, with its branches, bots and names. Playing on starts a new file."""
        return scenario.load(self.path)

    def when(self) -> str:
        """The time in the spoken language, with the date unless that is today."""
        if self.saved.date() == date.today():
            return f"{self.saved:%H:%M}"
        from babel.dates import format_skeleton

        return f"{format_skeleton('MMMd', self.saved, locale=spoken())}, {self.saved:%H:%M}"

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        title = f" {self.title!r}" if self.title else ""
        return (
            f"<{self.game}{title} for {self.players}, after {counted(self.moves, 'move')}, "
            f"saved {self.saved:%Y-%m-%d %H:%M}>"
        )


def recent(game: str | None = None) -> list[Recent]:
    """The games that boards have saved by themselves, the latest first.

    Every change made on a board is saved. The 100 most recently changed games are kept.

    Parameters
    ----------
    game
        The name of a game, to list only those.

    Returns
    -------
    list
        Each entry has `path`, `game`, `title`, `players`, `moves` and `saved`, and `load()`.

    Examples
    --------
    >>> games = [entry.load() for entry in timesim.recent("khronos")[:1]]
    """
    return [entry for entry, _ in _entries(None if game is None else catalog.find(game).name)]


def latest(game: str, most: int) -> list[Recent]:
    """The first of `recent`, without reading the others."""
    return [entry for entry, _ in islice(_entries(game), most)]


def _files() -> list[tuple[Path, re.Match[str], float]]:
    """Each with the parts of its name and its time, the latest first."""
    found = []
    with suppress(OSError):
        for path in (data_folder() / "games").iterdir():
            with suppress(OSError):  # another notebook has just pruned it
                if name := _NAME.fullmatch(path.name):
                    found.append((path, name, path.stat().st_mtime))
    return sorted(found, key=lambda file: file[2], reverse=True)


def _entries(game: str | None, origin: str | None = None) -> Iterator[tuple[Recent, Script]]:
    for path, name, changed in _files():
        if game in (None, name["game"]) and origin in (None, name["origin"]):
            try:
                script = Script.load(path)
            except InputError:
                continue  # damaged, or of a newer format
            about = script.game, script.title, script.players, len(script.moves)
            yield Recent(path, *about, datetime.fromtimestamp(changed)), script


class Autosave:
    """One game's file. Nothing is written until somebody has changed the game on a board."""

    def __init__(self, game: Game) -> None:
        start = session(game).history.start
        began = f"{start.variant.digest} {start.seed} {start.deal} {start.title!r}"
        self._game, self._origin = game, hashlib.sha256(began.encode()).hexdigest()[:8]
        name = f"{game.name}-{self._origin}-{secrets.token_hex(6)}.toml"
        self.path = data_folder() / "games" / name
        self._written = ""
        self._failed = False
        #: Whether the game has been changed on a board.
        self.begun = False
        #: Why the first attempt that failed did so, until a player has taken note of it.
        self.problem = ""
        #: The game that a board offers to continue.
        self.offer = self._worth_continuing()

    def _worth_continuing(self) -> Recent | None:
        """The last game that began like this one. For a bare deal, else the last of any."""
        history = session(self._game).history
        bare = not history.start.title and all(map(history.untouched, history.tips))
        for origin in (self._origin, None)[: 1 + bare]:
            for entry, script in _entries(self._game.name, origin):
                played = script.moves or script.undone or script.branches or script.sandbox
                if played and (origin or not script.puzzle):
                    return entry
        return None

    @property
    def holds_the_game(self) -> bool:
        """Whether the file has been written, and no attempt has failed."""
        return bool(self._written) and not self._failed

    def save(self) -> None:
        """Write the game if it has changed. A failure is kept in `problem`, and only the first."""
        if not self.begun:
            return
        self.offer = None
        try:
            if (text := self._text()) == self._written:
                return
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, text.encode())
        except (OSError, InputError) as error:
            self.problem, self._failed = self.problem if self._failed else str(error), True
            return
        if not self._written:
            _prune()
        self._written = text

    def _text(self) -> str:
        """The saved game, with the sandbox's position unless that has been played on."""
        own = session(self._game)
        box, aside = own.sandbox if own.sandbox and own.sandbox.changes else None, own.put_aside
        if box := box or own.unfinished:
            shown = box is own.sandbox
            aside = Unfinished(players=box.players, rules=box.rules, setup=box.setup, open=shown)
        return writing.saved(own).model_copy(update={"sandbox": aside}).text()


def _prune() -> None:
    for path, _, _ in _files()[KEPT:]:
        with suppress(OSError):
            path.unlink()
    remove_stale_drafts(data_folder() / "games")


def taught(game: str) -> bool:
    """Whether the user has been through that game's first turn, or has dismissed it."""
    return os.path.exists(data_folder() / "taught" / game)


def note_taught(game: str) -> None:
    """Make `taught` true from now on, if the disk allows it."""
    with suppress(OSError):
        (data_folder() / "taught").mkdir(parents=True, exist_ok=True)
        (data_folder() / "taught" / game).touch()
