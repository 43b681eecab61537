"""The table for print, from the same view and art as the clickable one.

It is laid out on a sheet that is 120 units wide, with y running downward.
"""

import textwrap
from math import cos, inf, pi, sin
from typing import Any

from matplotlib.figure import FigureBase
from matplotlib.patches import Circle, PathPatch

from timesim.engine.contract import Json
from timesim.games.trekking.terms import COLUMNS
from timesim.games.trekking.text import words
from timesim.games.trekking.ui.pictures import Pictures
from timesim.language import say
from timesim.language.english import player_name
from timesim.ui import assets, style

ART = assets.art("trekking/art.json")
WIDTH, _TOP = 120, 29.0  # the players begin at _TOP
PITCH = 2.2  # of an itinerary's spaces
_CARD, _LANE, _STOP = 21, 3.9, 2.3  # the heights of a card, of a trek and of an emblem on it
_POINTS = 6.9  # in a unit, on a figure of the usual width
_AXIS = 37.5  # the length of the treks' time axis


def aspect(view: Json) -> float:
    return _height(view) / WIDTH


def _height(view: Json) -> float:
    return _TOP + sum(_band_heights(view))


def _band_heights(view: Json) -> list[float]:
    """Players sit two abreast."""
    heights = [
        max(PITCH * (len(plan["rows"]) + 1 if plan else 0), _LANE * len(treks) + 1.2, PITCH)
        for plan, treks in zip(view["itineraries"], view["journeys"], strict=True)
    ]
    return [6 + max(heights[i : i + 2]) for i in range(0, len(heights), 2)]


def _stops(cards: list[Json]) -> list[float]:
    """Where a trek's emblems stand along the axis. Those that would hide each other give way."""
    gap, places = min(_STOP, _AXIS / len(cards)), []
    place = next((card["place"] for card in cards if card["place"] is not None), 0) * _AXIS - gap
    for number, card in enumerate(cards):
        # An ancestor has no year, and stands between the cards around it.
        ahead = (c["place"] * _AXIS for c in cards[number:] if c["place"] is not None)
        following = next(ahead, inf)
        place = min(place + gap, following) if card["place"] is None else following
        places.append(place)
    order, limit = sorted(range(len(cards)), key=places.__getitem__), _AXIS
    for i in reversed(order):
        places[i] = min(places[i], limit)
        limit = places[i] - gap
    for rank, i in enumerate(order):
        places[i] = max(places[i], rank * gap)
    return places


def _tint(card: Json) -> str:
    if card["year"] is None:
        return str(ART["ancestor"]["colour"])
    ages = (age for age in ART["ages"] if age["until"] is None or card["year"] < age["until"])
    return str(next(ages)["colour"])


def draw_position(figure: FigureBase, view: Json, against: Json | None = None) -> None:
    sheet = Sheet(figure, view, against or view)
    sheet.clock(11, 12.5)
    *slots, deck, ancestors = view["offers"]
    step = 96 / max(len(view["offers"]), 7)
    for i, offer in enumerate([deck, *slots, ancestors]):
        sheet.offer(offer, 24 + i * step, step - 1)
    bands = _band_heights(view)
    for seat in range(len(view["score"])):
        sheet.seat(
            seat, 0.5 + 60 * (seat % 2), _TOP + sum(bands[: seat // 2]), bands[seat // 2] - 1
        )


class Sheet:
    def __init__(self, figure: FigureBase, view: Json, against: Json) -> None:
        self.view, self.against, self.axes = view, against, figure.subplots()
        self.axes.set(xlim=(0, WIDTH), ylim=(_height(view), 0), aspect="equal")
        self.axes.set_axis_off()
        self.pictures = Pictures(self.axes, _POINTS)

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
        foot = 1.5 + _CARD
        self.text(middle, foot + 1.8, offer["label"])
        there = [
            o["card"] and o["card"]["id"] for o in self.against["offers"] if o["source"] == source
        ]
        if (card and card["id"]) not in there:
            self.box(x - 0.3, 1.2, width + 0.6, _CARD + 0.6, zorder=2, **style.DIFFERENT)
        for i, reward in enumerate(offer["extra"]):
            self.token(reward, middle + 2 * i - len(offer["extra"]) + 1, foot + 4)
        if not card:
            self.box(x, 1.5, width, _CARD, fc="none", ec=style.QUIET, lw=0.6, ls="--")
            return
        self.box(x, 1.5, width, _CARD, fc=ART["paper"], ec="#b9a988", lw=0.8)
        self.box(x, 1.5, width, 3.6, fc=_tint(card))
        self.pictures.picture(card, x, 4.4, width, 7)
        size, date = min(9, width * 0.68), card["date"] or say("Any year")
        self.text(middle, 3.05, date, size * min(1, 14 / len(date)), color="white", weight="bold")
        letters = min(max(16, *map(len, card["title"].split()), 0), 22)  # so that no word is broken
        title = textwrap.fill(card["title"], letters, max_lines=4, placeholder=" …")
        self.text(middle, 15.5, title, size * 16 / letters)
        self.text(x + 0.6, foot - 1.5, f"{offer['hours']} h", size, ha="left", weight="bold")
        pitch = min(2, (width - 4.2) / max(len(card["rewards"]), 1))
        for i, reward in enumerate(reversed(card["rewards"])):
            self.token(reward, x + width - 1.3 - pitch * i, foot - 1.5)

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
        if treks := view["journeys"][seat]:
            self.axis(x + 18.5, y + 4.4, _LANE * len(treks))
        for number, trek in enumerate(treks):
            self.trek(seat, trek, x + 18.5, y + 7 + number * _LANE)

    def axis(self, x: float, y: float, height: float) -> None:
        for tick in self.view["axis"][::2]:
            self.text(x + tick["place"] * _AXIS, y, tick["label"], 6.5, color=style.QUIET)
            self.box(x + tick["place"] * _AXIS - 0.04, y + 0.8, 0.08, height, fc="#dddddd")

    def trek(self, seat: int, trek: Json, x: float, y: float) -> None:
        theirs = {c for own in self.against["treks"][seat : seat + 1] for each in own for c in each}
        stops, labelled = _stops(trek["cards"]), list[tuple[float, int]]()
        self.text(x - 1.8, y, f"{trek['points']:+}", ha="right", weight="bold")
        self.line(x + min(stops), x + max(stops), y, style.colour(seat))
        for card, stop in reversed(list(zip(trek["cards"], stops, strict=True))):
            self.pictures.emblem(card, x + stop, y, _STOP)
            if card["id"] not in theirs:
                self.disc(x + stop, y, _STOP * 0.55, zorder=2, **style.DIFFERENT)
            letters = len(card["shortDate"])
            if letters and all(abs(stop - at) > 0.32 * (letters + n) for at, n in labelled):
                labelled.append((stop, letters))
                self.text(x + stop, y + 1.9, card["shortDate"], 6.5)

    def itinerary(self, plan: Json, tokens: list[int], x: float, y: float) -> None:
        left = list(tokens)
        for c, column in enumerate(COLUMNS):
            self.token(column, x + c * PITCH, y, 1.3)
        for number, (*spaces, bonus) in enumerate(plan["rows"], 1):
            row, used = y + number * PITCH, [c for c, space in enumerate(spaces) if space != ""]
            if bonus != "" and used:
                self.line(x + used[0] * PITCH, x + 4 * PITCH, row, "#c9b384")
                fill = ART["star"] if all(left[c] > 0 for c in used) else "white"
                self.box(x + 4 * PITCH - 0.9, row - 0.9, 1.8, 1.8, fc=fill, ec=ART["brass"], lw=0.7)
                self.prize(bonus, x + 4 * PITCH, row)
            for c in used:
                if left[c] > 0:
                    self.token(COLUMNS[c], x + c * PITCH, row)
                else:
                    ring = ART["rewards"][COLUMNS[c]]["colour"]
                    self.disc(x + c * PITCH, row, 0.88, fc="white", ec=ring, lw=0.9)
                    self.prize(spaces[c], x + c * PITCH, row)
                left[c] -= 1

    def prize(self, space: str | int, x: float, y: float) -> None:
        if space == "crystal":
            self.token("crystal", x, y, 1.2)
        elif space != "o":
            self.text(x, y + 0.08, space, 7, weight="bold")
