"""A kit game's class as bytes for a worker.

Its code and constants are sent along, as a notebook's are. A worker that imported them would play
what the files hold now, or held when it started.
"""

import sys
import threading
from contextlib import ExitStack, suppress
from types import FunctionType, ModuleType

import cloudpickle

from timesim.engine.identity import is_users, module_of, reachable
from timesim.kit.edition import packages_of
from timesim.kit.game import Game

_REGISTRY = threading.Lock()  # cloudpickle has one for all threads


def packed(game: type[Game]) -> bytes:
    packages = packages_of(game)
    names = {
        module_of(thing)
        for thing in reachable(game, packages)
        if isinstance(thing, FunctionType | type | ModuleType) and is_users(thing, packages)
    }
    # If it holds what cannot be sent, such as an open file, the worker imports it after all.
    with suppress(Exception), _REGISTRY, ExitStack() as stack:
        registered = cloudpickle.list_registry_pickle_by_value()
        for name in (names & sys.modules.keys()) - {"builtins", *registered}:
            cloudpickle.register_pickle_by_value(sys.modules[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        return bytes(cloudpickle.dumps(game))
    return bytes(cloudpickle.dumps(game))
