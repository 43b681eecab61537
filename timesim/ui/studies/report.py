"""A study as HTML: briefly in a notebook cell, or as a whole page that needs no other file."""

from __future__ import annotations

import base64
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from timesim.engine.contract import Json
from timesim.lab import sections
from timesim.lab.outline import spaced
from timesim.lab.run.measuring import vocabulary
from timesim.lab.vocabulary import quoted
from timesim.language import say, say_number, spoken
from timesim.language.phrases import Listing
from timesim.ui import style
from timesim.ui.studies import marks, phone

if TYPE_CHECKING:
    from timesim.lab.studies.base import Study

_PAGE_DPI = 150  # sharp on a fine screen and in print
_PHONE_DPI = 190
_MOST_CELL_TABLES = 4
_MOST_NAMED = 4  # changed rules in a title


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def cell(study: Study) -> str:
    """The verdict and the main figure, with the tables folded away."""
    record = study.provenance
    tabled = [each for each in study.sections() if each.table and not each.folded]
    assumed = [quoted(study.words.rule(name).title) for name in record["assumed"]]
    rests = say("Rests on assumed values: {rules}.", rules=Listing(assumed)) if assumed else ""
    template = _templates().get_template("cell.html")
    return template.render(
        **_top(study, _image(study, None, None)),
        tabled=tabled[:_MOST_CELL_TABLES],
        footer=spaced(f"Timesim {record['version']}.", rests),
    )


def page(study: Study) -> bytes:
    """The whole report, in the spoken language."""
    own = study.sections()  # first, as they measure all games, and the verdict then speaks of all
    sizes = Listing(sorted({match.engine.players for match in study.matches}), either=True)
    table = say("{game} for {n} players.", game=study.engine.title, n=sizes)
    template = _templates().get_template("report.html")
    text = template.render(
        **_top(study, figure(study)),
        sections=sorted([*own, *sections.foundations(study.matches)], key=lambda each: each.folded),
        draw=lambda kind: figure(study, kind),
        encoded=_encoded,
        link_to=lambda game: say("Game to open: {title}", title=game.title),
        opening=lambda file: _opening(study, file),
        levels={
            "broken": say("broken"),
            "warning": say("worth a look"),
            "fine": say("fine"),
            "unknown": say("not settled"),
        },
        footer=spaced(table, study.basis(), f"Timesim {study.provenance['version']}."),
    )
    return text.encode(errors="replace")


def variant(study: Study) -> str:
    """What all of a study's games do otherwise than the printed game, or nothing."""
    engines = study.engines()
    first, *others = {id(engine): engine for engine in engines}.values()
    shared = sections.unusual(first)
    for engine in others:
        if shared:
            own = sections.unusual(engine)
            shared = [change for change in shared if change in own]
    words = vocabulary(first)
    named = [marks.short(words.setting(path, new), 100) for path, _, new in shared[:_MOST_NAMED]]
    if rest := len(shared[_MOST_NAMED:]):
        named.append(say_number("{n} more change", "{n} more changes", rest))
    return "; ".join(named)


def _opening(study: Study, file: str) -> str:
    return say(
        "To step through a game, download it, and open it on a Timesim board of {game} under "
        "“Save and open”. In Python: {call}",
        game=study.engine.title,
        call=f'timesim.load("{file}")',
    )


def _top(study: Study, main: Json) -> Json:
    verdict = study.lines()
    return {
        "language": spoken(),
        "title": (study.title or study.question()),
        "variant": variant(study),
        "verdict": verdict,
        "figure": {**main, "text": spaced(main["text"], *map(str, verdict))},
        "words": {"verdict": say("Verdict"), "tables": say("The figures as a table")},
    }


def figure(study: Study, kind: str | None = None) -> Json:
    """A figure for a page: its `png` as base64, `text` and `width`, and the PNG for a `phone`."""
    with phone.drawing():
        narrow = _image(study, kind, _PHONE_DPI)
    return {**_image(study, kind, _PAGE_DPI), "phone": narrow["png"]}


def _image(study: Study, kind: str | None, dpi: int | None) -> Json:
    drawn: Any = study.plot(kind, language=spoken())
    return {
        "png": _encoded(style.image(drawn, "png", dpi)),
        "text": drawn.get_suptitle().strip(),
        "width": round(drawn.get_figwidth() * drawn.dpi),
    }


def _encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()
