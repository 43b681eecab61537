"""Setting up a position by hand."""

from typing import TYPE_CHECKING, Any

from timesim import catalog
from timesim.engine.contract import Json
from timesim.engine.workshop import Draft, workshop
from timesim.errors import IllegalMove, InputError, shown
from timesim.language import speaking
from timesim.play.history import Start
from timesim.play.session import session

if TYPE_CHECKING:
    from timesim.play.game import Game


class Sandbox:
    """A position that is being set up on a game's board. `game.sandbox()` opens one.

    It may break the rules for a while. The game's own branches are not touched.
    """

    def __init__(self, game: "Game") -> None:
        shop, past = workshop(session(game).engine), session(game).history.past
        self._game, self._start = game, session(game).history.start
        self.opened_at = past[-1]
        # A position has no place for half a move, and a finished one would pay its income twice.
        open_ones = (m for m in reversed(past) if not shop.midway(m) and not m.over)
        self._drafts = [shop.draft(next(open_ones, past[0]))]

    @property
    def setup(self) -> Json:
        """The position, as `timesim.new` and `timesim.simulate` take it."""
        return self._drafts[-1].setup.written()

    @property
    def rules(self) -> Json:
        return self._drafts[-1].rules.written()

    @property
    def problems(self) -> list[str]:
        """What breaks the rules."""
        with speaking(self._game.language):
            return list(dict.fromkeys(fault.text for fault in self._drafts[-1].inspect()[1]))

    def edit(self, command: str, *, ripple: bool = False) -> None:
        """Change the board, as in "put might keep C4 p1". With `ripple`, later eras follow."""
        if not isinstance(command, str):
            raise InputError(f"An edit is text, but {shown(command)} is not.")
        with speaking(self._game.language):
            try:
                self._keep(self._drafts[-1].edited(command.lower().split(), ripple))
            except IllegalMove as error:
                raise InputError(str(error)) from None

    def set(self, **setup: Any) -> None:
        """Replace keys of the game's `setup`, such as `coins=[5, 4]`."""
        self._keep(self._drafts[-1].with_setup(setup))

    def undo(self) -> bool:
        """Take back the last change. False if there is none."""
        if len(self._drafts) == 1:
            return False
        self._drafts.pop()
        session(self._game).changed()
        return True

    def play_on(self, name: str = "sandbox") -> "Game":
        """Make this position a new branch of the game, and return the game."""
        session(self._game).history.plant(self._as_start(), str(name).strip() or "sandbox")
        session(self._game).changed()
        return self._game

    def close(self) -> None:
        """Give the position up, and show the game again."""
        if session(self._game).sandbox is self:
            session(self._game).sandbox = None
            session(self._game).changed()

    def _as_start(self) -> Start:
        if problems := self.problems:
            raise InputError(*problems)
        old = self._start
        engine = catalog.configure(old.engine.name, old.engine.players, self.rules, self.setup)
        return Start(engine, old.seed, old.deal, old.title)

    def _keep(self, draft: Draft) -> None:
        draft.inspect()  # raises if it cannot even be shown
        self._drafts.append(draft)
        session(self._game).changed()

    def __repr__(self) -> str:
        return f"<Sandbox: {' '.join(self.problems) or 'ready to play on'}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        return self._game._repr_mimebundle_(**kwargs)
