"""The table for print, from the same view and art as the clickable one.

It is laid out on a sheet that is 120 units wide, with y running downward.
"""

import textwrap
from math import cos, pi, sin
from typing import Any

from matplotlib.figure import FigureBase
from matplotlib.patches import Circle, PathPatch

from timesim.engine.contract import Json
from timesim.games.trekking.terms import COLUMNS
from timesim.games.trekking.text import words
from timesim.language import say
from timesim.language.english import player_name
from timesim.ui import assets, style

ART = assets.art("trekking/art.json")
_WIDTH, _TOP = 120, 25.0  # the players begin at _TOP
_PITCH = 2.2  # of an itinerary's spaces, and of the lines of treks
_CARDS_PER_LINE = 7


def aspect(view: Json) -> float:
    return _height(view) / _WIDTH


def _height(view: Json) -> float:
    return _TOP + sum(_band_heights(view))


def _band_heights(view: Json) -> list[float]:
    """Players sit two abreast."""
    lines = [
        max(len(plan["rows"]) + 1 if plan else 0, len(_trek_lines(treks)), 1)
        for plan, treks in zip(view["itineraries"], view["journeys"], strict=True)
    ]
    return [6 + _PITCH * max(lines[i : i + 2]) for i in range(0, len(lines), 2)]


def _trek_lines(treks: list[Json]) -> list[tuple[str, list[Json]]]:
    return [
        ("" if i else f"{trek['points']:+}", trek["cards"][i : i + _CARDS_PER_LINE])
        for trek in treks
        for i in range(0, len(trek["cards"]), _CARDS_PER_LINE)
    ]


def _tint(card: Json) -> str:
    if card["year"] is None:
        return str(ART["ancestor"]["colour"])
    ages = (age for age in ART["ages"] if age["until"] is None or card["year"] < age["until"])
    return str(next(ages)["colour"])


def draw_position(figure: FigureBase, view: Json, against: Json | None = None) -> None:
    sheet = _Sheet(figure, view, against or view)
    sheet.clock(11, 11.5)
    *slots, deck, ancestors = view["offers"]
    step = 96 / max(len(view["offers"]), 7)
    for i, offer in enumerate([deck, *slots, ancestors]):
        sheet.offer(offer, 24 + i * step, step - 1)
    bands = _band_heights(view)
    for seat in range(len(view["score"])):
        sheet.seat(
            seat, 0.5 + 60 * (seat % 2), _TOP + sum(bands[: seat // 2]), bands[seat // 2] - 1
        )


class _Sheet:
    def __init__(self, figure: FigureBase, view: Json, against: Json) -> None:
        self.view, self.against, self.axes = view, against, figure.subplots()
        self.axes.set(xlim=(0, _WIDTH), ylim=(_height(view), 0), aspect="equal")
        self.axes.set_axis_off()

    def text(self, x: float, y: float, text: object, size: float = 8, **look: Any) -> None:
        look = {"ha": "center", "va": "center", "in_layout": False, **look}
        self.axes.text(x, y, str(text), size=size, **look)

    def box(self, x: float, y: float, width: float, height: float, **look: Any) -> None:
        self.axes.add_artist(style.box(x, y, width, height, 0.7, **look))

    def disc(self, x: float, y: float, radius: float, **look: Any) -> None:
        self.axes.add_artist(Circle((x, y), radius, **{"lw": 0, **look}))

    def glyph(self, outline: str, x: float, y: float, size: float, **look: Any) -> None:
        path = style.placed(outline, x - size / 2, y - size / 2, size)
        self.axes.add_artist(PathPatch(path, **{"lw": 0, **look}))

    def line(self, left: float, right: float, y: float, colour: str) -> None:
        self.box(left, y - 0.13, max(right - left, 0.1), 0.26, fc=colour)

    def token(self, reward: str, x: float, y: float, size: float = 1.9) -> None:
        art = ART["rewards"][reward]
        if "facets" in art:
            self.glyph(art["glyph"], x, y, size, fc=art["colour"])
            self.glyph(art["facets"], x, y, size, fc="none", ec="white", lw=0.4)
        else:
            self.disc(x, y, size * 0.48, fc=art["colour"])
            self.glyph(art["glyph"], x, y, size, fc="white")

    def clock(self, x: float, y: float) -> None:
        view, hours = self.view, self.view["dayHours"]

        def point(hour: int, radius: float) -> tuple[float, float]:
            return x + radius * sin(2 * pi * hour / hours), y - radius * cos(2 * pi * hour / hours)

        self.disc(x, y, 10.2, fc=ART["paper"], ec=ART["brass"], lw=3.5)
        self.disc(x, y, 5.8, fc="none", ec=ART["brass"], lw=0.5)
        self.disc(*point(hours, 8.5), 1.25, fc=ART["star"])
        for hour in range(hours, 0, -(1 + (hours - 1) // 16)):
            self.text(*point(hour, 8.5), hour, 9, family="serif", weight="bold")
        below: list[int] = []
        for name in reversed(view["order"]):
            seat = int(name[1:]) - 1
            hour = view["clock"][seat]
            wx, wy = point(hour, 5.8) if hour else (x, y + 0.8)
            wy += 0.7 - 1.25 * below.count(hour)
            below.append(hour)
            self.disc(wx, wy, 1.25, fc="white", ec=ART["brass"], lw=1.3)
            if self.against["clock"][seat : seat + 1] != [hour]:
                self.disc(wx, wy, 1.6, **style.DIFFERENT)
            self.glyph(style.emblem(seat), wx, wy, 1.7, fc=style.colour(seat))
        day = say("Day {day} of {days}", day=view["day"], days=view["days"])
        self.text(x, y + 12, f"{day}, {style.status(view)}", 9)

    def offer(self, offer: Json, x: float, width: float) -> None:
        card, middle, source = offer["card"], x + width / 2, offer["source"]
        self.text(middle, 20.3, offer["label"])
        if not any(o["source"] == source and o["card"] == card for o in self.against["offers"]):
            self.box(x - 0.3, 1.2, width + 0.6, 17.6, zorder=2, **style.DIFFERENT)
        for i, reward in enumerate(offer["extra"]):
            self.token(reward, middle + 2 * i - len(offer["extra"]) + 1, 22.5)
        if not card:
            self.box(x, 1.5, width, 17, fc="none", ec=style.QUIET, lw=0.6, ls="--")
            return
        self.box(x, 1.5, width, 17, fc=ART["paper"], ec="#b9a988", lw=0.8)
        self.box(x, 1.5, width, 3.2, fc=_tint(card))
        size = min(9, width * 0.72)
        self.text(middle, 3.2, card["date"] or say("Any year"), size, color="white", weight="bold")
        self.text(
            middle, 9.7, textwrap.fill(card["title"], 15, max_lines=5, placeholder=" …"), size
        )
        self.text(x + 0.6, 16.8, f"{card['hours']} h", size, ha="left", weight="bold")
        pitch = min(2, (width - 4.2) / max(len(card["rewards"]), 1))
        for i, reward in enumerate(reversed(card["rewards"])):
            self.token(reward, x + width - 1.3 - pitch * i, 16.8)

    def seat(self, seat: int, x: float, y: float, height: float) -> None:
        view, colour = self.view, style.colour(seat)
        self.box(x, y, 58.8, height, fc="none", ec=colour, lw=1)
        self.glyph(style.emblem(seat), x + 1.8, y + 1.8, 1.7, fc=colour)
        standing = f"{player_name(seat)}: {words.points(view['score'][seat])}"
        self.text(x + 3.2, y + 1.9, standing, 10, ha="left", weight="bold")
        self.token("crystal", x + 54.5, y + 1.8)
        self.text(x + 55.8, y + 1.9, view["crystals"][seat], 10, ha="left")
        if plan := view["itineraries"][seat]:
            name = textwrap.shorten(plan["name"], 40, placeholder="…")
            self.text(x + 18, y + 1.9, name, 9, ha="left", style="italic")
            self.itinerary(plan, view["tokens"][seat], x + 2.2, y + 4.8)
        treks = self.against["treks"][seat : seat + 1]
        theirs = {card for own in treks for trek in own for card in trek}
        for number, (points, cards) in enumerate(_trek_lines(view["journeys"][seat])):
            row = y + 4.8 + number * _PITCH
            self.text(x + 16.6, row, points, ha="right", weight="bold")
            self.line(x + 18, x + 18 + 5.8 * (len(cards) - 1), row, style.QUIET)
            for i, card in enumerate(cards):
                self.box(x + 17.3 + 5.8 * i, row - 0.85, 5.3, 1.7, fc=_tint(card))
                if card["id"] not in theirs:
                    self.box(x + 17.2 + 5.8 * i, row - 0.95, 5.5, 1.9, zorder=2, **style.DIFFERENT)
                date = card["shortDate"] or say("ancestor")
                self.text(
                    x + 19.95 + 5.8 * i,
                    row + 0.05,
                    date,
                    5.6 if len(date) > 4 else 7.5,
                    color="white",
                )

    def itinerary(self, plan: Json, tokens: list[int], x: float, y: float) -> None:
        left = list(tokens)
        for c, column in enumerate(COLUMNS):
            self.token(column, x + c * _PITCH, y, 1.3)
        for number, (*spaces, bonus) in enumerate(plan["rows"], 1):
            row, used = y + number * _PITCH, [c for c, space in enumerate(spaces) if space != ""]
            if bonus != "" and used:
                self.line(x + used[0] * _PITCH, x + 4 * _PITCH, row, "#c9b384")
                fill = ART["star"] if all(left[c] > 0 for c in used) else "white"
                self.box(
                    x + 4 * _PITCH - 0.9, row - 0.9, 1.8, 1.8, fc=fill, ec=ART["brass"], lw=0.7
                )
                self.prize(bonus, x + 4 * _PITCH, row)
            for c in used:
                if left[c] > 0:
                    self.token(COLUMNS[c], x + c * _PITCH, row)
                else:
                    ring = ART["rewards"][COLUMNS[c]]["colour"]
                    self.disc(x + c * _PITCH, row, 0.88, fc="white", ec=ring, lw=0.9)
                    self.prize(spaces[c], x + c * _PITCH, row)
                left[c] -= 1

    def prize(self, space: str | int, x: float, y: float) -> None:
        if space == "crystal":
            self.token("crystal", x, y, 1.2)
        elif space != "o":
            self.text(x, y + 0.08, space, 7, weight="bold")
