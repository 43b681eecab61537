"""All that a user's function holds: its code, and the values and helpers that it refers to."""

import dis
import hashlib
import pickle
import site
import sys
import sysconfig
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np

from timesim.bots.generators import GENERATORS, is_global

_PLAIN = frozenset({type(None), bool, int, float, complex, str, bytes})
_CONTAINERS = (list, tuple, deque, set, frozenset, dict)


def holdings(function: object) -> Iterator[object]:
    """Everything within its reach, in an order that is the same in every process.

    The user's own functions, classes and objects are looked into, and installed libraries are not.
    """
    seen: dict[int, tuple[int, object]] = {}  # it keeps each object alive, and so its id unique
    stack = [function]
    while stack:
        thing = stack.pop()
        if type(thing) in _PLAIN:
            yield thing
        elif id(thing) in seen:
            yield f"again {seen[id(thing)][0]}"
        else:
            seen[id(thing)] = len(seen), thing
            yield thing
            stack += reversed(parts := _parts(thing) or [])
            yield len(parts)


def digest(things: Iterable[object]) -> str:
    """A short text that changes with any of these `holdings`."""
    hashed = hashlib.sha256()
    for thing in things:
        content = _content(thing)
        hashed.update(f"{type(thing).__qualname__} {len(content)} ".encode())
        hashed.update(content)
    return hashed.hexdigest()[:16]


def _parts(thing: Any) -> list[object] | None:
    """What it holds, or None for something that is not looked into."""
    if type(thing) in _CONTAINERS:
        return _items(thing)
    if isinstance(thing, CodeType):
        return [thing.co_code, thing.co_names, thing.co_consts]
    if isinstance(thing, FunctionType):
        return _function_parts(thing)
    if isinstance(thing, MethodType | BuiltinMethodType):
        return [thing.__name__, getattr(thing, "__func__", None), thing.__self__]
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, property):
        return [thing.fget]
    if isinstance(thing, cached_property):
        return [thing.func]
    if isinstance(thing, type):
        return [*thing.__bases__, *_members(thing)] if _is_own(thing.__module__) else []
    if isinstance(thing, ModuleType):
        return []
    attributes = _attributes(thing)
    own = [type(thing), attributes] if _is_own(type(thing).__module__) else []
    if isinstance(thing, np.ndarray) and thing.dtype.hasobject:
        return [thing.tolist()]
    if isinstance(thing, _CONTAINERS):
        return [*own, *_items(thing)]
    if "__wrapped__" in attributes:  # such as a cache or a static method
        return [*own, attributes["__wrapped__"]]
    return own or ([attributes] if isinstance(thing, SimpleNamespace) else None)


def _function_parts(function: FunctionType) -> list[object]:
    cells = [cell.cell_contents for cell in function.__closure__ or () if _is_bound(cell)]
    if not _is_own(function.__globals__.get("__name__")):
        return [held for held in cells if callable(held)]  # a library's decorator
    variables, names = _names(function.__code__)
    found = {name: function.__globals__[name] for name in variables if name in function.__globals__}
    modules = [held for held in (*cells, *found.values()) if isinstance(held, ModuleType)]
    for module in modules:  # the list grows by the submodules that are named
        for name in names if _is_own(module.__name__) else ():
            if name in vars(module):
                found[f"{module.__name__}.{name}"] = held = vars(module)[name]
                modules += [held] if isinstance(held, ModuleType) and held not in modules else []
    defaults = [function.__defaults__, function.__kwdefaults__]
    return [function.__code__, *defaults, vars(function), cells, found]


def _is_bound(cell: CellType) -> bool:
    with suppress(ValueError):
        return cell.cell_contents is not cell
    return False


def _names(code: CodeType) -> tuple[list[str], list[str]]:
    """The global variables that it reads, and all the names in it, those of attributes too."""
    loads = ("LOAD_GLOBAL", "LOAD_NAME")
    variables = [step.argval for step in dis.get_instructions(code) if step.opname in loads]
    names = list(code.co_names)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            more = _names(inner)
            variables, names = variables + more[0], names + more[1]
    return variables, names


def _members(kind: type) -> Iterator[object]:
    for name, member in vars(kind).items():
        # Python keeps notes of its own in a class, some only once an instance has been pickled.
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_")):
            yield from (name, member)


def _attributes(thing: object) -> dict[str, object]:
    found: dict[str, object] = {}
    with suppress(AttributeError, TypeError):
        found |= object.__getattribute__(thing, "__dict__")
    for kind in type(thing).__mro__:
        for name, slot in vars(kind).items():
            if isinstance(slot, MemberDescriptorType):
                with suppress(AttributeError):
                    found[name] = slot.__get__(thing)
    return found


def _items(container: Any) -> list[object]:
    items = list(container)
    if isinstance(container, set | frozenset):
        items.sort(key=_rank)
    elif isinstance(container, dict):
        items += container.values()
    if _is_table(items):  # in one piece, for a table may be long
        with suppress(ValueError):  # a number with thousands of digits has no repr
            return [repr(items)]
    return items


def _is_table(items: list[Any]) -> bool:
    """Whether they are plain values, or rows of plain values."""
    if not set(map(type, items)) <= _PLAIN | {tuple, list}:
        return False
    rows = (item for item in items if type(item) not in _PLAIN)
    return _PLAIN.issuperset(map(type, chain.from_iterable(rows)))


def _rank(item: object) -> str:
    """For the items of a set, whose own order differs between processes."""
    if type(item) in _PLAIN or isinstance(item, tuple):
        return repr(item)
    return repr([value for value in _attributes(item).values() if type(value) in _PLAIN])


def _content(thing: Any) -> bytes:
    """What there is to it beside its parts."""
    if type(thing) in _PLAIN:
        return (hex(thing) if type(thing) is int else ascii(thing)).encode()
    if isinstance(thing, np.ndarray):
        data = b"" if thing.dtype.hasobject else thing.tobytes()
        return f"{thing.dtype} {thing.shape}".encode() + data
    if type(thing) in _CONTAINERS:
        return b""
    if isinstance(thing, ModuleType):
        return thing.__name__.encode()
    if isinstance(thing, type | FunctionType):
        return b"" if _is_own(thing.__module__) else f"{thing.__module__}.{thing.__name__}".encode()
    if is_global(thing):
        return b""  # its state is set for each move
    if isinstance(thing, str | int | float):  # a subclass, such as an enum
        return ascii(thing).encode()
    if isinstance(thing, GENERATORS) or _parts(thing) is None:
        with suppress(Exception):  # of an open file or a connection only the type is known
            return pickle.dumps(thing, protocol=4)
    return b""


def _is_own(module: str | None) -> bool:
    """Whether that module is the user's work, such as a notebook or a script beside it."""
    if module == "__main__":
        return True
    if (package := str(module).partition(".")[0]) in (*sys.builtin_module_names, "timesim"):
        return False
    path = getattr(sys.modules.get(str(module)), "__file__", None)
    return not _is_installed(path) if path else package not in sys.modules


@cache
def _is_installed(path: str) -> bool:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return "site-packages" in path or any(map(Path(path).is_relative_to, folders))
