"""Choosing which settings to try next, with Optuna."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from math import prod
from typing import Any

import numpy as np

from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.extras import need
from timesim.lab.run.request import MAX_VARIANTS, Problems, Request, labelled
from timesim.lab.studies import sweeps


def read_space(parameters: object, place: str) -> dict[str, Sequence[Any]]:
    """A user's values to try, by parameter. `place` names them in errors."""
    problems, space = Problems(), dict[str, Sequence[Any]]()
    for name, values in labelled(place, parameters, '{"rounds": range(5, 9)}').items():
        with problems.noted():
            whole = isinstance(values, range) and values and abs(values.stop - values.start) < 2**31
            space[name] = values if whole else sweeps.listed(f"{place}.{name}", values)
    problems.report()
    return space


def check_names(request: Request, space: dict[str, Sequence[Any]]) -> None:
    """Refuse a parameter that is unknown, whatever its value, before any game is played."""
    for name, values in space.items():
        try:
            request.changed({name: values[0]}).check()
        except InputError as error:
            if "unknown name" in str(error):
                raise


def search(
    space: dict[str, Sequence[Any]],
    trials: int,
    seed: int,
    miss: Callable[[Json], float],
    whole: bool,
) -> tuple[list[Json], dict[str, str]]:
    """The settings that were tried, each with how far it `missed`; and why others were refused.

    The seed fixes their order. An interrupt ends the search early, unless the `whole` is needed.
    """
    optuna = need("optuna", "tuning", "tune")
    tried: dict[tuple[int, ...], Json] = {}
    refusals, skipped = Problems(), dict[str, str]()
    with ExitStack() as restore:
        restore.callback(optuna.logging.set_verbosity, optuna.logging.get_verbosity())
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=min(trials, 8))
        study = optuna.create_study(sampler=sampler)
        settings = min(trials, prod(map(len, space.values())))
        # A setting that comes up again costs no games, and is not counted.
        for _ in range(10 * trials):
            trial = study.ask()
            point = tuple(
                trial.suggest_int(name, 0, len(values) - 1)
                if all(type(value) is int for value in values[:MAX_VARIANTS])
                else trial.suggest_categorical(name, range(len(values)))
                for name, values in space.items()
            )
            if point not in tried:
                setting = {name: space[name][i] for name, i in zip(space, point, strict=True)}
                try:
                    tried[point] = {**setting, "missed": miss(setting)}
                except Unplayable as refusal:
                    refusals.lines += refusal.problems
                    skipped[", ".join(f"{k}={v!r}" for k, v in setting.items())] = str(refusal)
                    tried[point] = {**setting, "missed": np.inf}
                except KeyboardInterrupt:
                    if whole or not tried:
                        raise
                    break
            study.tell(trial, tried[point]["missed"])
            if len(tried) >= settings:
                break
    if not (playable := [each for each in tried.values() if each["missed"] < np.inf]):
        refusals.report()
    return playable, skipped


class Unplayable(InputError):
    """A setting that the rules refuse, which a search may well come upon."""
