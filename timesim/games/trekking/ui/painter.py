"""The painter for Trekking Through History."""

from timesim.games.trekking.ui.position_figure import aspect, draw_position
from timesim.games.trekking.ui.score_figure import draw_course, draw_scores, draw_treks
from timesim.games.trekking.ui.worksheet import aids
from timesim.language import sayable

CHARTS = {
    "scores": (sayable("Where do the points come from?"), 4.2, draw_scores),
    "treks": (sayable("Where in time did each trek lead?"), 5.2, draw_treks),
}

__all__ = ["CHARTS", "aids", "aspect", "draw_course", "draw_position"]
