"""A digest of a user's code, with the values and helpers that it refers to.

It is the same in every process of one Python version, and ignores comments and line numbers. It
does not look into installed libraries, nor into files that the code opens when it runs.
"""

import dis
import hashlib
import marshal
import random
import sys
from collections.abc import Collection, Iterator
from functools import lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, cast

import numpy as np
from cloudpickle import Pickler

from timesim.engine.variant import Variant

#: The functions of `random` and of `numpy.random` are methods of these two.
GLOBAL = tuple(cast(Any, module).choice.__self__ for module in (random, np.random))

_PLAIN = frozenset({type(None), bool, int, float, complex, str, bytes})


def code_digest(thing: object, packages: Collection[str] = ()) -> str:
    """A short text that changes with anything that is `reachable` from a function or a class."""
    hashed = hashlib.sha256()
    for each in reachable(thing, packages):
        # Version 2 writes equal values alike, wherever they are stored.
        hashed.update(marshal.dumps(each if type(each) in _PLAIN else type(each).__name__, 2))
    return hashed.hexdigest()[:16]


def reachable(thing: object, packages: Collection[str] = ()) -> Iterator[Any]:
    """It and all that it refers to. `packages` are looked into although they are installed."""
    seen: dict[int, tuple[int, object]] = {}  # it keeps each object alive, and so its id unique
    stack = [thing]
    while stack:
        if type(thing := stack.pop()) in _PLAIN:
            yield thing
        elif id(thing) in seen:
            yield f"again {seen[id(thing)][0]}"
        else:
            if type(thing) is not tuple:  # Python may or may not share equal ones
                seen[id(thing)] = len(seen), thing
            parts = _parts(thing, packages)
            yield from (thing, len(parts))
            stack += [marshal.dumps(parts, 2)] if set(map(type, parts)) <= _PLAIN else parts


def is_users(thing: object, packages: Collection[str] = ()) -> bool:
    """Whether a function, class or module is a user's work, and not a library's."""
    package = module_of(thing).partition(".")[0]
    if package == "timesim" or package in sys.stdlib_module_names:
        # A class that `exec` has made says that it is built in.
        return isinstance(thing, type) and vars(thing).get("__module__") == "builtins"
    origin = getattr(sys.modules.get(package), "__spec__", None)
    return package in ("__main__", *packages) or "-packages" not in str(origin)


def module_of(thing: Any) -> str:
    """The name of the module in which a function, class or module was written."""
    if isinstance(thing, FunctionType):
        return str(thing.__globals__.get("__name__"))  # a decorator's `__module__` is borrowed
    return str(thing.__name__ if isinstance(thing, ModuleType) else thing.__module__)


def _parts(thing: Any, packages: Collection[str]) -> list[object]:
    if type(thing) in (list, tuple):
        return list(thing)
    if type(thing) is dict:
        return [*thing, *thing.values()]
    if isinstance(thing, set | frozenset):
        return sorted(thing, key=repr)
    if isinstance(thing, CodeType):
        return [thing.co_code, thing.co_names, thing.co_varnames, thing.co_consts]
    if isinstance(thing, Variant):
        return [thing.digest]
    if any(thing is generator for generator in GLOBAL):
        return []  # they are seeded for each call
    if not isinstance(thing, FunctionType | type | ModuleType):
        return _pickled(thing)
    if not is_users(thing, packages):
        # A library's decorator holds the function that it wraps.
        wrapped = filter(callable, _enclosed(thing)) if isinstance(thing, FunctionType) else ()
        return [module_of(thing).partition(".")[0], thing.__name__, *wrapped]
    if isinstance(thing, FunctionType):
        scope = thing.__globals__
        read = {name: scope[name] for name in _globals_read(thing.__code__) if name in scope}
        defaults = thing.__defaults__, thing.__kwdefaults__
        return [thing.__code__, defaults, *_enclosed(thing), vars(thing), read]
    # Python keeps notes of its own in a class or a module, under names like `__this__`.
    members = {
        name: member
        for name, member in sorted(vars(thing).items())
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
    }
    return [*getattr(thing, "__bases__", ()), members]


def _enclosed(function: FunctionType) -> list[object]:
    return [cell.cell_contents for cell in function.__closure__ or () if cell != CellType()]


def _pickled(thing: Any) -> list[object]:
    """What pickle would keep of it. Of an open file or a lock, that is nothing."""
    try:
        reduce = Pickler.dispatch_table.get(type(thing))
        kept = reduce(thing) if reduce else thing.__reduce_ex__(4)
        if isinstance(kept, str):  # only its name, as of a function under `functools.cache`
            return [kept, getattr(thing, "__wrapped__", None)]
        return [list(part) if isinstance(part, Iterator) else part for part in kept]
    except Exception:
        return []


def steps_of(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of a function, and of the functions within it."""
    for step in dis.get_instructions(code):
        yield from steps_of(step.argval) if isinstance(step.argval, CodeType) else [step]


@lru_cache(maxsize=1024)
def _globals_read(code: CodeType) -> list[str]:
    return [step.argval for step in steps_of(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
