"""What the greedy bot values in Trekking Through History, in points, and its styles."""

from timesim.bots.ratings import weight
from timesim.engine.parameters import Model


class Weights(Model):
    treks: float = weight(1.0, "A point from a trek, with those that the open one promises.")
    itinerary: float = weight(
        1.0, "A point from its itinerary, with those that its tokens bring nearer."
    )
    punctuality: float = weight(1.0, "A point for landing exactly on the day's end.")
    crystal: float = weight(0.6, "Points for a crystal kept for later, on top of its own.")
    hour: float = weight(0.0, "Points for an hour, on top of what treks and tokens make of it.")


STYLES: dict[str, dict[str, float]] = {
    "greedy": {},
    "long_treks": {"treks": 3.0},
    "itinerary_filler": {"itinerary": 2.5},
    "punctual": {"punctuality": 4.0},
}
