"""What the bots know of Khronos."""

from timesim.games.khronos.bots.greedy import rate
from timesim.games.khronos.bots.lookahead import LOOKS, WIDTH, horizon, outlook, period
from timesim.games.khronos.bots.weights import STYLES, Weights

__all__ = ["LOOKS", "STYLES", "WIDTH", "Weights", "horizon", "outlook", "period", "rate"]
