"""Timesim: an unofficial laboratory for two time-travel board games.

The names in `__init__.pyi` are the public interface. Everything else may change. Each is imported
when it is first used, so that nobody waits for a library that they do not need.
"""

import lazy_loader as _lazy

from timesim import play as _play

__getattr__, __dir__, __all__ = _lazy.attach_stub(__name__, __file__)
_play.public_game = lambda: __getattr__("Game")
