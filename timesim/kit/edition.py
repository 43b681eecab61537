"""What tells one edit of a kit game from the next: its code, and what that does in a few games.

The code's digest misses a file that a method opens, and installed libraries. The games catch a
change in those, if it shows under the default rules with the fewest players.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from timesim.bots import generators
from timesim.engine import chance
from timesim.engine.batch import Ints
from timesim.engine.contract import Engine
from timesim.engine.description import Description
from timesim.engine.identity import code_digest, module_of
from timesim.engine.variant import Variant
from timesim.kit.game import Game
from timesim.kit.plan import parts_of
from timesim.kit.rules import Rules
from timesim.kit.trial import every_position

_KEYS = chance.keys(0, np.arange(8))


@dataclass(frozen=True)
class _Sample:
    """Every position of a few random games, as one batch, so that one step repeats them all."""

    positions: Game
    moves: Ints
    digest: str


_samples: WeakKeyDictionary[Description, _Sample] = WeakKeyDictionary()


def packages_of(game: type[Game]) -> set[str]:
    return {module_of(base).partition(".")[0] for base in game.__mro__}


def of_code(game: type[Game], rules: type[Rules]) -> str:
    defaults = {
        name: (field.default, field.metadata)
        for name, field in rules.model_fields.items()
        if not (name in rules.NEWER and rules.is_common(name))
    }
    return code_digest((game, defaults), packages_of(game))


def of_play(game: Description) -> str:
    """Empty for a game that fails. It still has a board, on which its designer can see why."""
    with suppress(Exception), generators.borrowed() as seed:
        seed(0)
        engine = Variant.read(game, game.engine.player_range[0], {}).engine()
        with suppress(Exception):  # the old positions may not fit any more
            old = _samples[game]
            if _repeated(engine, old.positions, old.moves) == old.digest:
                return old.digest
        seed(0)
        positions, moves = every_position(engine, _KEYS, engine.batch_size // len(_KEYS) + 1)
        _samples[game] = _Sample(positions, moves, _repeated(engine, positions, moves))
        return _samples[game].digest
    return ""


def _repeated(engine: Engine[Any], positions: Game, moves: Ints) -> str:
    start, state = engine.start(_KEYS), positions.copy()
    legal = engine.action_mask(state, state.games)
    engine.step(state, state.games, moves)
    names = (*parts_of(type(state)), "turn", "over")
    arrays = [legal, engine.scores(state), *(getattr(s, n) for s in (start, state) for n in names)]
    return code_digest([repr(start.context.labels), *(array.tobytes() for array in arrays)])
