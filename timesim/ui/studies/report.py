"""A study as HTML: briefly in a notebook cell, or as a whole page that needs no other file."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from timesim.engine.contract import Json
from timesim.formats.files import FilePath, write_atomically
from timesim.lab.outline import spaced
from timesim.lab.studies import sections
from timesim.lab.studies.base import Study, Telling
from timesim.lab.vocabulary import quoted
from timesim.language import say, spoken
from timesim.language.phrases import Listing
from timesim.ui import style

_PAGE_DPI = 150  # sharp on a fine screen and in print
_MOST_CELL_TABLES = 4


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def cell(study: Study) -> str:
    """The verdict and the main figure, with the tables folded away."""
    told, record = Telling(study), study.provenance
    tabled = [each for each in told.sections if each.table and not each.folded]
    assumed = [quoted(told.words.rule(name).title) for name in record["assumed"]]
    rests = say("Rests on assumed values: {rules}.", rules=Listing(assumed)) if assumed else ""
    template = _templates().get_template("cell.html")
    return template.render(
        **_top(told),
        tabled=tabled[:_MOST_CELL_TABLES],
        footer=spaced(f"Timesim {record['version']}.", rests),
    )


def page(study: Study) -> bytes:
    """The whole report, in the spoken language."""
    told = Telling(study)
    own = told.sections  # first, as they measure all games, and the verdict then speaks of all
    sizes = Listing(sorted({match.engine.players for match in told.matches}), either=True)
    table = say("{game} for {n} players.", game=told.engine.title, n=sizes)
    template = _templates().get_template("report.html")
    text = template.render(
        **_top(told, _PAGE_DPI),
        sections=sorted([*own, *sections.foundations(told.matches)], key=lambda each: each.folded),
        draw=lambda kind: figure(study, kind),
        encoded=_encoded,
        levels={
            "broken": say("broken"),
            "warning": say("worth a look"),
            "fine": say("fine"),
            "unknown": say("too few games"),
        },
        footer=spaced(table, told.basis, f"Timesim {study.provenance['version']}."),
    )
    return text.encode(errors="replace")


def save(study: Study, path: FilePath) -> None:
    """Write `page` to a file."""
    write_atomically(path, page(study))


def _top(told: Telling, dpi: int | None = None) -> Json:
    verdict, main = told.verdict, figure(told.study, None, dpi)
    return {
        "language": spoken(),
        "title": told.title,
        "verdict": verdict,
        "figure": {**main, "text": spaced(main["text"], *map(str, verdict))},
        "words": {"verdict": say("Verdict"), "tables": say("The figures as a table")},
    }


def figure(study: Study, kind: str | None = None, dpi: int | None = _PAGE_DPI) -> Json:
    """A figure for a page: its `png` as base64, its `text` and its `width`."""
    drawn: Any = study.plot(kind, language=spoken())
    return {
        "png": _encoded(style.image(drawn, "png", dpi)),
        "text": drawn.get_suptitle().strip(),
        "width": round(drawn.get_figwidth() * drawn.dpi),
    }


def _encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()
