"""Studies to look at: figures, the report and the dashboard."""

from typing import TYPE_CHECKING

from timesim import catalog

if TYPE_CHECKING:
    from timesim.ui.studies.controls import Dashboard


def dashboard(game: str = catalog.BUILT_IN[0], *, language: str | None = None) -> "Dashboard":
    """A widget in which to choose a game, bots and what to compare, and watch the answer form.

    Parameters
    ----------
    game
        The game that is chosen at first.
    language
        "en", "de" or "it".

    Examples
    --------
    >>> timesim.dashboard("trekking", language="de")
    """
    from timesim.ui.studies.controls import Dashboard

    return Dashboard(game, language)
