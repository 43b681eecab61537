"""The painter for Khronos."""

from timesim.games.khronos.ui.position_figure import aspect, draw_position
from timesim.games.khronos.ui.score_figure import draw_course, draw_scores
from timesim.games.khronos.ui.worksheet import aids
from timesim.language import sayable

CHARTS = {"scores": (sayable("Who is richest, and who stands to earn most?"), 4.4, draw_scores)}

__all__ = ["CHARTS", "aids", "aspect", "draw_course", "draw_position"]
