"""The game that a person holds: a batch of one, with its history."""

from collections.abc import Callable, Collection, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from timesim import catalog
from timesim.engine import chance
from timesim.engine.batch import Batch
from timesim.engine.contract import Engine, Json
from timesim.engine.events import Account
from timesim.engine.moment import Moment
from timesim.engine.parameters import whole_number
from timesim.engine.workshop import workshop
from timesim.errors import IllegalMove, InputError, located, shown
from timesim.formats.files import FilePath, write_atomically
from timesim.language import choose_language, speaking
from timesim.language.english import counted, player_name, player_names
from timesim.language.phrases import verdict
from timesim.play import puzzle, seating, whatif, writing
from timesim.play.history import History, Start
from timesim.play.sandbox import Sandbox
from timesim.play.session import Session

if TYPE_CHECKING:
    from ipywidgets import DOMWidget
    from matplotlib.figure import Figure


class Game:
    """One game. As the last line of a notebook cell, it shows its clickable board.

    Make one with `timesim.new` or `timesim.load`.
    """

    def __init__(self, engine: Engine[Any], seed: int, deal: int = 0, title: str = "") -> None:
        self._session = Session(History(Start(engine, seed, deal, title)))

    # What the game is.

    @property
    def name(self) -> str:
        """Which game this is, as `timesim.new` takes it."""
        return self._session.engine.name

    @property
    def players(self) -> int:
        return self._session.engine.players

    @property
    def seed(self) -> int:
        return self._session.history.start.seed

    @property
    def rules(self) -> Json:
        """A copy of the rule parameters."""
        written: Json = self._session.engine.rules.written()
        return written

    @property
    def remarks(self) -> list[str]:
        """What was filled in, where a table of your own left it out."""
        with speaking(self._session.language):
            return list(self._session.engine.rules.remarks())

    @property
    def title(self) -> str:
        return self._session.history.start.title

    @title.setter
    def title(self, text: str) -> None:
        self._session.history.amend_start(title=str(text or ""))
        self._session.changed()

    @property
    def language(self) -> str:
        """Of boards, accounts, refusals and figures: "en", "de" or "it"."""
        return self._session.language

    @language.setter
    def language(self, code: str) -> None:
        self._session.language, self._session.language_chosen = choose_language(code), True
        self._session.changed()

    @property
    def names(self) -> dict[str, str]:
        """What boards call the players, by seat. Moves, snapshots and files go on saying `p1`."""
        seats = player_names(self.players)
        return {seat: name for seat, name in self._session.names.items() if seat in seats}

    @names.setter
    def names(self, names: Mapping[str, str] | Sequence[str]) -> None:
        self._session.names = seating.read_names(names, self.players)
        self._session.changed()

    # How it stands.

    @property
    def over(self) -> bool:
        return self._session.history.now.over

    @property
    def log(self) -> list[Account]:
        """What each move so far did."""
        with speaking(self._session.language):
            return [moment.account for moment in self._session.history.past[1:]]

    @property
    def moves(self) -> list[str]:
        """The moves so far, answers included."""
        return [moment.move for moment in self._session.history.past[1:]]

    @property
    def caption(self) -> str:
        """A text that boards and replays show with this position."""
        return self._session.history.node.caption

    @caption.setter
    def caption(self, text: str) -> None:
        self._session.history.set_caption(str(text or ""))
        self._session.changed()

    @property
    def puzzle(self) -> puzzle.Progress | None:
        """How the puzzle stands, if this is one."""
        set_up = self._session.history.start.puzzle
        with speaking(self._session.language):
            return puzzle.progress(set_up, self._session.history.past) if set_up else None

    def snapshot(self) -> Json:
        """The position as plain data."""
        return self._session.history.now.snapshot()

    def history(self) -> list[Json]:
        """A snapshot of the start, and one after each move so far."""
        return [moment.snapshot() for moment in self._session.history.past]

    def explain(self, subject: str) -> Account:
        """Why it is so: a building as in "might C4", or a sum as in "income p1" or "score p1"."""
        with speaking(self._session.language):
            try:
                words = str(subject).lower().split()
                steps = workshop(self._session.engine).explain(self._session.history.past, words)
            except IllegalMove as error:
                raise InputError(str(error)) from None
        return Account(subject, "", tuple(steps))

    # Playing.

    def legal_moves(self) -> list[str]:
        """Every legal move. While a question is open, its options."""
        return self._session.history.now.legal_moves()

    def play(self, move: str) -> Account:
        """Play a move and say what it did. A refused one raises `IllegalMove` instead."""
        with speaking(self._session.language):
            moment = self._session.history.now.after(move)
            account = moment.account
        self._session.history.extend(moment)
        self._session.changed()
        return account

    def preview(self, move: str) -> Account:
        """What `play` would say, without playing."""
        with speaking(self._session.language):
            return self._session.history.now.after(move).account

    def foresee(self, move: str) -> Account:
        """Like `preview`, but on through the move's questions, and with what each player gains."""
        with speaking(self._session.language):
            return whatif.foresee(self._session.history.now, move)[0]

    def suggest(self, bot: Any = "greedy") -> str:
        """The move that a bot would make now."""
        move = _above("bots").suggest(
            self._session.engine, self._session.state, bot, self._session.history.cursor
        )
        return self._session.engine.write(move)

    # Moving through its history.

    def undo(self) -> bool:
        """Take back one move or answer. False if there is none."""
        return self._step(-1)

    def redo(self) -> bool:
        """Play again what `undo` took back. False if there is nothing."""
        return self._step(1)

    def go_to(self, move: int) -> None:
        """Stand after so many moves of this branch."""
        number = whole_number(
            "move", move, self._session.history.floor, len(self._session.history.path) - 1
        )
        self._step(number - self._session.history.cursor)

    @property
    def branch(self) -> str:
        """The present branch. A new move after an undo starts another."""
        return self._session.history.branch

    @property
    def branches(self) -> dict[str, list[str]]:
        """The moves of each branch, by name."""
        history = self._session.history
        return {
            name: [history.nodes[number].moment.move for number in history.line(name)[1:]]
            for name in history.tips
        }

    def switch(self, branch: str) -> None:
        """Go to the end of a branch."""
        self._session.history.switch(branch)
        self._session.changed()

    def rename_branch(self, name: str, branch: str | None = None) -> None:
        self._session.history.rename(self.branch if branch is None else branch, name)
        self._session.changed()

    def delete_branch(self, branch: str) -> None:
        self._session.history.delete(branch)
        self._session.changed()

    def differences(self, one: str, other: str) -> list[str]:
        """How the ends of two branches differ."""
        ends = (
            self._session.history.nodes[self._session.history.tip(name)].moment
            for name in (one, other)
        )
        with speaking(self._session.language):
            return whatif.differences(next(ends), next(ends), (one, other))

    def change_rules(self, **rules: Any) -> whatif.Divergence:
        """Replay this branch on a new one with these parameters, and go to where it differs."""
        with speaking(self._session.language):
            divergence = whatif.change_rules(self._session.history, rules)
        self._session.replays.add(self._session.history.start)
        self._session.changed()
        return divergence

    def sandbox(self) -> Sandbox:
        """Set up a position by hand, beginning with this one. It opens on the board, too."""
        if self._session.sandbox is None:
            self._session.sandbox = Sandbox(self)
            self._session.changed()
        return self._session.sandbox

    def copy(self) -> "Game":
        """An independent game with the same history."""
        other = object.__new__(Game)
        other._session = self._session.copy()
        return other

    # Files and pictures.

    def to_scenario(self) -> str:
        """The text that `save` writes."""
        seats = player_names(self.players)
        bots = {seat: bot for seat, bot in self._session.bots.items() if seat in seats}
        script = writing.script(self._session.history)
        return script.model_copy(update={"bots": bots, "names": self.names}).text()

    def to_python(self) -> str:
        """A program that plays this branch up to this position."""
        return writing.python(self._session.history, self._session.language)

    def save(self, path: FilePath) -> None:
        """Write a scenario file that replays to this very position, and holds all branches."""
        with located(f"{path}: "):
            text = self.to_scenario()
        write_atomically(path, text.encode())

    def save_replay(self, path: FilePath, *, language: str | None = None) -> None:
        """Write this branch as a page that needs no Python (.html), or an animation (.gif)."""
        with speaking(language or self._session.language):
            _above("ui.replay").save(self, path)

    def plot(self, kind: str = "position", *, language: str | None = None) -> "Figure":
        """A figure: "position", "scores", "worksheet", or one that the game's page names."""
        with speaking(language or self._session.language):
            figure: Figure = _above("ui.figures").draw(self, kind)
        return figure

    def plot_branches(self, one: str, other: str, *, language: str | None = None) -> "Figure":
        """The ends of two branches with their differences marked, and how the players fared."""
        with speaking(language or self._session.language):
            figure: Figure = _above("ui.comparison").branches(self, one, other)
        return figure

    def board(
        self,
        *,
        bots: Mapping[str, Any] | None = None,
        shared_screen: bool = False,
        tools: bool = True,
        without: Collection[str] = (),
    ) -> "DOMWidget":
        """A new clickable board. `bots` gives seats to bots, as in `{"p2": "greedy"}`."""
        return _above("ui.board").Board(self, bots, shared_screen, tools, without)

    def observe(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call `listener` after every change. Returns a function that stops it."""
        if not callable(listener):
            raise InputError(f"listener: must be a function, not {shown(listener)}.")
        self._session.listeners.append(listener)

        def stop() -> None:
            if listener in self._session.listeners:
                self._session.listeners.remove(listener)

        return stop

    def __repr__(self) -> str:
        now = self._session.history.now
        with speaking("en"):
            status = f"{player_name(now.decider)} to play"
            status = verdict(now.snapshot()["winners"]) if now.over else status
        return (
            f"<{self._session.engine.title} for {self.players}, seed {self.seed}, "
            f"after {counted(self._session.history.cursor, 'move')}: {status}>"
        )

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        return _above("ui.board").mimebundle(self)

    def __getstate__(self) -> dict[str, Any]:
        # A copy must not drive the boards of the original.
        return vars(self.copy())

    def _step(self, moves: int) -> bool:
        if (
            not self._session.history.floor
            <= self._session.history.cursor + moves
            < len(self._session.history.path)
        ):
            return False
        self._session.history.cursor += moves
        self._session.changed()
        return True


def game_of(history: History) -> Game:
    game = object.__new__(Game)
    game._session = Session(history)
    return game


def game_at(engine: Engine[Any], state: Batch) -> Game:
    """A game without a past, which stands at this batch of one."""
    return game_of(History(Start(engine, 0), Moment(engine, state)))


def _above(module: str) -> ModuleType:
    """Bots, boards and figures build on this layer and are slow to import, so they load late."""
    return import_module(f"timesim.{module}")


def new(
    game: str,
    players: int = 2,
    seed: int | None = None,
    *,
    setup: Mapping[str, Any] | None = None,
    deal: int = 0,
    language: str | None = None,
    **rules: Any,
) -> Game:
    """Start a game. Other keywords are rule parameters. Without a seed, a fresh one is drawn."""
    engine, seed = catalog.configure(game, players, rules, setup), chance.choose_seed(seed)
    started = Game(engine, seed, whole_number("deal", deal, 0, chance.MAX_SEED))
    if language is not None:
        started.language = language
    return started
