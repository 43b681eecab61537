"""Calls packed for another process, and the error for what cannot travel."""

import io
import pickle
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import cloudpickle

from timesim.bots.generators import GLOBAL
from timesim.errors import InputError

T = TypeVar("T")


class Unsendable(InputError):
    """Something could not be pickled here, or not be unpickled on a worker."""


def _global_generator(number: int) -> object:
    return GLOBAL[number]


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """`from random import choice` is a method of the global generator: the worker's, not a copy."""

    def reducer_override(self, thing: object) -> Any:
        for number, generator in enumerate(GLOBAL):
            if thing is generator:
                return _global_generator, (number,)
        return super().reducer_override(thing)


class PickledCall(Generic[T]):
    """A call as bytes. It is unpacked only when it is run, so a failure there harms no worker."""

    def __init__(self, call: Callable[[], T]) -> None:
        buffer = io.BytesIO()
        try:
            _Pickler(buffer).dump(call)
        except Exception as error:
            raise Unsendable(f"{type(error).__name__}: {error}") from None
        self._content = buffer.getvalue()

    def __call__(self) -> T:
        try:
            call: Callable[[], T] = pickle.loads(self._content)
        except Exception as error:
            raise Unsendable(f"{type(error).__name__}: {error}") from None
        return call()
