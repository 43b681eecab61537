"""Experiment files: a study written down as TOML."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from timesim import catalog
from timesim.bots.base import Random
from timesim.engine.contract import Json
from timesim.engine.parameters import Model, between, whole_number
from timesim.errors import InputError, choose, located
from timesim.formats.files import FilePath
from timesim.formats.toml import read_toml, with_files_beside
from timesim.lab.run.jobs import Job
from timesim.lab.run.request import Problems, Request
from timesim.lab.studies import comparisons, doubts, simulation, sweeps, tournaments, tuning
from timesim.lab.studies.base import Study
from timesim.lab.studies.designs import Design, open_folder
from timesim.lab.vocabulary import SEATS
from timesim.language import speaking
from timesim.language.english import folded

FORMAT = 1
MAX_TITLE = 1000
#: The table that a kind of study needs, and that tells its kind.
_TABLES = {"variants": "compare", "sweep": "sweep", "entrants": "tournament", "tune": "tune"}
_KINDS = ["simulate", "doubts", *_TABLES.values()]
#: The keys that only some kinds of study take.
_ONLY_IN = {"aim": ["tune"], "trials": ["tune"], "focus": ["compare", "sweep", "doubts"]}
_RANGE = {"from", "to", "step"}


class Experiment(Model):
    """An experiment file's content. What is `Any` here is checked by the study."""

    format: Annotated[int, between(1, FORMAT)] = FORMAT
    title: Annotated[str, Field(max_length=MAX_TITLE)] = ""
    study: str | None = None
    game: Any
    players: Any = 2
    games: Any = None
    bots: Any = "greedy"
    seed: Any = 0
    rules: Json = Field(default_factory=dict)
    setup: Json = Field(default_factory=dict)
    variants: Any = None
    sweep: Any = None
    entrants: Any = None
    tune: Any = None
    aim: Any = None
    trials: Any = None
    focus: str | None = None


def read(path: FilePath) -> Design[Study]:
    """The study that a file describes."""
    content, problems = read_toml(path, FORMAT), Problems()
    with problems.noted():
        Experiment.read(content)
    content = {folded(key): value for key, value in content.items()}
    if "game" not in content:
        problems.report()
    # The rest is checked without the faulty entries, so that all problems show at once.
    file = Experiment.read({k: v for k, v in content.items() if _is_sound(k, v)})
    with problems.noted():
        design = _design(path, _kind(file), file, "bots" in content)
        focus = _focus(file.focus, design) if file.focus else ""
    problems.report()
    return replace(design, title=file.title, focus=focus)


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
    kind = choose("study", (file.study or implied).strip().lower(), _KINDS)
    if given and kind != implied:
        raise InputError(f"{given[0]}: belongs to the study {implied!r}, not to {kind!r}.")
    for table, needing in _TABLES.items():
        if kind == needing and not given:
            raise InputError(f"{table}: is missing, and the study {kind!r} needs it.")
    for key, kinds in _ONLY_IN.items():
        if getattr(file, key) is not None and kind not in kinds:
            raise InputError(f"{key}: belongs to the study {kinds[0]!r}, not to {kind!r}.")
    return kind


def _design(path: FilePath, kind: str, file: Experiment, names_bots: bool) -> Design[Study]:
    rules = with_files_beside(path, file.rules)
    games = (300 if kind == "tune" else 1000) if file.games is None else file.games
    game = catalog.find(file.game).name  # which, unlike a request, runs no .py file
    request = Request(game, file.players, games, file.bots, file.seed, rules, file.setup)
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
    if kind == "tune":
        space = dict(_paths(path, file.tune)) if isinstance(file.tune, dict) else file.tune
        aim = "equal seats" if file.aim is None else file.aim
        return tuning.design(
            request, space, aim, 20 if file.trials is None else file.trials, "tune"
        )
    if kind == "tournament":
        if names_bots:
            raise InputError("bots: a tournament is played by its entrants. Leave bots out.")
        return tournaments.design(request, file.entrants, "entrants")
    if kind == "doubts":
        return doubts.design(request)
    return simulation.design(request)


def _focus(name: str, design: Design[Study]) -> str:
    """Checked before any long run: one random game shows which metrics there are."""
    match = min(design.matches.values(), key=lambda each: each.engine.players)
    part = Job(match.played_by(Random()), 1, measured=True).play(range(1))
    return choose("focus", name, [SEATS, *part.basics(), *part.columns])


def _range(place: str, ends: Mapping[str, Any]) -> range:
    """`{ from = 0, to = 8, step = 2 }`, with both ends."""
    most = 10**9
    first, last = (whole_number(f"{place}.{e}", ends[e], -most, most) for e in ("from", "to"))
    step = whole_number(f"{place}.step", ends.get("step", 1), 1, most)
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)


def _paths(path: FilePath, table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `deck.civil = […]` as a table in a table. This turns it back into a path."""
    for name, values in table.items():
        key = prefix + name
        if isinstance(values, dict) and {"from", "to"} <= values.keys() <= _RANGE:
            yield key, _range(key, values)
        elif isinstance(values, dict) and key.count(".") < 4:
            yield from _paths(path, values, f"{key}.")
        elif isinstance(values, list):
            yield key, [with_files_beside(path, {key: value})[folded(key)] for value in values]
        else:
            yield key, values


def experiment(
    path: FilePath,
    out: FilePath,
    workers: Any = 1,
    *,
    progress: bool | None = None,
    language: str | None = None,
) -> Study:
    """Run the study that a TOML file describes, or resume it, in the folder `out`.

    Games are stored as they finish. At the end come the tables and `report.html`.

    Parameters
    ----------
    path, out
        The experiment file, and the study's folder.
    language
        Of the verdict and the report: "en", "de" or "it".
    workers, progress
        As in `simulate`.

    Examples
    --------
    >>> print(timesim.experiment("travel.toml", "travel", workers=-1).verdict)
    """
    with located(f"{path}: "):
        design = read(path)
    with speaking(language):
        study = design.run(workers, progress, open_folder(out).path)
    if language:
        study.language = language
    return study
