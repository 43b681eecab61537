"""Experiment files, and running them so that they can be killed and resumed."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field

from timesim.engine.contract import Json
from timesim.engine.parameters import Model, between
from timesim.errors import InputError, located
from timesim.formats.files import FilePath
from timesim.formats.toml import read_toml, with_files_beside
from timesim.lab.run.request import Problems, Request
from timesim.lab.store import folders, resuming
from timesim.lab.studies import base, comparisons, doubts, sweeps, tournaments
from timesim.lab.studies.base import Study
from timesim.lab.studies.designs import Design, only
from timesim.language.english import folded

FORMAT = 1
MAX_TITLE = 1000
#: The table that a kind of study needs, and that tells its kind.
_TABLES = {"variants": "compare", "sweep": "sweep", "entrants": "tournament"}


class Experiment(Model):
    """An experiment file's content. What is `Any` here is checked by the study."""

    format: Annotated[int, between(1, FORMAT)] = FORMAT
    title: Annotated[str, Field(max_length=MAX_TITLE)] = ""
    study: str | None = None
    game: Any
    players: Any = 2
    games: Any = 1000
    bots: Any = "greedy"
    seed: Any = 0
    rules: Json = Field(default_factory=dict)
    setup: Json = Field(default_factory=dict)
    variants: Any = None
    sweep: Any = None
    entrants: Any = None


def read(path: FilePath) -> tuple[str, str, Design[Study]]:
    """The kind of study, its title and its design."""
    content, problems = read_toml(path, FORMAT), Problems()
    with problems.noted():
        Experiment.read(content)
    content = {folded(key): value for key, value in content.items()}
    if "game" not in content:
        problems.report()
    # The rest is checked without the faulty entries, so that all problems show at once.
    file = Experiment.read({k: v for k, v in content.items() if _is_sound(k, v)})
    with problems.noted():
        kind = _kind(file)
        design = _design(path, kind, file, "bots" in content)
    problems.report()
    return kind, file.title, design


def _is_sound(key: str, value: object) -> bool:
    if key not in Experiment.model_fields:
        return False
    try:
        Experiment.read({"game": "", key: value})
    except InputError:
        return False
    return True


def _kind(file: Experiment) -> str:
    given = [table for table in _TABLES if getattr(file, table) is not None]
    if len(given) > 1:
        raise InputError(f"{given[1]}: cannot be combined with {given[0]}. Use two files.")
    implied = _TABLES[given[0]] if given else "simulate"
    kind = base.choose("study", (file.study or implied).strip().lower(), folders.READERS)
    if given and kind != implied:
        raise InputError(f"{given[0]}: belongs to the study {implied!r}, not to {kind!r}.")
    for table, needing in _TABLES.items():
        if kind == needing and not given:
            raise InputError(f"{table}: is missing, and the study {kind!r} needs it.")
    return kind


def _design(path: FilePath, kind: str, file: Experiment, names_bots: bool) -> Design[Study]:
    rules = with_files_beside(path, file.rules)
    request = Request(file.game, file.players, file.games, file.bots, file.seed, rules, file.setup)
    if kind == "compare":
        variants = file.variants
        if isinstance(variants, dict):
            variants = {
                label: with_files_beside(path, own) if isinstance(own, dict) else own
                for label, own in variants.items()
            }
        return comparisons.design(request, variants)
    if kind == "sweep":
        swept = dict(_paths(path, file.sweep)) if isinstance(file.sweep, dict) else file.sweep
        return sweeps.design(request, swept, "sweep")
    if kind == "tournament":
        if names_bots:
            raise InputError("bots: a tournament is played by its entrants. Leave bots out.")
        return tournaments.design(request, file.entrants, "entrants")
    if kind == "doubts":
        return doubts.design(request)
    match = request.check()
    return Design(only, {"as set": match}, request.games)


def _paths(path: FilePath, table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `deck.civil = […]` as a table in a table. This turns it back into a path."""
    for name, values in table.items():
        key = prefix + name
        if isinstance(values, dict) and key.count(".") < 4:
            yield from _paths(path, values, f"{key}.")
        elif isinstance(values, list):
            yield key, [with_files_beside(path, {key: value})[folded(key)] for value in values]
        else:
            yield key, values


def experiment(
    path: FilePath, out: FilePath, workers: Any = 1, *, progress: bool | None = None
) -> Study:
    """Run the study that a TOML file describes, or resume it, in the folder `out`.

    Games are stored as they finish. At the end come the tables and `report.html`.
    """
    with located(f"{path}: "):
        kind, title, design = read(path)
    return resuming.run(out, kind, title, design, workers, progress)
