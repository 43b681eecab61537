"""A study as HTML: briefly in a notebook cell, or as a whole page that needs no other file."""

import base64
import json
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from timesim import catalog
from timesim.engine.contract import Json
from timesim.formats.files import FilePath, write_atomically
from timesim.lab.stats import verdicts
from timesim.lab.studies.base import Study
from timesim.lab.studies.results import Results
from timesim.language.english import joined
from timesim.ui.studies import figures
from timesim.ui.style import Picture

_MOST_ROWS = 2000  # of a table on the page
_MOST_BRIEF_ROWS = 30
_MOST_DETAILED = 4  # variants that get the game's own figures
_PAGE_TABLES = {
    "table": "Estimates",
    "differences": "Is each difference more than noise?",
    "pairings": "Head to head",
    "trials": "Settings tried",
    "variants": "Every metric of every variant",
}
_MEASURED = ("estimate", "low", "high", "difference", "difference_low", "difference_high")


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def cell(study: Study) -> str:
    record = study.provenance
    template = _templates().get_template("cell.html")
    return template.render(
        title=study.title,
        sentences=study._verdict(),
        figure=_figure(study.plot()),
        table=_table(study._brief(), _MOST_BRIEF_ROWS),
        assumed=", ".join(record["assumed"]),
        version=record["version"],
    )


def save(study: Study, path: FilePath) -> None:
    record = study.provenance
    game = catalog.find(record["game"]).title
    tables = study._tables()
    page = _templates().get_template("report.html")
    text = page.render(
        title=study.title or f"A study of {game}",
        game=game,
        record=record,
        players=joined(map(str, sorted({m.engine.players for m in study._matches()})), "or"),
        bots=", ".join(study._bots()),
        sentences=study._verdict(),
        figure=_figure(study.plot()),
        more=_more_figures(study),
        tables=[
            (heading, _table(tables[name], _MOST_ROWS))
            for name, heading in _PAGE_TABLES.items()
            if name in tables and len(tables[name])
        ],
        written=_written,
    )
    write_atomically(path, text.encode(errors="replace"))


def _more_figures(study: Any) -> list[tuple[str, list[Json]]]:
    each = {"": study} if isinstance(study, Results) else getattr(study, "results", {})
    if study._kind == "tournament":
        return []
    if len(each) > _MOST_DETAILED:
        each = dict([next(iter(each.items()))])
    return [
        (
            label,
            [_figure(results.plot(kind)) for kind in ("actions", *figures.own_figures(results))],
        )
        for label, results in each.items()
    ]


def _figure(figure: Any) -> Json:
    picture: Picture = figure
    return {"png": base64.b64encode(picture.png()).decode(), "text": picture.get_suptitle()}


def _table(table: pd.DataFrame, most: int) -> Json:
    """Cells as text. A label that repeats the one above it is left out."""
    flat, levels = table.head(most).reset_index(), table.index.nlevels
    rows, above = [], list[str]()
    for row in flat.to_dict("records"):
        metric = str(row.get("metric", "win_rate"))
        cells = [_cell(str(column), metric, value) for column, value in row.items()]
        keys = cells[:levels]
        heads = ["" if keys[: i + 1] == above[: i + 1] else key for i, key in enumerate(keys)]
        rows.append({"heads": heads, "cells": cells[levels:]})
        above = keys
    columns = [str(column) for column in flat.columns]
    return {
        "heads": columns[:levels],
        "columns": columns[levels:],
        "rows": rows,
        "more": len(table) - len(flat),
    }


def _cell(column: str, metric: str, value: Any) -> str:
    if column in _MEASURED:
        return verdicts.number(metric, value, signed=column.startswith("difference"))
    if column == "clear":
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    if pd.isna(value):
        return "–"
    if column.startswith("p_") and value < 0.001:
        return "< 0.001"
    return f"{value:,.0f}" if column == "games_needed" else f"{value:.2g}"


def _written(value: object) -> str:
    """A parameter's value, much as a TOML file has it."""
    if isinstance(value, str) and "\n" in value:
        return value
    return json.dumps(value, ensure_ascii=False, default=str)
