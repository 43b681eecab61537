"""The part of `Game` that tells what the game is and how it stands."""

from collections.abc import Mapping, Sequence
from typing import Any

from timesim.engine.contract import Json
from timesim.engine.events import Account
from timesim.engine.workshop import explain
from timesim.errors import IllegalMove, InputError
from timesim.language import choose_language, speaking
from timesim.language.english import counted, player_name, player_names
from timesim.language.phrases import verdict
from timesim.play import puzzle, seating
from timesim.play.history import History
from timesim.play.session import Session


class Facts:
    _session: Session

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

    def __repr__(self) -> str:
        now = self._history.now
        with speaking("en"):
            status = f"{player_name(now.decider)} to play"
            status = verdict(now.snapshot()["winners"]) if now.over else status
        return (
            f"<{self._session.engine.title} for {self.players}, seed {self.seed}, "
            f"after {counted(self._history.cursor, 'move')}: {status}>"
        )
