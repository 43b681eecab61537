"""What the greedy bot values in Trekking Through History, in points, and its styles."""

from timesim.bots.ratings import weight
from timesim.bots.tactics import Style
from timesim.engine.parameters import Model
from timesim.language import sayable


class Weights(Model):
    treks: float = weight(1.0, "A point from a trek, with those that the open one promises.")
    itinerary: float = weight(
        1.0, "A point from its itinerary, with those that its tokens bring nearer."
    )
    punctuality: float = weight(1.0, "A point for landing exactly on the day's end.")
    crystal: float = weight(0.6, "Points for a crystal kept for later, on top of its own.")
    hour: float = weight(0.0, "Points for an hour, on top of what treks and tokens make of it.")


STYLES = {
    "long_treks": Style(
        sayable("Long-distance trekker"), sayable("Greedy, and keen on long treks."), {"treks": 3.0}
    ),
    "itinerary_filler": Style(
        sayable("Itinerary filler"),
        sayable("Greedy, and keen on filling its itinerary."),
        {"itinerary": 2.5},
    ),
    "punctual": Style(
        sayable("Timekeeper"),
        sayable("Greedy, and keen on ending each day on the dot."),
        {"punctuality": 4.0},
    ),
}
