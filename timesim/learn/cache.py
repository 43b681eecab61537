"""The weights that a study plays by: those of its folder, the package or the cache, or new ones."""

import warnings
from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import Any

from timesim.bots import stored
from timesim.bots.base import Bot
from timesim.bots.learned import learners
from timesim.bots.solver import solve
from timesim.bots.weights import Weights
from timesim.engine.contract import Engine
from timesim.engine.formulas.names import Sight
from timesim.engine.variant import Variant, shared_engine
from timesim.errors import InputError
from timesim.lab.run.workers import Workers
from timesim.learn.course import Course, Interrupted, effort

#: Not the study's, so that all studies of a variant share one training.
SEED = 0
_BRIEF = 0.15  # of a full training, to get used to a head start


def prepare(
    bots: Iterable[Bot],
    engine: Engine[Any],
    workers: Any = 1,
    progress: bool | None = None,
    folder: Path | None = None,
) -> None:
    """Let the bots that learn find or train their weights for these rules, as a study must.

    Without this they play by the nearest weights at hand. A `folder` keeps the weights that are
    used, and is asked first.
    """
    variant = engine.variant
    for bot in learners(bots):
        if bot.own is None and (folder or not bot.prepared_for(variant)) and not solve(engine):
            bot.adopt(variant, obtain(variant, workers, progress, folder))


def remarks(bots: Iterable[Bot], engine: Engine[Any]) -> list[str]:
    """Sentences on those of the bots whose training has not got them past `greedy`."""
    learning = (bot for bot in learners(bots) if not solve(engine))
    return list(dict.fromkeys(text for bot in learning for text in bot.remarks(engine.variant)))


def obtain(variant: Variant, workers: Any, progress: bool | None, folder: Path | None) -> Weights:
    """Weights for the variant's rules. A folder keeps them, and has the last word afterwards."""
    if folder and (kept := folder / stored.file_name(variant)).exists():
        return Weights.load(kept)
    weights = stored.found(variant) or _trained(variant, Workers(workers), progress)
    if folder:
        _save(weights, folder / stored.file_name(variant))
    return weights


@lru_cache(maxsize=64)
def _in_memory(_path: Path) -> list[Weights]:
    """Stands in for a cache file that cannot be written."""
    return []


def _trained(variant: Variant, pool: Workers, progress: bool | None) -> Weights:
    path = stored.cache_file(variant)
    if unsaved := _in_memory(path):
        return unsaved[0]
    engine = shared_engine(Variant.read(variant.game, variant.players, variant.rules.written()))
    if even := _without_head_starts(engine.variant):
        start = stored.found(even) or _trained(even, pool, progress)
        course = Course(engine, start, ceil(effort(engine, start) * _BRIEF), SEED, brief=True)
    else:
        start = stored.shipped(variant.game, variant.players)
        course = Course(engine, start, effort(engine, start), SEED)
    try:
        weights = course.run(pool, progress)
    except Interrupted:
        raise KeyboardInterrupt from None
    try:
        _save(weights, path)
    except InputError as error:
        unsaved.append(weights)
        warnings.warn(f"The learned bot cannot be cached: {error}", stacklevel=2)
    return weights


def _without_head_starts(variant: Variant) -> Variant | None:
    """The same with no start values that are set by seat. None if it has none."""
    rules = variant.rules.written()
    for name, value in stored.changed_rules(variant).items():
        takes = getattr(variant.rules, "takes", lambda _: None)(name)
        by_seat = name == "start_points" or not isinstance(value, int)
        if takes and takes.sight == Sight.START and "seat" not in takes.without and by_seat:
            del rules[name]
    even = Variant.read(variant.game, variant.players, rules)
    return None if even == variant else even


def _save(weights: Weights, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent}: cannot be made: {error.strerror or error}.") from None
    weights.save(path)
