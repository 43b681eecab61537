"""The one search: many candidates get a few games, and the best of them get more.

A candidate gives a whole amount to each of some named knobs. Those with the same knobs are a
family. In a family, the search tries halfway between the best amounts and their neighbours.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from math import inf
from typing import NamedTuple

Candidate = tuple[tuple[str, int], ...]
#: From candidates and the number of the stage, their scores, and any earlier ones that change.
#: Less is better, and `inf` is out.
Scoring = Callable[[list[Candidate], int], Mapping[Candidate, float]]


class Stage(NamedTuple):
    #: So many `families` go on to the next stage, with so many candidates `each`.
    families: int
    each: int
    #: So many times, the neighbours of the `leaders` best are tried too.
    refinements: int = 0
    leaders: int = 1


def search(
    first: Iterable[Candidate],
    amounts: Mapping[str, range],
    stages: Sequence[Stage],
    scoring: Scoring,
    most: int | None = None,
) -> list[Candidate]:
    """Those that survive all stages, the best first. A stage tries at `most` so many."""
    alive, tried = list(first), set[Candidate]()
    for number, stage in enumerate(stages):
        scores: dict[Candidate, float] = {}
        for _ in range(stage.refinements + 1):
            if not (new := [*dict.fromkeys(alive)][: most and most - len(scores)]):
                break
            scores |= scoring(new, number)
            tried.update(new)
            ranked = sorted(scores, key=scores.__getitem__)
            near = (
                [n for n in _neighbours(each, tried, amounts) if n not in scores]
                for each in best(ranked, stage)
            )
            alive = [each for found in islice(filter(None, near), stage.leaders) for each in found]
        ranked = sorted((each for each in scores if scores[each] < inf), key=scores.__getitem__)
        alive = best(ranked, stage)
    return alive


def family(candidate: Candidate) -> tuple[str, ...]:
    return tuple(name for name, _ in candidate)


def best(ranked: list[Candidate], stage: Stage) -> list[Candidate]:
    kept: dict[tuple[str, ...], list[Candidate]] = {}
    for each in ranked:
        kept.setdefault(family(each), []).append(each)
    chosen = {each for own in islice(kept.values(), stage.families) for each in own[: stage.each]}
    return [each for each in ranked if each in chosen]


def _neighbours(
    candidate: Candidate, tried: set[Candidate], amounts: Mapping[str, range]
) -> Iterator[Candidate]:
    for place, (name, amount) in enumerate(candidate):
        before, after = candidate[:place], candidate[place + 1 :]
        line = [t[place][1] for t in tried if family(t) == family(candidate)]
        below = max((n for n in line if n < amount), default=amounts[name].start - 1)
        above = min((n for n in line if n > amount), default=amounts[name].stop)
        for other in (
            amount - max((amount - below) // 2, 1),
            amount + max((above - amount) // 2, 1),
        ):
            if other in amounts[name]:
                yield (*before, (name, other), *after)
