"""All that a game hands to the rest of Timesim."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typer import Typer

    from timesim.bots.features import Features
    from timesim.bots.tactics import Tactics
    from timesim.engine.contract import Engine
    from timesim.engine.workshop import Workshop
    from timesim.lab.audit.hints import Hints
    from timesim.lab.run.measuring import Watcher
    from timesim.lab.studies.results import Results
    from timesim.ui.figures import Painter
    from timesim.ui.style import Picture

StudyFigures = Mapping[str, Callable[["Results"], "Picture"]]


@dataclass(frozen=True, eq=False)
class Description:
    """A game's engine, and its optional parts. Timesim has a plain stand-in for each of those.

    Each part is a function that imports it, so that playing does not wait for matplotlib.
    """

    engine: "type[Engine[Any]]"
    #: Holds `data/puzzles/` and `data/weights/`, if the game has any.
    folder: Path | None = None
    #: Explanations and the sandbox.
    workshop: "Callable[[], Workshop] | None" = None
    #: How `greedy` rates a move, and how far `search` looks.
    tactics: "Callable[[], Tactics] | None" = None
    #: What `learned` notices of a position and of a move.
    features: "Callable[[], type[Features]] | None" = None
    #: The game's own metrics.
    watcher: "Callable[[], type[Watcher]] | None" = None
    #: Figures of one game.
    painter: "Callable[[], Painter] | None" = None
    #: Figures of many games, by kind.
    study_figures: Callable[[], StudyFigures] | None = None
    #: Its own commands for the command line.
    commands: "Callable[[], Typer] | None" = None
    #: What the audit can deny a seat, give it as a handicap, and value by experiment.
    hints: "Callable[[], type[Hints]] | None" = None

    def current(self) -> "Description":
        """Itself, or its successor if a file that it was made from has been edited."""
        return self

    @property
    def name(self) -> str:
        """As `timesim.new` takes it."""
        return self.engine.name

    @property
    def title(self) -> str:
        return self.engine.title
