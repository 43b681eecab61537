"""One game with its history: a batch of one."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from timesim import catalog, play
from timesim.engine import chance
from timesim.engine.batch import Batch
from timesim.engine.contract import Engine, Json
from timesim.engine.events import Account
from timesim.engine.moment import Moment
from timesim.engine.parameters import whole_number
from timesim.engine.workshop import explain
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
    from timesim.game import Game as PublicGame


class Game:
    """Playing, history and files. `timesim.Game` adds bots, boards and figures.

    As with `pathlib.Path`, what this class makes is that subclass, so every game has them.
    """

    _session: Session

    def __new__(
        cls, engine: Engine[Any], seed: int, deal: int = 0, title: str = ""
    ) -> "PublicGame":
        return game_of(History(Start(engine, seed, deal, title)))

    @property
    def _history(self) -> History:
        return self._session.history

    # What the game is.

    @property
    def name(self) -> str:
        """Which game this is, as `timesim.new` takes it."""
        return self._session.engine.name

    @property
    def players(self) -> int:
        """How many play."""
        return self._session.engine.players

    @property
    def seed(self) -> int:
        """The number that fixes the cards."""
        return self._history.start.seed

    @property
    def rules(self) -> Json:
        """A copy of the rule parameters."""
        return self._session.engine.rules_in_play()

    @property
    def remarks(self) -> list[str]:
        """What was filled in where your files left it out, and what the rules may not intend."""
        with speaking(self.language):
            return self._history.start.remarks()

    @property
    def title(self) -> str:
        """What boards, figures and files call this game. It can be set."""
        return self._history.start.title

    @title.setter
    def title(self, text: str) -> None:
        self._history.amend_start(title=str(text or ""))
        self._session.changed()

    @property
    def language(self) -> str:
        """Of boards, accounts, refusals and figures: "en", "de" or "it". It can be set.

        Until somebody chooses one, a board sets it to the browser's.
        """
        return self._session.language

    @language.setter
    def language(self, code: str) -> None:
        self._session.language, self._session.language_chosen = choose_language(code), True
        self._session.changed()

    @property
    def names(self) -> dict[str, str]:
        """What boards call the players, by seat. Moves and snapshots go on saying `p1`.

        Examples
        --------
        >>> game.names = ["Red", "Blue"]
        >>> game.names
        {'p1': 'Red', 'p2': 'Blue'}
        """
        seats = player_names(self.players)
        return {seat: name for seat, name in self._history.seats.names.items() if seat in seats}

    @names.setter
    def names(self, names: Mapping[str, str] | Sequence[str]) -> None:
        self._history.reseat(names=seating.read_names(names, self.players))
        self._session.changed()

    @property
    def bots(self) -> dict[str, Any]:
        """The bots that sit in this game, by seat, as a saved game names them."""
        seats = player_names(self.players)
        return {seat: bot for seat, bot in self._history.seats.bots.items() if seat in seats}

    @property
    def bot_seats(self) -> list[str]:
        """The seats where a bot sits or has made a move. The others were played by people."""
        seats = self._history.seats
        return [s for s in player_names(self.players) if s in (*seats.bots, *seats.former_bots)]

    # How it stands.

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._history.now.over

    @property
    def log(self) -> list[Account]:
        """What each move so far did."""
        with speaking(self.language):
            return [moment.account for moment in self._history.past[1:]]

    @property
    def moves(self) -> list[str]:
        """The moves so far, answers included."""
        return [moment.move for moment in self._history.past[1:]]

    @property
    def counters(self) -> dict[str, list[int]]:
        """Each counter of the house rules, with every player's count."""
        house = self._session.engine.house
        return house.counted(self._session.state) if house else {}

    @property
    def caption(self) -> str:
        """A text that boards and replays show with this position. It can be set."""
        return self._history.node.caption

    @caption.setter
    def caption(self, text: str) -> None:
        self._history.set_caption(str(text or ""))
        self._session.changed()

    @property
    def puzzle(self) -> puzzle.Progress | None:
        """How the puzzle stands, if this is one."""
        task = self._history.start.puzzle
        with speaking(self.language):
            return puzzle.progress(task, self._history.past) if task else None

    def snapshot(self) -> Json:
        """The position as plain data, with every player's cards.

        Examples
        --------
        >>> game.snapshot()["coins"]
        [5, 4]
        """
        return self._history.now.snapshot()

    def history(self) -> list[Json]:
        """A snapshot of the start, and one after each move so far.

        Examples
        --------
        >>> [snapshot["coins"] for snapshot in game.history()]
        [[4, 4], [5, 4]]
        """
        return [moment.snapshot() for moment in self._history.past]

    def explain(self, subject: str) -> Account:
        """Why something is as it is, step by step.

        Parameters
        ----------
        subject
            A building as in "might C4", a sum as in "income p1" or "score p1", or "end".

        Examples
        --------
        >>> steps = game.explain("income p1")
        """
        with speaking(self.language):
            try:
                steps = explain(self._history.past, str(subject))
            except IllegalMove as error:
                raise InputError(str(error)) from None
        return Account(subject, "", tuple(steps))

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

    # Moving through its history.

    def undo(self) -> bool:
        """Take back one move or answer. False if there is none.

        Examples
        --------
        >>> game.undo(), game.undo()
        (True, False)
        """
        return self._step(-1)

    def redo(self) -> bool:
        """Play again what `undo` took back. False if there is nothing.

        Examples
        --------
        >>> game.undo(), game.redo(), game.redo()
        (True, True, False)
        """
        return self._step(1)

    def go_to(self, move: int) -> None:
        """Stand at another place of this branch. No move is lost.

        Parameters
        ----------
        move
            After how many moves; 0 is the start.

        Examples
        --------
        >>> game.go_to(0)
        """
        history = self._history
        number = whole_number("move", move, history.floor, len(history.path) - 1)
        self._step(number - history.cursor)

    @property
    def branch(self) -> str:
        """The present branch. A new move after an undo starts another."""
        return self._history.branch

    @property
    def branches(self) -> dict[str, list[str]]:
        """The moves of each branch, by name."""
        history = self._history
        return {
            name: [history.nodes[number].moment.move for number in history.line(name)[1:]]
            for name in history.tips
        }

    def switch(self, branch: str) -> None:
        """Go to the end of a branch.

        Parameters
        ----------
        branch
            A name from `branches`.

        Examples
        --------
        >>> game.switch("main")
        """
        self._history.switch(branch)
        self._session.changed()

    def rename_branch(self, name: str, branch: str | None = None) -> None:
        """Give a branch another name.

        Parameters
        ----------
        name
            The new one, which no other branch may have.
        branch
            By default, the present one.

        Examples
        --------
        >>> game.rename_branch("early keep")
        """
        self._history.rename(self.branch if branch is None else branch, name)
        self._session.changed()

    def delete_branch(self, branch: str) -> None:
        """Discard a branch, as far as no other shares its moves.

        Parameters
        ----------
        branch
            A name from `branches`, but not the only one.

        Examples
        --------
        >>> _ = game.undo(), game.play("end")
        >>> game.delete_branch("main")
        """
        self._history.delete(branch)
        self._session.changed()

    def differences(self, one: str, other: str) -> list[str]:
        """A sentence for each way in which the ends of two branches differ.

        Parameters
        ----------
        one, other
            Names from `branches`.

        Examples
        --------
        >>> game.differences("main", "main")
        []
        """
        first, second = (self._history.nodes[self._history.tip(n)].moment for n in (one, other))
        with speaking(self.language):
            return whatif.differences(first, second, (one, other))

    def change_rules(self, **rules: Any) -> whatif.Divergence:
        """Replay this branch on a new one under other rules, and go to where it differs.

        Parameters
        ----------
        **rules
            Rule parameters, as `timesim.new` takes them.

        Examples
        --------
        >>> game.change_rules(build_reward=[3, 3]).move
        1
        """
        return self._session.change_rules(rules)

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

    # Files and pictures.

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

    def __repr__(self) -> str:
        now = self._history.now
        with speaking("en"):
            status = f"{player_name(now.decider)} to play"
            status = verdict(now.snapshot()["winners"]) if now.over else status
        return (
            f"<{self._session.engine.title} for {self.players}, seed {self.seed}, "
            f"after {counted(self._history.cursor, 'move')}: {status}>"
        )

    def _check_bots(self) -> None:
        """Raise `InputError` unless the bots in its seats exist. Only `timesim.Game` knows bots."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _holding, (self._session.copy(),)  # a copy must not drive the original's boards

    def _step(self, moves: int) -> bool:
        history = self._history
        if not history.floor <= history.cursor + moves < len(history.path):
            return False
        history.cursor += moves
        self._session.changed()
        return True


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
