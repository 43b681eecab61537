"""What a worksheet needs beside the position: the points, and the itineraries to choose from."""

from matplotlib.figure import FigureBase

from timesim.engine.contract import Json
from timesim.games.trekking.terms import COLUMNS
from timesim.games.trekking.text import words
from timesim.games.trekking.ui.position_figure import PITCH, WIDTH, Sheet
from timesim.language import say
from timesim.ui.worksheet import Block, picture_block, table_block, text_block

_ABREAST, _LONGEST_TABLE = 6, 15


def aids(view: Json) -> list[Block]:
    # A trek beyond the table scores `trekExtra` for each further card.
    columns = [*enumerate(view["trekPoints"], 1), (say("each more"), f"{view['trekExtra']:+}")]
    parts = (columns[n : n + _LONGEST_TABLE] for n in range(0, len(columns), _LONGEST_TABLE))
    tables = [[(say("Cards in a trek"), say("Points")), *part] for part in parts]
    notes = [say("A crystal that is spent saves an hour.")]
    if view["punctuality"]:  # a house rule's formula has no single number
        hour, points = view["dayHours"], words.points(view["punctuality"])
        notes.append(say("Landing exactly on {hour} scores {points}.", hour=hour, points=points))
    points_tables = [table_block(list(zip(*table, strict=True))) for table in tables]
    return [*_choices(view), *points_tables, text_block(" ".join(notes), 10)]


def _choices(view: Json) -> list[Block]:
    """The itineraries of the player on turn, if there is still a day to choose one for."""
    if view["over"] or not (view["planning"] or view["day"] < view["days"]):
        return []
    plans = [plan for plan in view["unused"][int(view["turn"][1:]) - 1] if plan]
    rows = [plans[n : n + _ABREAST] for n in range(0, len(plans), _ABREAST)]
    heading = text_block(say("The itineraries that {who} can choose:", who=view["turn"]), 10)
    return [heading, *(_row(view, row) for row in rows)] if rows else []


def _row(view: Json, plans: list[Json]) -> Block:
    height = 5 + PITCH * max(len(plan["rows"]) for plan in plans)

    def draw(figure: FigureBase) -> None:
        sheet = Sheet(figure, view, view)
        sheet.axes.set_ylim(height, 0)
        for place, plan in enumerate(plans):
            x = 2 + place * WIDTH / _ABREAST
            sheet.text(x - 1, 1, plan["name"][:24], 9, ha="left", style="italic")
            sheet.itinerary(plan, [0] * len(COLUMNS), x, 3.4)

    return picture_block(height / WIDTH, draw)
