"""The games as PettingZoo environments, for agents that learn."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from timesim import catalog
from timesim.errors import choose
from timesim.extras import need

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
    """A PettingZoo `AECEnv` with action masks: one game, in which agents play all seats.

    Parameters
    ----------
    game, players, setup, **rules
        As for `timesim.new`.
    render_mode
        What `render` does: "ansi" returns text, "human" prints it, "rgb_array" returns a picture.

    Examples
    --------
    >>> env = timesim.environment("trekking", players=3)
    >>> env.reset(seed=1)
    >>> env.step(env.observe("p1")["action_mask"].argmax())
    """
    need("pettingzoo", "learning", "timesim.environment")
    from timesim.learn.pettingzoo import Environment

    if render_mode is not None:
        choose("render_mode", render_mode, Environment.metadata["render_modes"])
    return Environment(catalog.configure(game, players, rules, setup), render_mode)
