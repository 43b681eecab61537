"""What a server offers. Each page is a notebook, written before the first visitor comes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import nbformat

from timesim import catalog
from timesim.errors import InputError, located, shown, suggest
from timesim.formats import sheets
from timesim.formats.files import read_text
from timesim.formats.toml import parse_toml
from timesim.play import scenario
from timesim.play.game import Game, new
from timesim.ui import assets

formats: Any = nbformat

#: Cells with one of these tags never reach a visitor.
UNSERVED_TAGS = frozenset({"teacher", "python"})
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@dataclass(frozen=True)
class Page:
    """`kind` is "game", "pair" (a game at one screen), "puzzle", "lesson" or "own"."""

    kind: str
    name: str
    title: str
    cells: list[Any] = field(repr=False)
    game: str = ""
    about: str = ""
    #: The kernel's working folder, for a notebook that reads files beside it.
    folder: Path | None = None

    @property
    def path(self) -> str:
        return f"{self.kind}/{self.name}"

    def notebook(self) -> Any:
        return formats.v4.new_notebook(cells=self.cells, metadata={"kernelspec": KERNEL})


def programme(wanted: Sequence[str], scratch: Path) -> list[Page]:
    """The pages that a teacher has named, or all of ours. Scenarios are copied to `scratch`."""
    ours = [*_games(), *_puzzles(), *_lessons()]
    if not wanted:
        return ours
    pages: dict[str, Page] = {}
    for place, text in enumerate(wanted, 1):
        found = [page for page in ours if text.strip().lower() in _names(page)]
        if Path(text).is_file() or (not found and Path(text).suffix):
            page = _own(Path(text), scratch / f"{place}.toml")
            found = [replace(page, name=f"{place}-{page.name}") if page.path in pages else page]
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


def _showing(call: str, *arguments: object) -> list[Any]:
    listed = ", ".join(map(repr, arguments))
    code = f"from timesim.ui.serve import boards\nboards.{call}({listed}, language)"
    return [formats.v4.new_code_cell(code)]


def _games() -> Iterator[Page]:
    for name in catalog.BUILT_IN:
        title = catalog.find(name).title
        yield Page("game", name, title, _showing("against_a_bot", name), name)
        yield Page("pair", name, title, _showing("at_one_screen", name), name)


def _puzzles() -> Iterator[Page]:
    for game in catalog.BUILT_IN:
        for name, file in scenario.puzzle_files(game).items():
            written = parse_toml(file.read_text(encoding="utf-8"))
            title, task = written["title"], written["puzzle"]["task"]
            yield Page("puzzle", name, title, _showing("puzzle", name), game, task)


def _lessons() -> Iterator[Page]:
    for path in sorted((assets.folder("notebooks") / "lessons").glob("[0-9]*.ipynb")):
        yield _notebook("lesson", path)


def _own(path: Path, copy: Path) -> Page:
    if path.suffix.lower() == ".ipynb":
        return _notebook("own", path)
    is_deck = path.suffix.lower() in sheets.SUFFIXES
    game = _with_cards(path) if is_deck else scenario.load(path)
    game.save(copy)  # with its deck or map in it, so that no visitor's kernel opens the original
    fixed = not is_deck and (game.moves or game.puzzle or "seed" in parse_toml(read_text(path)))
    cells = _showing("scenario", str(copy), not fixed)
    task = game.puzzle.task if game.puzzle else ""
    return Page("own", _slug(path), game.title or path.stem, cells, game.name, task)


def _with_cards(path: Path) -> Game:
    """The game that takes a table of cards, with this one."""
    takers = (
        n
        for n in catalog.BUILT_IN
        if "cards_file" in catalog.find(n).engine.rules_model.model_fields
    )
    return new(next(takers), cards_file=path)


def _notebook(kind: str, path: Path) -> Page:
    with located(f"{path}: "):
        text = read_text(path)
        try:
            read = formats.reads(text, as_version=4).cells
            cells = [c for c in read if not UNSERVED_TAGS & {*c.metadata.get("tags", ())}]
            prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        except Exception:  # nbformat has no error of its own for a damaged file
            raise InputError("is no notebook.") from None
    for cell in cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    heading = re.search(r"^# +(.+)\s*((?:[^#\n].*\n?)*)", prose, re.MULTILINE)
    title, about = heading.groups() if heading else (path.stem, "")
    return Page(kind, _slug(path), title, cells, "", about.strip(), path.resolve().parent)


def _slug(path: Path) -> str:
    return re.sub(r"[^a-z0-9]+", "-", path.stem.lower()).strip("-")[:60] or "page"
