"""Seeding the random generators that a user's function draws from, so that its games repeat."""

import pickle
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from timesim.engine.identity import GLOBAL as GLOBAL
from timesim.engine.identity import reachable

#: A process has one set of global generators, so its threads take turns with them.
_TURN = threading.RLock()
#: Nearly all other methods of a `random.Random` draw through these.
_SOURCES = ("random", "getrandbits")


def held_by(function: object) -> list[object]:
    """The generators that it refers to, but for the global ones and those without a state."""
    return [
        thing
        for thing in reachable(function)
        if isinstance(thing, random.Random | np.random.RandomState | np.random.BitGenerator)
        and not isinstance(thing, random.SystemRandom)
        and thing not in GLOBAL
    ]


@contextmanager
def borrowed(own: Sequence[Any] = (), salt: int = 0) -> Iterator[Callable[[int], None]]:
    """The global generators and `own`, for this thread alone. They are put back as they were.

    Gives a function that seeds them all from a number below 2**32. `salt` goes into `own`'s seeds.
    """

    def seed(luck: int) -> None:
        random.seed(luck)
        np.random.seed(luck)  # noqa: NPY002
        for number, generator in enumerate(own, 1):
            _seed(generator, (salt << 64) + (number << 32) + luck)

    with _TURN, ExitStack() as stack:
        for generator in (GLOBAL[1], *own):
            stack.callback(generator.__setstate__, generator.__getstate__())
        stack.enter_context(_other_threads_diverted())
        yield seed


def states(own: Sequence[Any]) -> bytes:
    """Changes whenever a number is drawn from the global generators, or from `own`."""
    return pickle.dumps([generator.__getstate__() for generator in (*GLOBAL, *own)])


def _seed(generator: Any, seed: int) -> None:
    if isinstance(generator, random.Random):
        generator.seed(seed)
    elif isinstance(generator, np.random.BitGenerator):
        generator.state = type(generator)(seed).state
    else:  # its bit generator is held too, but it may keep a normal number in store
        generator.set_state(generator.get_state(legacy=False) | {"has_gauss": 0})


@contextmanager
def _other_threads_diverted() -> Iterator[None]:
    """Meanwhile, other threads' `random.choice` and its like go on from a copy of the generator.

    Dask's own threads call them, and would take numbers away from a bot that is thinking.
    """
    shared, copy, thread = GLOBAL[0], random.Random(0), threading.get_ident()
    copy.setstate(shared.getstate())

    def diverted(name: str) -> Callable[..., Any]:
        ours, theirs = getattr(shared, name), getattr(copy, name)
        return lambda *given: (ours if threading.get_ident() == thread else theirs)(*given)

    # A bot may ask another bot, and then the outer one has seen to it.
    sources = {name: diverted(name) for name in _SOURCES if name not in vars(shared)}
    vars(shared).update(sources)
    try:
        yield
    finally:
        shared.setstate(copy.getstate())
        for name in sources:
            delattr(shared, name)
