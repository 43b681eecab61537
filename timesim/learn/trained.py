"""A learned bot as `train` and `load_bot` hand it to the user."""

from typing import TYPE_CHECKING

from timesim.bots.learned import Learned
from timesim.bots.weights import Weights
from timesim.formats.files import FilePath
from timesim.language import speaking

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Trained(Learned):
    """A bot with weights of its own, which can show how it learned them."""

    def plot(self, *, language: str | None = None) -> "Figure":
        """Its learning curve.

        Parameters
        ----------
        language
            `"en"`, `"de"` or `"it"`.

        Examples
        --------
        >>> bot.plot().savefig("curve.png")
        """
        from timesim.ui import learning_curve

        with speaking(language):
            return learning_curve.draw(self._trained().record)

    def _repr_html_(self) -> str | None:
        if self.own is None or not self.own.record.curve:
            return None
        from timesim.ui import learning_curve

        return learning_curve.cell(self.own.record, self.verdict)


def load_bot(path: FilePath) -> Trained:
    """A bot that `save` has written. The file holds only data, and opening it runs no code.

    Parameters
    ----------
    path
        The `.npz` file.

    Examples
    --------
    >>> bot = timesim.load_bot("capped.npz")
    >>> timesim.simulate("khronos", games=10, bots=[bot, "greedy"], income="min(usual, 8)")
    """
    return Trained(Weights.load(path))
