"""The games as PettingZoo environments, for agents that learn."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from timesim import catalog
from timesim.extras import need
from timesim.lab.studies import base

if TYPE_CHECKING:
    from timesim.learn.pettingzoo import Environment


def environment(
    game: str,
    players: int = 2,
    *,
    setup: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
    **rules: Any,
) -> "Environment":
    """A PettingZoo `AECEnv` with action masks. Other keywords are rule parameters."""
    need("pettingzoo", "learning", "timesim.environment")
    from timesim.learn.pettingzoo import Environment

    if render_mode is not None:
        base.choose("render_mode", render_mode, Environment.metadata["render_modes"])
    return Environment(catalog.configure(game, players, rules, setup), render_mode)
