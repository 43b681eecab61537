"""Python's arithmetic on arrays of whole numbers. It is exact: nothing wraps round."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from timesim.engine.batch import Array

#: Names, literals and products stay below this in int64, or else are Python's own integers. A
#: formula is too short for a sum of such to overflow.
SAFE = 2**52


def whole(value: Any) -> Array:
    """A name's value or a literal, with at least one axis."""
    if getattr(value, "dtype", None) == np.dtype(object) or (
        isinstance(value, int) and abs(value) > SAFE
    ):
        return np.array(value, object, ndmin=1)
    return np.array(value, np.int64, copy=None, ndmin=1)


def _largest(values: Array) -> int:
    return max(int(values.max(initial=0)), -int(values.min(initial=0)))


def multiply(a: Array, b: Array) -> Array:
    product: Array = a * b if _largest(a) * _largest(b) <= SAFE else a.astype(object) * b
    return product


def floor_divide(a: Array, b: Array) -> Array:
    quotient: Array = a // np.where(b == 0, 1, b) * (b != 0)
    return quotient


def remainder(a: Array, b: Array) -> Array:
    rest: Array = a % np.where(b == 0, 1, b)
    return rest


def total(*terms: Array) -> Array:
    exact = sum(map(_largest, terms)) > SAFE
    return reduce(np.add, (term.astype(object) if exact else term for term in terms))


@dataclass(frozen=True, eq=False)
class Others:
    """A formula that is worked out for each other player, and how two results are joined."""

    formula: "Formula"
    join: Callable[[Array, Array], Array]


@dataclass(frozen=True)
class Operation:
    """A function of earlier results, or else something to read from the position."""

    work: Callable[..., Array] | str | Others
    operands: tuple[int, ...] = ()


@dataclass(frozen=True)
class Formula:
    """A checked tree, with each operation after its operands. The last one is the result."""

    text: str
    operations: tuple[Operation, ...]
    #: The names that it reads. A function is there with each word that it may be handed.
    names: frozenset[str | tuple[str, str]]

    def __call__(self, read: Callable[..., Array]) -> Array:
        """`read(name, *arguments)` gives a name's values. They broadcast against each other."""
        results: list[Array] = []
        for operation in self.operations:
            work, operands = operation.work, [results[i] for i in operation.operands]
            results.append(work(*operands) if callable(work) else read(work, *operands))
        return results[-1]
