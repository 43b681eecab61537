"""The inside of a `Game`, for the rest of Timesim. Users hold the `Game`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from timesim.engine.contract import Engine
from timesim.engine.moment import Moment
from timesim.language import speaking, spoken, translated
from timesim.play import whatif
from timesim.play.history import History, Start

if TYPE_CHECKING:
    from timesim.play.autosave import Autosave
    from timesim.play.game import Game
    from timesim.play.sandbox import Sandbox
    from timesim.play.script import Unfinished
    from timesim.ui.board import Board


class Session:
    """One game's history, and who is looking at it. Call `changed` after changing it."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.language = spoken()
        #: Whether somebody has asked for that language. If not, a board takes the browser's.
        self.language_chosen = self.language != "en"
        #: Its file in the data folder, from its first board in a notebook on.
        self.autosave: Autosave | None = None
        #: The starts of the branches that a rule change made, and on which nobody has played yet.
        self.replays: set[Start] = set()
        self.listeners: list[Callable[[], None]] = []
        self.sandbox: Sandbox | None = None
        #: The last sandbox that was left with changes, and not played on.
        self.unfinished: Sandbox | None = None
        #: One that came from a file, and has not been opened since.
        self.put_aside: Unfinished | None = None
        self._last_sandbox: Sandbox | None = None
        #: The one that a notebook cell shows.
        self.board: Board | None = None

    def copy(self) -> "Session":
        """The same game, with nobody looking at it."""
        other = Session(self.history.copy())
        other.language, other.language_chosen = self.language, self.language_chosen
        seats = other.history.seats_by_root  # a user's function may not survive a pickle
        seats.update({root: replace(each, given_bots={}) for root, each in seats.items()})
        return other

    @property
    def names(self) -> Mapping[str, str]:
        return self.history.seats.names

    @property
    def engine(self) -> Engine[Any]:
        return self.history.now.engine

    @property
    def state(self) -> Any:
        """The present position, as a batch of one that must not be changed."""
        return self.history.now.state

    @property
    def heading(self) -> str:
        """The title in the spoken language, if it is one of ours."""
        return translated(self.history.start.title, "content")

    def changed(self) -> None:
        """Tell the listeners. A sandbox that has gone is kept, if it is unfinished."""
        if self.sandbox and self.sandbox.opened_at is not self.history.now:
            self.sandbox = None  # the game has moved on, and its boards must show that
        if (left := self._last_sandbox) is not self.sandbox:
            if left and left.changes:
                self.unfinished = None if self._plays_on_from(left) else left
            self._last_sandbox = self.sandbox
        for listener in list(self.listeners):
            listener()

    def _plays_on_from(self, sandbox: "Sandbox") -> bool:
        variant = self.engine.variant
        return (variant.setup, variant.rules) == (sandbox.draft.setup, sandbox.draft.rules)

    def change_rules(
        self,
        changes: Mapping[str, Any],
        seen: Callable[[Moment], Moment] = lambda moment: moment,
        name: str = "",
    ) -> whatif.Divergence:
        """Replay the present branch on a new one. `seen` covers secrets in the sentences."""
        with speaking(self.language):
            divergence = whatif.change_rules(self.history, changes, seen, name)
        self.replays.add(self.history.start)
        self.changed()
        return divergence


def session(game: "Game") -> Session:
    """The one way in to a game's insides."""
    return game._session
