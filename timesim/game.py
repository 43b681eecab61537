"""The game that users hold: a plain game, with bots, a board, figures and a review.

Each method imports what it needs, so that playing waits for neither matplotlib nor the widgets.
"""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from timesim.formats.files import FilePath
from timesim.language import speaking
from timesim.play import game as plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from timesim.lab.review.review import Review
    from timesim.ui.board import Board


class Game(plain.Game):
    """One game. As the last line of a notebook cell, it shows its clickable board.

    Make one with `timesim.new` or `timesim.load`. Its methods' examples begin with this one.

    Examples
    --------
    >>> game = timesim.new("khronos", players=2, seed=14)
    >>> game.play("build might keep G5")[0].text
    'p1 builds a keep at G5 in Might and earns 1 coin.'
    """

    def suggest(self, bot: Any = "greedy") -> str:
        """The move that a bot would make now.

        Parameters
        ----------
        bot
            A bot's name, a `Bot`, or a function from a game to a move.

        Examples
        --------
        >>> game.suggest("search") in game.legal_moves()
        True
        """
        from timesim import bots

        engine, state = self._session.engine, self._session.state
        return engine.write(bots.suggest(engine, state, bot, self._history.cursor))

    def review(self, seed: int | None = None, *, progress: bool | None = None) -> "Review":
        """Look back on the moves so far: win chances, turning points, and the costliest moves.

        Each move is judged by what its player could know, and by the lead that it lost.

        Parameters
        ----------
        seed
            Fixes the games that bots play out. Without one, a fresh one is drawn.
        progress
            Whether to show a progress bar. By default, only where somebody is watching.

        Examples
        --------
        >>> game.review(seed=1).table["move"].tolist()
        ['build might keep G5']
        """
        from timesim.lab.review.review import review

        return review(self, seed=seed, progress=progress)

    def save_replay(self, path: FilePath, *, language: str | None = None) -> None:
        """Write this branch for people without Python. An untried puzzle shows its solution.

        Parameters
        ----------
        path
            Ends in .html for a page to step through, or in .gif for an animation.
        language
            By default, the game's.

        Examples
        --------
        >>> game.save_replay("opening.html", language="de")
        """
        from timesim.ui import replay

        with speaking(language or self.language):
            replay.save(self, path)

    def plot(self, kind: str = "position", *, language: str | None = None) -> "Figure":
        """A matplotlib figure of the game.

        Parameters
        ----------
        kind
            "position", "scores", "worksheet", or one that the game's page names.
        language
            By default, the game's.

        Examples
        --------
        >>> game.plot("scores").savefig("scores.png")
        """
        from timesim.ui import figures

        with speaking(language or self.language):
            return figures.draw(self, kind)

    def plot_branches(self, one: str, other: str, *, language: str | None = None) -> "Figure":
        """The ends of two branches with their differences marked, and how the players fared.

        Parameters
        ----------
        one, other
            Names from `branches`.
        language
            By default, the game's.

        Examples
        --------
        >>> _ = game.undo(), game.play("end")
        >>> figure = game.plot_branches("main", "branch 2")
        """
        from timesim.ui import comparison

        with speaking(language or self.language):
            return comparison.branches(self, one, other)

    def board(
        self,
        *,
        bots: Mapping[str, Any] | None = None,
        shared_screen: bool | None = None,
        tools: bool = True,
        without: Collection[str] = (),
    ) -> "Board":
        """A new clickable board, which is an ipywidget. What is changed on it saves itself.

        Parameters
        ----------
        bots
            By seat: "easy", "medium", "hard" or any other bot. By default, those that sit in
            the game already.
        shared_screen
            Whether each player must uncover their own cards, and sees no others. By default, as
            the game was played so far.
        tools
            Whether it has the sandbox, branches, rules and files.
        without
            Controls to leave out, such as "hint", "undo", "new_game" or "review".

        Examples
        --------
        >>> board = game.board(bots={"p2": "easy"})
        """
        from timesim.ui.board import Board

        return Board(self, bots, shared_screen, tools, without)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        from timesim.ui.board import mimebundle

        return mimebundle(self)

    def _check_bots(self) -> None:
        history = self._history
        for root, seats in history.seats_by_root.items():
            for bot in seats.bots.values():
                from timesim import bots

                bots.seat(bot, history.starts[root].engine)
