"""Setting up a position by hand."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

from timesim.engine.contract import Json
from timesim.engine.variant import Variant
from timesim.engine.workshop import SandboxDraft, workshop
from timesim.errors import IllegalMove, InputError, shown
from timesim.language import say, speaking
from timesim.play.history import Start
from timesim.play.session import session

if TYPE_CHECKING:
    from timesim.play.game import Game


class Sandbox:
    """A position that is being set up on a game's board. `game.sandbox()` opens one.

    It may break the rules for a while. The game's own branches are not touched.

    Examples
    --------
    >>> box = timesim.new("khronos", seed=1).sandbox()
    >>> box.edit("put might keep C4 p2", ripple=True)
    >>> box.set(round=4, coins={"p2": 9})
    >>> box.play_on().snapshot()["coins"]
    [4, 9]
    """

    def __init__(self, game: "Game") -> None:
        shop, past = workshop(session(game).engine), session(game).history.past
        self._game, self._start = game, session(game).history.start
        self.opened_at = past[-1]
        # A position has no place for half a move, and a finished one would pay its income twice.
        open_ones = (m for m in reversed(past) if not shop.midway(m) and not m.over)
        self._drafts = [shop.draft(next(open_ones, past[0]))]

    @property
    def draft(self) -> SandboxDraft:
        """The position as it is now, for the board to draw."""
        return self._drafts[-1]

    @property
    def changes(self) -> int:
        """How many changes `undo` can take back."""
        return len(self._drafts) - 1

    @property
    def players(self) -> int:
        """How many play in this position."""
        return self.draft.players

    @property
    def setup(self) -> Json:
        """The position, as `timesim.new` and `timesim.simulate` take it."""
        return self.draft.setup.written()

    @property
    def rules(self) -> Json:
        """The rules that go with `setup`: they hold a painted map, or cards that were typed in."""
        return self.draft.rules.written()

    @property
    def problems(self) -> list[str]:
        """A sentence for each way in which the position breaks the rules."""
        with speaking(self._game.language):
            return list(dict.fromkeys(fault.text for fault in self.draft.inspect()[1]))

    def edit(self, command: str, *, ripple: bool = False) -> None:
        """Change one thing, by a command in the game's own words.

        Parameters
        ----------
        command : str
            One of those that the manual lists for the game.
        ripple : bool
            Whether later eras follow a building that is put down or removed.

        Examples
        --------
        >>> box = timesim.new("khronos", seed=1).sandbox()
        >>> box.edit("put might keep C4 p1")
        >>> box.setup["buildings"]
        ['might keep C4 p1']
        """
        with self._speaking():
            if not isinstance(command, str):
                raise InputError(say("An edit is text, but {it} is not.", it=shown(command)))
            self._keep(self.draft.edited(command.lower().split(), ripple))

    def set(self, **setup: Any) -> None:
        """Replace keys of the position. Those that are not named are made to fit.

        Parameters
        ----------
        **setup
            Keys of the game's `setup`, or `players`. A list by player may also be given in part,
            as in ``coins={"p2": 9}``. Trekking also takes corrected `cards` and new `itineraries`,
            each by its name.

        Examples
        --------
        >>> box = timesim.new("trekking", seed=1).sandbox()
        >>> box.set(treks={"p1": [["Great Pyramid", -447]]}, clock=[6, 2])
        >>> box.setup["treks"]
        [[['giza', 'parthenon']], []]
        """
        with self._speaking():
            self._keep(self.draft.with_setup(setup))

    def restore(self, players: int, rules: Mapping[str, Any], setup: Mapping[str, Any]) -> None:
        """Go on with a position that was put aside, even one that breaks the rules.

        Parameters
        ----------
        players, rules, setup
            As the properties of these names gave them.

        Examples
        --------
        >>> old, new = (timesim.new("khronos", players=n, seed=1).sandbox() for n in (3, 2))
        >>> new.restore(old.players, old.rules, old.setup)
        >>> new.players
        3
        """
        with self._speaking():
            variant = Variant.read(self._start.engine.variant.game, players, rules, setup)
            self._keep(self.draft.resumed(variant))

    def undo(self) -> bool:
        """Take back the last change. False if there is none."""
        if not self.changes:
            return False
        self._drafts.pop()
        session(self._game).changed()
        return True

    def checkpoint(self) -> Callable[[], None]:
        """A function that puts the position and its earlier states back as they are now."""
        drafts = list(self._drafts)

        def go_back() -> None:
            self._drafts = list(drafts)

        return go_back

    def play_on(self, name: str = "sandbox") -> "Game":
        """Make this position a new branch of the game, and return the game.

        Parameters
        ----------
        name : str
            What the branch is called.

        Examples
        --------
        >>> timesim.new("khronos", seed=1).sandbox().play_on("our table").branch
        'our table'
        """
        session(self._game).history.plant(self.as_start(), str(name).strip() or "sandbox")
        session(self._game).changed()
        return self._game

    def close(self) -> None:
        """Give the position up, and show the game again."""
        if session(self._game).sandbox is self:
            session(self._game).sandbox = None
            session(self._game).changed()

    def as_start(self) -> Start:
        """The position as a branch's start. Raises `InputError` while it has problems."""
        if problems := self.problems:
            raise InputError(*problems)
        old = self._start
        variant = Variant(old.engine.variant.game, self.players, self.draft.rules, self.draft.setup)
        return Start(variant.engine(), old.seed, old.deal, old.title)

    @contextmanager
    def _speaking(self) -> Iterator[None]:
        with speaking(self._game.language):
            try:
                yield
            except IllegalMove as error:  # a word that cannot be read
                raise InputError(str(error)) from None

    def _keep(self, draft: SandboxDraft) -> None:
        draft.inspect()  # raises if it cannot even be shown
        self._drafts.append(draft)
        session(self._game).changed()

    def __repr__(self) -> str:
        return f"<Sandbox: {' '.join(self.problems) or 'ready to play on'}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        return cast("Any", self._game)._repr_mimebundle_(**kwargs)
