"""The inside of a `Game`, for the rest of Timesim. Users hold the `Game`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from timesim.engine.contract import Engine
from timesim.language import spoken, translated
from timesim.play.history import History

if TYPE_CHECKING:
    from ipywidgets import DOMWidget

    from timesim.play.game import Game
    from timesim.play.sandbox import Sandbox


class Session:
    """One game's history, and who is looking at it. Call `changed` after changing it."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.language = spoken()
        self.listeners: list[Callable[[], None]] = []
        self.sandbox: Sandbox | None = None
        #: The one that a notebook cell shows.
        self.board: DOMWidget | None = None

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
        if self.sandbox and self.sandbox.opened_at is not self.history.now:
            self.sandbox = None  # the game has moved on, and its boards must show that
        for listener in list(self.listeners):
            listener()


def session(game: "Game") -> Session:
    """The one way in to a game's insides."""
    return game._session
