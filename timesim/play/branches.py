"""The part of `Game` that moves through its history: undo, branches and other rules."""

from typing import Any

from timesim.engine.parameters import whole_number
from timesim.language import speaking
from timesim.play import whatif
from timesim.play.facts import Facts


class Branches(Facts):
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

    def _step(self, moves: int) -> bool:
        history = self._history
        if not history.floor <= history.cursor + moves < len(history.path):
            return False
        history.cursor += moves
        self._session.changed()
        return True
