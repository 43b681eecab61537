"""What the bots know of Trekking Through History."""

from timesim.games.trekking.bots.greedy import rate
from timesim.games.trekking.bots.lookahead import LOOKS, WIDTH, horizon, outlook, period
from timesim.games.trekking.bots.weights import STYLES, Weights

__all__ = ["LOOKS", "STYLES", "WIDTH", "Weights", "horizon", "outlook", "period", "rate"]
