"""Games that were played on a board, kept in the user's data folder.

Each game in each notebook has a file of its own, an ordinary saved game, so none overwrites
another. A file is deleted only when a person asks for that.
"""

import hashlib
import os
import re
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import islice
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from timesim import catalog
from timesim.errors import InputError
from timesim.formats.files import remove_stale_drafts, write_atomically
from timesim.language import spoken
from timesim.language.english import counted
from timesim.play import scenario, writing
from timesim.play.game import Game
from timesim.play.history import History
from timesim.play.script import Script, Unfinished
from timesim.play.session import session

if TYPE_CHECKING:
    from timesim.game import Game as PublicGame

#: A file with this much takes no further start.
STARTS_PER_FILE, MOVES_PER_FILE = 10, 2000
#: The game, how it began, and a part of its own. No other file is ever listed.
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

    def load(self) -> "PublicGame":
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

    Every change made on a board is saved, and stays until you delete its file.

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


def find(game: str, file: str) -> Path | None:
    """The saved game that has this file name. No other file can be reached by it."""
    return next((p for p, name, _ in _files() if (name["game"], p.name) == (game, file)), None)


def _files() -> list[tuple[Path, re.Match[str], float]]:
    """Each with the parts of its name and its time, the latest first."""
    found = []
    with suppress(OSError):
        for path in (data_folder() / "games").iterdir():
            with suppress(OSError):  # it has just been deleted in another notebook
                if name := _NAME.fullmatch(path.name):
                    found.append((path, name, path.stat().st_mtime))
    return sorted(found, key=lambda file: file[2], reverse=True)


def _entries(
    game: str | None, origin: str | None = None, after: float = -inf
) -> Iterator[tuple[Recent, Script]]:
    for path, name, changed in _files():
        if game in (None, name["game"]) and origin in (None, name["origin"]) and changed > after:
            try:
                script = Script.load(path)
            except InputError:
                continue  # damaged, or of a newer format
            about = script.game, script.title, script.players, len(script.moves)
            yield Recent(path, *about, datetime.fromtimestamp(changed)), script


@dataclass
class _File:
    path: Path
    #: The starts of the history that it holds.
    roots: set[int] = field(default_factory=set)
    #: What was last written, and the branches and seats in that.
    text: str = ""
    outline: object = None


class Autosave:
    """One game's files. Nothing is written until somebody has changed the game on a board.

    When a file is full, further new games and changes of rules go to another, so that a click never
    takes longer to save.
    """

    def __init__(self, game: Game) -> None:
        history = session(game).history
        start = history.start
        began = f"{start.variant.digest} {start.seed} {start.deal} {start.title!r}"
        self._game, self._origin = game, hashlib.sha256(began.encode()).hexdigest()[:8]
        self._bare = not start.title and all(map(history.untouched, history.tips))
        self._files = [self._new_file()]
        self._present = self._files[0]
        self._failed = False
        #: Whether the game has been changed on a board.
        self.begun = False
        #: Why the first attempt that failed did so, until a player has taken note of it.
        self.problem = ""
        #: The games that a board offers to continue, the latest first.
        self.offers: list[Recent] = []
        self._offered_until = -inf  # no older file is offered
        self._secret: dict[tuple[int, int], frozenset[int]] = {}  # by seed and deal
        self.look_for_later_games()

    def _new_file(self) -> _File:
        name = f"{self._game.name}-{self._origin}-{secrets.token_hex(6)}.toml"
        return _File(data_folder() / "games" / name)

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self._files]

    # What it offers.

    def look_for_later_games(self) -> bool:
        """Offer the last game that began like this one and, on a bare deal, the last of any kind.

        Returns whether that has changed the offers.
        """
        found: dict[Path, Recent] = {}
        for origin in (self._origin, None)[: 1 + self._bare]:
            for entry, script in _entries(self._game.name, origin, self._offered_until):
                played = script.moves or script.undone or script.branches or script.sandbox
                if played and (origin or not script.puzzle) and entry.path not in self.paths:
                    found[entry.path] = entry
                    if entry not in self.offers:
                        self._note_secrets(entry, script)
                    break
        before, self.offers = self.offers, sorted(found.values(), key=lambda e: e.saved)[::-1]
        return before != self.offers

    def _note_secrets(self, entry: Recent, script: Script) -> None:
        """This board may have the saved game's deal, and must not show what that one covers."""
        own = session(self._game).history
        deal = own.start.seed, own.start.deal
        lines = (line for line in (script, *script.branches) if (line.seed, line.deal) == deal)
        if own.seats.shared_screen or not any(line.bots or line.shared_screen for line in lines):
            return
        with suppress(InputError):
            history = session(entry.load()).history
            for branch, tip in history.tips.items():
                root = history.root(branch)
                start, seats = history.starts[root], history.seats_by_root[root]
                if (start.seed, start.deal) == deal and not history.nodes[tip].moment.over:
                    covered = seats.covered(start.engine.players)
                    self._secret[deal] = self._secret.get(deal, frozenset()) | covered

    def secret_seats(self) -> frozenset[int]:
        """The seats whose cards an offered game with the present deal keeps secret."""
        start = session(self._game).history.start
        return self._secret.get((start.seed, start.deal), frozenset())

    def close_offers(self) -> None:
        """A person has answered them."""
        self.offers, self._secret = [], {}
        self._offered_until = max((time for _, _, time in _files()), default=-inf)

    # Saving.

    @property
    def holds_the_game(self) -> bool:
        """Whether it has been written, and no attempt has failed."""
        return bool(self._present.text) and not self._failed

    def save(self) -> None:
        """Write what has changed. A failure is kept in `problem`, and only the first."""
        if not self.begun:
            return
        history = session(self._game).history
        lines = {name: history.line(name) for name in history.tips}
        self._share_out(lines.values())
        present = next(file for file in self._files if history.path[0] in file.roots)
        if present is not self._present:
            self._present, present.text = present, ""  # written anew, so that it is the latest
        for file in sorted(self._files, key=lambda file: file is present):
            own = {name: line for name, line in lines.items() if line[0] in file.roots}
            outline = [(n, line[-1], history.seats_by_root[line[0]]) for n, line in own.items()]
            if own and (file is present or outline != file.outline):
                try:
                    self._write(file, history.part(own))
                    file.outline = outline
                except (OSError, InputError) as error:
                    self.problem, self._failed = self.problem if self._failed else str(error), True

    def _share_out(self, lines: Iterable[list[int]]) -> None:
        """Give each new start to the last file, or to a new one if that is full."""
        moves: Counter[int] = Counter()
        for line in lines:
            moves[line[0]] += len(line)
        for root in sorted(set(moves).difference(*(file.roots for file in self._files))):
            held = [moves[each] for each in self._files[-1].roots if each in moves]
            if len(held) >= STARTS_PER_FILE or sum(held) >= MOVES_PER_FILE:
                self._files.append(self._new_file())
            self._files[-1].roots.add(root)

    def _write(self, file: _File, history: History) -> None:
        sandbox = self._unfinished() if file is self._present else None
        text = writing.script(history).model_copy(update={"sandbox": sandbox}).text()
        if text == file.text and file.path.exists():
            return
        file.path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file.path, text.encode())
        if not file.text:
            remove_stale_drafts(file.path.parent)
        file.text = text
        if not self.secret_seats():
            self.offers, self._offered_until = [], file.path.stat().st_mtime

    def _unfinished(self) -> Unfinished | None:
        """The sandbox's position, unless that has been played on."""
        own = session(self._game)
        box = own.sandbox if own.sandbox and own.sandbox.changes else own.unfinished
        if box is None:
            return own.put_aside
        shown = box is own.sandbox
        return Unfinished(players=box.players, rules=box.rules, setup=box.setup, open=shown)


def taught(game: str) -> bool:
    """Whether the user has been through that game's first turn, or has dismissed it."""
    return os.path.exists(data_folder() / "taught" / game)


def note_taught(game: str) -> None:
    """Make `taught` true from now on, if the disk allows it."""
    with suppress(OSError):
        (data_folder() / "taught").mkdir(parents=True, exist_ok=True)
        (data_folder() / "taught" / game).touch()
