"""The values that `tune` may try, as candidates of the one search."""

from collections.abc import Callable, Sequence
from itertools import product
from math import inf, prod
from typing import Any

from scipy.stats import qmc

from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.lab.fixing import halving
from timesim.lab.run.match import Match
from timesim.lab.run.request import Problems, Request, labelled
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
    request: Request,
    space: dict[str, Sequence[Any]],
    trials: int,
    miss: Callable[[Json, Match], float],
    whole: bool,
) -> tuple[list[Json], dict[str, str]]:
    """The settings that were tried, each with how far it `missed`; and why others were refused.

    The seed fixes their order. An interrupt ends the search early, unless the `whole` is needed.
    """
    places = {name: range(len(values)) for name, values in space.items()}
    tried, refusals, skipped = list[Json](), Problems(), dict[str, str]()

    def score(candidate: halving.Candidate) -> float:
        setting = {name: space[name][place] for name, place in candidate}
        try:
            match = request.changed(setting).check()
        except InputError as refusal:
            refusals.lines += refusal.problems
            skipped[", ".join(f"{k}={v!r}" for k, v in setting.items())] = str(refusal)
            return inf
        tried.append({**setting, "missed": miss(setting, match)})
        return float(tried[-1]["missed"])

    # All settings if there is room for them. Otherwise half the trials are spread evenly.
    sizes = [*map(len, places.values())]
    if prod(sizes) <= trials:
        points = [*product(*places.values())]
    else:
        spread = qmc.LatinHypercube(len(sizes), seed=request.seed).random(-(-trials // 2))
        points = (spread * sizes).astype(int).tolist()
    first = (tuple(zip(space, point, strict=True)) for point in points)
    stage = halving.Stage(1, trials, refinements=trials)
    try:
        halving.search(first, places, [stage], lambda new, _: {c: score(c) for c in new}, trials)
    except KeyboardInterrupt:
        if whole or not tried:
            raise
    if not tried:
        refusals.report()
    return tried, skipped
