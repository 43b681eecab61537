"""One game with its seats: all that its viewers share."""

from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from timesim.engine.moment import Moment
from timesim.errors import IllegalMove, InputError
from timesim.language.english import player_name
from timesim.play import autosave
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui.table import background, opponents

#: Runs a step that may fail, and tells somebody if it does.
Attempt = Callable[[Callable[[], None]], None]


@dataclass(frozen=True)
class UndoRequest:
    """A player's wish to go back to a `place` of the branch, and the seats yet to agree."""

    seat: int
    place: int
    awaited: frozenset[int]


class Table:
    """A game, the bots in its seats, and a revision that counts its changes.

    Use it from one thread. Only the work that is handed to the executor runs elsewhere.

    Parameters
    ----------
    game
        It may also be changed directly. The table follows.
    bots
        By seat, as in ``{"p2": "greedy"}``. By default, those that sit in the game already.
    executor
        Where bots think. Without one they think in place.
    drives_bots
        Whether the owner calls `move_bot`. Otherwise the pages ask for each move, after a pause.
    revision
        The first revision. One that was never used before voids all older clicks.
    autosaves
        Whether what is changed here is kept in the user's data folder, and offered again.

    Examples
    --------
    >>> table = Table(timesim.new("khronos", seed=1), bots={"p1": "greedy"})
    >>> table.move_bot()
    >>> len(table.game.moves)
    1
    """

    def __init__(
        self,
        game: Game,
        bots: Mapping[str, Any] | None = None,
        *,
        executor: Executor | None = None,
        drives_bots: bool = False,
        revision: int = 1,
        autosaves: bool = False,
    ) -> None:
        self.game, self.session = game, session(game)
        self.executor, self.drives_bots = executor, drives_bots
        self.revision = revision
        #: The revision that brought the present position. A click on an older one is void.
        self.since = revision
        self.wish: UndoRequest | None = None
        self._listeners: list[Callable[[], None]] = []
        self._position = self._present()
        self._paused = False
        self._moving = False  # while a move is made here
        self._moved = False  # whether such a move led to this position
        self._thinking_on: Moment | None = None
        if bots is not None:
            self.seat(bots)
        if autosaves and self.session.autosave is None:
            self.session.autosave = autosave.Autosave(game)
        self.autosave = self.session.autosave if autosaves else None
        history = self.session.history
        bare = autosaves and all(map(history.untouched, history.tips))
        #: Whether the game's table should teach a turn.
        self.first_time = bare and not autosave.taught(game.name)
        self._stop_observing = game.observe(self.changed)

    def close(self) -> None:
        """Stop following the game. A bot that is still thinking will not move."""
        self._stop_observing()
        self._listeners.clear()
        self._thinking_on = None

    # Changes.

    def observe(self, listener: Callable[[], None]) -> None:
        """Call `listener` after every change, until the table is closed."""
        self._listeners.append(listener)

    def changed(self) -> None:
        """Begin a new revision, and tell the listeners."""
        self.revision += 1
        if self._position != self._present():
            self._position, self.since = self._present(), self.revision
            self._moved, self.wish = self._moving, None
        if self.autosave:
            self.autosave.save()
        for listener in list(self._listeners):
            listener()

    def _present(self) -> tuple[object, object]:
        return self.session.history.now, self.session.sandbox

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block fails in a way that nobody foresaw, the game is put back as it was."""
        own = self.session
        history, sandbox = own.history.copy(), own.sandbox
        restore_sandbox = sandbox.checkpoint() if sandbox else None
        try:
            yield
        except (IllegalMove, InputError):
            raise
        except Exception:
            own.history, own.sandbox = history, sandbox
            if restore_sandbox:
                restore_sandbox()
            for listener in list(own.listeners):
                with suppress(Exception):  # the others must hear of it, even if one fails again
                    listener()
            raise

    @property
    def paused(self) -> bool:
        """While it is, neither people nor bots can move."""
        return self._paused

    @paused.setter
    def paused(self, on: bool) -> None:
        self._paused = bool(on)
        self.changed()

    # The seats.

    @property
    def bots(self) -> dict[str, Any]:
        """Those of the present game, by seat. Set it to change who plays."""
        given = self.session.history.seats.given_bots
        return {seat: given.get(seat, bot) for seat, bot in self.game.bots.items()}

    @bots.setter
    def bots(self, bots: Mapping[str, Any]) -> None:
        self.seat(bots)
        self.session.changed()

    def seat(self, bots: Mapping[str, Any]) -> None:
        """Set `bots` as part of a larger change, of which the listeners are told later."""
        engine = self.session.engine
        opponents.check(bots, engine)
        self._thinking_on, self.wish = None, None
        written = {seat: opponents.written(bot, engine) for seat, bot in bots.items()}
        self.session.history.reseat(bots=written, given_bots=dict(bots))

    @property
    def people(self) -> frozenset[int]:
        """The seats that have no bot."""
        bots = self.session.history.seats.bots
        return frozenset(s for s in range(self.game.players) if player_name(s) not in bots)

    # Playing.

    def play(self, move: str) -> None:
        """Make a move for whoever decides. A refusal is in the spoken language."""
        history = self.session.history
        history.extend(history.now.after(move))
        self.session.replays.discard(history.start)
        self._moving = True
        try:
            self.session.changed()
        finally:
            self._moving = False

    def place_to_undo(self, seats: Collection[int]) -> int | None:
        """The latest earlier place of the branch at which one of these seats decided."""
        history = self.session.history
        return self._nearest(range(history.cursor - 1, history.floor - 1, -1), seats)

    def place_to_redo(self, seats: Collection[int]) -> int | None:
        """The next place of the branch at which one of these seats decides."""
        history = self.session.history
        return self._nearest(range(history.cursor + 1, len(history.path)), seats)

    def _nearest(self, places: range, seats: Collection[int]) -> int | None:
        nodes, path = self.session.history.nodes, self.session.history.path
        return next((n for n in places if nodes[path[n]].moment.decider in seats), None)

    def bot_to_move(self) -> Any:
        """The bot that decides now, or `None`."""
        now = self.session.history.now
        if now.over or self.session.sandbox:
            return None
        return self.bots.get(player_name(now.decider))

    @property
    def bots_go_on(self) -> bool:
        """Whether bots move unasked. They do not in the past, nor on a line that was replayed."""
        history = self.session.history
        at_tip = history.cursor == len(history.path) - 1
        unasked = self._moved or (at_tip and history.start not in self.session.replays)
        return unasked and not self._paused

    def move_bot(self, attempt: Attempt = lambda step: step()) -> None:
        """Let the bot on turn think, and play its move unless the position has passed by then.

        Does nothing if no bot is on turn, or if it is thinking already. `attempt` is handed the
        step that plays the move, so that it can report a failure.
        """
        bot, history = self.bot_to_move(), self.session.history
        now = history.now
        if bot is None or self._paused or self._thinking_on is now:
            return
        self._thinking_on = now

        def finish(move: Callable[[], str]) -> None:
            if self._thinking_on is not now:
                return
            self._thinking_on = None
            if self._present() == (now, None) and not self._paused and self.bot_to_move() is bot:
                with self.all_or_nothing():
                    chosen, history = move(), self.session.history
                    moved = {*history.seats.former_bots, player_name(now.decider)}
                    history.reseat(former_bots=tuple(sorted(moved)))
                    self.play(chosen)

        work = partial(opponents.choose, now.engine, now.state, bot, history.cursor)
        background.run(self.executor, work, lambda move: attempt(partial(finish, move)))
