"""Where weights are kept: in a game's package for the printed rules, and in a cache for others."""

import hashlib
import json
import os
from functools import lru_cache
from pathlib import Path

from timesim.bots.weights import FORMAT, Weights
from timesim.engine.contract import Json
from timesim.engine.description import Description
from timesim.engine.variant import Variant
from timesim.errors import InputError
from timesim.version import __version__

CACHE_VARIABLE = "TIMESIM_CACHE_DIR"


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    chosen = os.environ.get(CACHE_VARIABLE)
    return (Path(chosen).expanduser() if chosen else user_cache_path("timesim", False)) / "weights"


def shipped_file(game: Description, players: int) -> Path | None:
    return game.folder and game.folder / "data" / "weights" / f"{players}-players.npz"


@lru_cache(maxsize=32)
def shipped(game: Description, players: int) -> Weights:
    """For that number of players or the nearest. Blank ones if the game has none."""
    for number in sorted(game.engine.player_range, key=lambda number: abs(number - players)):
        if (path := shipped_file(game, number)) and path.exists():
            return Weights.load(path)
    return Weights.blank(game.name, players)


@lru_cache(maxsize=64)
def changed_rules(variant: Variant) -> Json:
    """Those that are not as printed."""
    rules, printed = variant.rules.written(), variant.game.engine.rules_model().written()
    return {
        name: rules.get(name) for name in printed | rules if rules.get(name) != printed.get(name)
    }


def is_shipped(variant: Variant) -> bool:
    """Whether the package has weights for it. A start position needs none of its own."""
    weights = shipped(variant.game, variant.players)
    return not weights.judge.is_blank and not changed_rules(variant)


def file_name(variant: Variant, *more: object) -> str:
    """The same for the same game, edition of its code, players and rules."""
    text = json.dumps([variant.edition, changed_rules(variant), *more], sort_keys=True)
    digest = hashlib.sha256(text.encode()).hexdigest()[:20]
    return f"{variant.game.name}-{variant.players}-{digest}.npz"


def cache_file(variant: Variant) -> Path:
    start = shipped(variant.game, variant.players)
    return cache_folder() / file_name(variant, start.digest, FORMAT, __version__)


def found(variant: Variant) -> Weights | None:
    """The weights for these very rules, if they need no training."""
    if is_shipped(variant):
        return shipped(variant.game, variant.players)
    try:
        path = cache_file(variant)
        return _cached(path, path.stat().st_mtime_ns)
    except (OSError, InputError):  # a damaged file is made again
        return None


@lru_cache(maxsize=32)
def _cached(path: Path, _written: int) -> Weights:
    return Weights.load(path)


def at_hand(variant: Variant) -> Weights:
    """The best weights that can be had at once."""
    return found(variant) or shipped(variant.game, variant.players)
