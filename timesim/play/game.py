"""One game with its history: a batch of one."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from timesim import catalog, play
from timesim.engine import chance
from timesim.engine.batch import Batch
from timesim.engine.contract import Engine
from timesim.engine.events import Account
from timesim.engine.moment import Moment
from timesim.engine.parameters import whole_number
from timesim.errors import InputError, located, shown
from timesim.formats.files import FilePath, write_atomically
from timesim.language import speaking
from timesim.play import whatif, writing
from timesim.play.branches import Branches
from timesim.play.history import History, Start
from timesim.play.sandbox import Sandbox
from timesim.play.session import Session

if TYPE_CHECKING:
    from timesim.game import Game as PublicGame


class Game(Branches):
    """Playing and files, on top of `Facts` and `Branches`.

    `timesim.Game` adds bots, boards and figures. As with `pathlib.Path`, what this class makes is
    that subclass, so every game has them.
    """

    def __new__(
        cls, engine: Engine[Any], seed: int, deal: int = 0, title: str = ""
    ) -> "PublicGame":
        return game_of(History(Start(engine, seed, deal, title)))

    # Playing.

    def legal_moves(self) -> list[str]:
        """Every legal move as text. While a question is open, its options.

        Examples
        --------
        >>> "end" in game.legal_moves()
        True
        """
        return self._history.now.legal_moves()

    def play(self, move: str) -> Account:
        """Play a move, and say what it did. A refused one raises `IllegalMove` instead.

        Parameters
        ----------
        move
            As `legal_moves` writes it, in any letter case.

        Examples
        --------
        >>> game.play("end")
        p1 ends the turn.
        """
        with speaking(self.language):
            moment = self._history.now.after(move)
            account = moment.account
            self._history.extend(moment)
        self._session.changed()
        return account

    def preview(self, move: str) -> Account:
        """What `play` would say, without playing.

        Parameters
        ----------
        move
            As `play` takes it.

        Examples
        --------
        >>> game.preview("end")
        p1 ends the turn.
        """
        with speaking(self.language):
            return self._history.now.after(move).account

    def foresee(self, move: str) -> Account:
        """Like `preview`, but on through the move's questions, and with what each player gains.

        Parameters
        ----------
        move
            As `play` takes it.

        Examples
        --------
        >>> game.foresee("upgrade might town I5")[-1].kind
        'change'
        """
        with speaking(self.language):
            return whatif.foresight(self._history.now, move).account

    def sandbox(self) -> Sandbox:
        """Set up a position by hand, beginning with this one. It opens on the board, too.

        Examples
        --------
        >>> game.sandbox().set(coins=[9, 2])
        >>> game.sandbox().play_on().snapshot()["coins"]
        [9, 2]
        """
        if self._session.sandbox is None:
            self._session.sandbox = Sandbox(self)
            self._session.changed()
        return self._session.sandbox

    def copy(self) -> "PublicGame":
        """An independent game with the same history.

        Examples
        --------
        >>> game.copy().undo(), len(game.moves)
        (True, 1)
        """
        return _holding(self._session.copy())

    # Files and listeners.

    def to_scenario(self) -> str:
        """The text that `save` writes.

        Examples
        --------
        >>> game.to_scenario().splitlines()[1]
        'game = "khronos"'
        """
        return writing.script(self._history).text()

    def to_python(self) -> str:
        """A program that plays this branch up to this position.

        Examples
        --------
        >>> game.to_python().splitlines()[-2]
        "game.play('build might keep G5')"
        """
        return writing.python(self._history, self.language)

    def save(self, path: FilePath) -> None:
        """Write a scenario file that replays to this very position.

        It holds all branches, with the players' names and the bots.

        Parameters
        ----------
        path
            The file, which is replaced as a whole or not at all.

        Examples
        --------
        >>> game.save("opening.toml")
        """
        with located(f"{path}: "):
            text = self.to_scenario()
        write_atomically(path, text.encode())

    def observe(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Have a function called after every change. Returns a function that stops it.

        Parameters
        ----------
        listener
            Takes no arguments.

        Examples
        --------
        >>> stop = game.observe(lambda: print(len(game.moves)))
        >>> game.go_to(0)
        0
        >>> stop()
        """
        if not callable(listener):
            raise InputError(f"listener: must be a function, not {shown(listener)}.")
        self._session.listeners.append(listener)

        def stop() -> None:
            if listener in self._session.listeners:
                self._session.listeners.remove(listener)

        return stop

    def _check_bots(self) -> None:
        """Raise `InputError` unless the bots in its seats exist. Only `timesim.Game` knows bots."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _holding, (self._session.copy(),)  # a copy must not drive the original's boards


def _holding(session: Session) -> "PublicGame":
    game: PublicGame = object.__new__(play.public_game())
    game._session = session
    return game


def game_of(history: History) -> "PublicGame":
    """The game that has this history."""
    return _holding(Session(history))


def game_at(engine: Engine[Any], state: Batch) -> "PublicGame":
    """A game without a past, which stands at this batch of one."""
    return game_of(History(Start(engine, 0), Moment(engine, state)))


def new(
    game: str,
    players: int = 2,
    seed: int | None = None,
    *,
    setup: Mapping[str, Any] | None = None,
    deal: int = 0,
    language: str | None = None,
    **rules: Any,
) -> "PublicGame":
    """Deal a new game. To go on with an earlier one, see `timesim.load` and `timesim.recent`.

    Parameters
    ----------
    game
        A name from `timesim.installed_games()`.
    players
        How many play.
    seed
        Fixes the cards. Without one, a fresh one is drawn.
    setup
        A start position, with the keys that the game's page lists.
    deal
        Which of the seed's deals. Game *i* of a simulation is deal *i*.
    language
        "en", "de" or "it". Without one, a board follows the browser.
    **rules
        Rule parameters and house rules.

    Examples
    --------
    >>> timesim.new("khronos", players=3, seed=1, travel_cost="0 if trailing else usual")
    <Khronos for 3, seed 1, after 0 moves: p1 to play>
    """
    with speaking(language):
        engine, seed = catalog.configure(game, players, rules, setup), chance.choose_seed(seed)
        started = Game(engine, seed, whole_number("deal", deal, 0, chance.MAX_SEED))
    if language is not None:
        started.language = language
    return started
