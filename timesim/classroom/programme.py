"""What a server offers: our games, puzzles and lessons, and a teacher's own files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any

from timesim import catalog
from timesim.classroom import deals
from timesim.classroom.lessons.lesson import lessons
from timesim.classroom.records import Deck
from timesim.errors import InputError, shown, suggest
from timesim.formats import sources
from timesim.formats.files import read_text
from timesim.formats.toml import parse_toml
from timesim.play import scenario
from timesim.play.game import Game, new
from timesim.play.session import session


class Mode(Enum):
    """What a page does with its material."""

    COMPUTER = auto()  # a game with bots in all seats but one
    ONE_SCREEN = auto()  # people take turns at the device
    AS_WRITTEN = auto()  # a scenario, with the seats that its file has
    PUZZLE = auto()
    LESSON = auto()
    NOTEBOOK = auto()


@dataclass(frozen=True)
class Page:
    """Its path is `kind`/`name`, where the kind is "game", "pair", "puzzle", "lesson" or "own"."""

    kind: str
    name: str
    mode: Mode
    title: str
    about: str = ""
    game: str = ""
    scenario: str = field(default="", repr=False)
    #: Whether each table gets cards of its own.
    fresh: bool = False
    #: For a game against the computer, the path of the same game without it.
    twin: str = ""
    #: Whether the teacher has brought it.
    own: bool = False
    #: A notebook's cells, and the folder that it runs in.
    cells: list[Any] = field(default_factory=list, repr=False)
    folder: Path | None = None

    @property
    def path(self) -> str:
        return f"{self.kind}/{self.name}"

    def deal(self, players: int | None = None) -> Game:
        return (deals.deal_afresh if self.fresh else deals.deal)(self.scenario, players)

    def bots(self, game: Game) -> dict[str, Any]:
        """Who has the seats that the pupil has not. A puzzle may put a question to one of them."""
        written = game.bots
        if self.mode in (Mode.COMPUTER, Mode.PUZZLE):
            return written or deals.opponents(game)
        return written if self.mode is Mode.AS_WRITTEN else {}

    @cached_property
    def player_counts(self) -> list[int]:
        """A deck may be too small for many, and a position is made for just its own number."""
        usual, counts = deals.deal(self.scenario), []
        for players in session(usual).engine.player_range if self.fresh else [usual.players]:
            with suppress(InputError):
                counts.append(deals.deal(self.scenario, players).players)
        return counts


def programme(wanted: Sequence[str]) -> list[Page]:
    """The pages that a teacher has named, or all of ours. Files are read now, and never again."""
    wanted = [catalog.named(text) for text in wanted]
    ours = [*_games(), *_puzzles(), *_lessons()]
    if not wanted:
        return ours
    pages: dict[str, Page] = {}
    for place, text in enumerate(wanted, 1):
        found = [page for page in ours if text.strip().lower() in _names(page)]
        if Path(text).is_file() or (not found and Path(text).suffix):
            name = slug(Path(text).stem)
            found = _own(Path(text), f"{place}-{name}" if f"own/{name}" in pages else name)
        elif not found:
            known = dict.fromkeys(page.name for page in reversed(ours))
            raise InputError(
                f"{shown(text)} is no lesson, puzzle, game or file. {suggest(text, known)}"
            )
        pages |= {page.path: page for page in found}
    return list(pages.values())


def _names(page: Page) -> set[str]:
    if page.kind != "lesson":
        return {page.name}
    number, _, name = page.name.partition("-")
    return {page.name, number, number.lstrip("0"), name}


def _both_ways(name: str, title: str, game: str, text: str, own: bool) -> list[Page]:
    pair = Page("pair", name, Mode.ONE_SCREEN, title, "", game, text, fresh=True, own=own)
    return [replace(pair, kind="game", mode=Mode.COMPUTER, twin=pair.path), pair]


def _games() -> Iterator[Page]:
    for game in catalog.working_games():
        # With every rule spelled out, so that a stored table outlives a change of the defaults.
        text = new(game.name, game.engine.player_range[0], seed=0).to_scenario()
        yield from _both_ways(game.name, game.title, game.name, text, own=False)


def deck_pages(deck: Deck) -> list[Page]:
    game = parse_toml(deck.scenario)["game"]
    return _both_ways(f"deck-{deck.name}", deck.title, game, deck.scenario, own=True)


def _puzzles() -> Iterator[Page]:
    for name, file in scenario.puzzle_files().items():
        written = parse_toml(text := file.read_text(encoding="utf-8"))
        task = written["puzzle"]["task"]
        yield Page("puzzle", name, Mode.PUZZLE, written["title"], task, written["game"], text)


def _lessons() -> Iterator[Page]:
    for name, lesson in lessons().items():
        yield Page("lesson", name, Mode.LESSON, lesson.title, lesson.about)


def _own(path: Path, name: str) -> list[Page]:
    if path.suffix.lower() == ".ipynb":
        from timesim.classroom.notebooks.reading import read_notebook

        title, about, cells = read_notebook(path)
        page = Page("own", name, Mode.NOTEBOOK, title, about, own=True)
        return [replace(page, cells=cells, folder=path.resolve().parent)]
    is_deck = path.suffix.lower() in sources.SUFFIXES
    game = _with_deck(path) if is_deck else scenario.load(path)
    fresh = is_deck or not deals.fixes_the_cards(read_text(path))
    text = game.to_scenario()  # with its deck or map in it
    title = game.title or path.stem
    page = Page("own", name, Mode.AS_WRITTEN, title, "", game.name, text, fresh, own=True)
    if puzzle := game.puzzle:
        return [replace(page, mode=Mode.PUZZLE, about=puzzle.task)]
    return [
        page,
        replace(page, kind="game", name=f"own-{name}", mode=Mode.COMPUTER, twin=page.path),
    ]


def _with_deck(path: Path) -> Game:
    try:
        return new(game_with_cards(), cards_file=path)
    except InputError as error:
        lines = [line for line in error.problems if line not in error.offers]
        way_on = "{}: upload it on the teacher's page, which has a button for that."
        raise InputError(*lines, *(way_on.format(way.label) for way in error.offers)) from None


def game_with_cards() -> str:
    """The name of the game that takes a table of cards."""
    games = catalog.working_games()
    return next(game.name for game in games if "cards_file" in game.engine.rules_model.model_fields)


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:60] or "page"
