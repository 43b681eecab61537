"""Seeding the random generators that a user's function draws from, so that its games repeat."""

import pickle
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, cast

import numpy as np

GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
#: The functions of `random` and of `numpy.random` are methods of these two.
GLOBAL = tuple(cast(Any, module).choice.__self__ for module in (random, np.random))

#: A process has one set of global generators, so its threads take turns with them.
_TURN = threading.RLock()
#: Nearly all other methods of a `random.Random` draw through these.
_SOURCES = ("random", "getrandbits")


def is_global(thing: object) -> bool:
    return any(thing is generator for generator in GLOBAL)


def can_be_seeded(thing: object) -> bool:
    """Whether it is a generator of a user's own that has a state."""
    stateless = isinstance(thing, random.SystemRandom)
    return isinstance(thing, GENERATORS) and not stateless and not is_global(thing)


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
            stack.callback(_restore, generator, _state(generator))
        stack.enter_context(_other_threads_diverted())
        yield seed


def states(own: Sequence[Any]) -> bytes:
    """Changes whenever a number is drawn from the global generators, or from `own`."""
    return pickle.dumps([_state(generator) for generator in (*GLOBAL, *own)])


def _state(generator: Any) -> Any:
    if isinstance(generator, np.random.Generator):
        return generator.bit_generator.state
    if isinstance(generator, np.random.RandomState):
        return generator.get_state(legacy=False)
    return generator.getstate()


def _restore(generator: Any, state: Any) -> None:
    if isinstance(generator, np.random.Generator):
        generator.bit_generator.state = state
    elif isinstance(generator, np.random.RandomState):
        generator.set_state(state)
    else:
        generator.setstate(state)


def _seed(generator: Any, seed: int) -> None:
    if isinstance(generator, random.Random):
        generator.seed(seed)
    else:
        kind = getattr(np.random, _state(generator)["bit_generator"])
        _restore(generator, _state(type(generator)(kind(seed))))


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
