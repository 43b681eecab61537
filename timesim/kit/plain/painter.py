"""Plain figures of one game: its position as the board lays it out, and its scores."""

import textwrap
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.patches import PathPatch

from timesim.engine.contract import Json
from timesim.language import say, sayable
from timesim.language.english import player_name
from timesim.language.phrases import sentence
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui import assets, style

_WIDTH, _GAP, _LINE = 12.0, 0.2, 0.32  # inches
_CARDS_IN_A_ROW, _SEATS_IN_A_ROW, _MOST_PIPS = 7, 3, 21
_FELT, _CARD, _BACK = "#2f6b59", "#fdf6e3", "#7d2f3d"


@dataclass
class _Sheet:
    """A position, laid out in inches from the top. Without axes it is only measured."""

    view: Json
    against: Json | None = None
    axes: Axes | None = None
    plain: Json = field(init=False)

    def __post_init__(self) -> None:
        self.plain = self.view["plain"]

    def box(self, x: float, y: float, width: float, height: float, **look: Any) -> None:
        if self.axes:
            self.axes.add_patch(style.box(x, y, width, height, look.pop("radius", 0.08), **look))

    def text(self, x: float, y: float, text: object, room: float = _WIDTH, **look: Any) -> None:
        """`room`: the inches to which a long text is cut."""
        if self.axes:
            most, whole = max(int(room * 12), 2), str(text)
            cut = whole if len(whole) <= most else whole[: most - 1] + "…"
            self.axes.text(x, y, cut, **{"va": "center", "size": 10.5, "zorder": 5, **look})

    def value(self, x: float, y: float, part: Json, place: tuple[int, ...], **look: Any) -> None:
        now, other = (
            _entry(view[part["name"]], place) for view in (self.view, self.against or self.view)
        )
        if now != other:
            look["bbox"] = {"boxstyle": "round,pad=0.2", **style.DIFFERENT}
        if part["words"] == "player" and now:
            look["color"] = style.colour(self.plain["labels"]["player"].index(now))
        shown = "–" if now == "" else now if part["words"] else str(now).replace("-", "−")
        self.text(x, y, shown, **{"ha": "center", "weight": "bold", "size": 12, **look})

    def draw(self) -> float:
        """Returns its height."""
        heading = f"{say('Round {n}', n=self.view['round'])} · {style.status(self.view)}"
        self.text(0.1, 0.15, heading, color=style.QUIET, size=11)
        y = top = 0.4
        y = self._piles(None, 0.3, y + _GAP, _WIDTH - 0.6, 1.25) or y
        for group in self._groups("table"):
            lay = (self._tokens, self._cards, self._table_grid)[len(group["axes"])]
            y = lay(group, y + _GAP)
        if y > top:
            self.box(0.05, top, _WIDTH - 0.1, y + _GAP - top, fc=_FELT, radius=0.15, zorder=0)
            y += 2 * _GAP
        seats = len(self.view["score"])
        across = seats if seats <= _SEATS_IN_A_ROW + 1 else _SEATS_IN_A_ROW
        width = (_WIDTH - 0.1 + _GAP) / across
        for first in range(0, seats, across):
            row = range(first, min(first + across, seats))
            y = max(self._seat(s, 0.05 + s % across * width, y, width - _GAP) for s in row) + _GAP
        return y

    def _groups(self, place: str) -> list[Json]:
        """Without the parts that are drawn as piles."""
        groups = self.plain[place]
        rest = (g | {"parts": [p for p in g["parts"] if not p["isCards"]]} for g in groups)
        return [group for group in rest if group["parts"]]

    def _piles(self, seat: int | None, left: float, y: float, room: float, width: float) -> float:
        """Side by side as far as they fit, with cards so wide. Returns their bottom, or 0."""
        x, step, height, bottom = left, width + 0.1, 1.3 * width + 0.4, 0.0
        for pile in (pile for pile in self.plain["piles"] if pile["seat"] == seat):
            cards = pile["cards"] or [[None, pile["size"]]]
            cards = [[cards[0][0], pile["size"]]] if pile["stacked"] else cards
            if x > left and x + step * len(cards) > left + room:
                x, y = left, y + height
            differs = self.against and pile not in self.against["plain"]["piles"]
            look: Json = {"color": "white" if seat is None else style.QUIET, "size": 9.5}
            if differs:
                look |= {"color": style.INK, "bbox": {"boxstyle": "round", **style.DIFFERENT}}
            self.text(x, y + 0.08, pile["title"], 1.25 * step * len(cards), **look)
            for card, copies in cards:
                if x + width > left + room:
                    x, y = left, y + height - 0.25
                if card is not None:
                    self._face(self.plain["faces"][pile["axis"]][card], x, y + 0.25, width)
                elif copies or (pile["cards"] is None and copies is None):
                    self.box(x, y + 0.25, width, 1.3 * width, fc=_BACK, ec=_CARD, lw=2)
                else:
                    self.box(x, y + 0.25, width, 1.3 * width, fc="none", ec="#aaa", ls="--", lw=1)
                if copies and (copies != 1 or pile["stacked"]):
                    tag = {"boxstyle": "round,pad=0.25", "fc": style.INK, "lw": 0}
                    count = copies if pile["stacked"] or card is None else f"×{copies}"
                    at = x + width - 0.04, y + 0.18 + 1.3 * width
                    self.text(*at, count, ha="right", color="white", size=8.5, bbox=tag, zorder=6)
                x += step
            x, bottom = x + 0.2, y + height - 0.1
        return bottom

    def _face(self, face: Json, x: float, y: float, width: float) -> None:
        size, cost = 7.6 * width, "+".join(str(number) for _, number in face["costs"])
        self.box(x, y, width, 1.3 * width, fc=_CARD, ec="#b9b09c", lw=0.8)
        self.box(x, y, width, 0.36 * width, fc=_tint(face["tint"]))
        fits = 10 if cost else 13
        letters = min(max(fits, *map(len, face["name"].split())), 16)
        name = textwrap.wrap(face["name"], letters, max_lines=2, placeholder="…")
        look: Json = {"size": size * fits / letters, "color": "white", "weight": "bold"}
        self.text(x + 0.06 * width, y + 0.19 * width, "\n".join(name), **look)
        if cost:
            coin = {"boxstyle": "circle,pad=0.2", "fc": "#e9b62f", "lw": 0}
            self.text(x + 0.88 * width, y + 0.19 * width, cost, ha="center", size=size, bbox=coin)
        lines = [f"{number} {heading}".replace("-", "−") for heading, number in face["numbers"]]
        lines = [line[:16] for line in (*lines, *textwrap.wrap(face["text"], 16))][:5]
        self.text(x + 0.08 * width, y + 0.76 * width, "\n".join(lines), size=size)
        kind: Json = {"ha": "center", "size": 0.85 * size, "color": style.QUIET}
        self.text(x + width / 2, y + 1.21 * width, face["kind"].upper(), **kind)

    def _tokens(self, group: Json, y: float) -> float:
        for x, top, part in _in_rows(group["parts"], y, 1.05):
            self.box(x + 0.42, top, 0.66, 0.66, radius=0.33, fc=_CARD, ec="#e9b62f", lw=2.5)
            self.value(x + 0.75, top + 0.34, part, (), size=9 if part["words"] else 16)
            self.text(x + 0.75, top + 0.85, part["title"], 1.6, ha="center", color="white")
            bottom = top + 0.95
        return bottom

    def _cards(self, group: Json, y: float) -> float:
        parts, labels = group["parts"], self.plain["labels"][group["axes"][0]]
        pips = 0.0 if parts[0]["words"] else 0.6
        height = 0.5 + pips + _LINE * len(parts)
        for x, top, entry in _in_rows(list(range(len(labels))), y, height + _GAP):
            self.box(x, top, 1.5, height, fc=_CARD)
            self.box(x, top, 1.5, 0.38, fc=_tint(entry))
            self.text(
                x + 0.75,
                top + 0.2,
                sentence(labels[entry]),
                1.3,
                ha="center",
                color="white",
                weight="bold",
            )
            count = min(self.view[parts[0]["name"]][entry], _MOST_PIPS) if pips else 0
            for pip in range(count):
                left = x + 0.75 - min(count, 7) * 0.09 + pip % 7 * 0.18
                self.box(
                    left,
                    top + 0.66 - (count - 1) // 7 * 0.09 + pip // 7 * 0.18,
                    0.15,
                    0.15,
                    fc=_tint(entry),
                )
            for line, part in enumerate(parts):
                middle = top + 0.6 + pips + line * _LINE
                self.text(x + 0.12, middle, part["title"], 0.95)
                self.value(x + 1.38, middle, part, (entry,), ha="right")
        return top + height

    def _table_grid(self, group: Json, y: float) -> float:
        return self._grid(group, (), 0.4, y, _WIDTH - 0.8, "white")

    def _grid(
        self, group: Json, whose: tuple[int, ...], x: float, y: float, room: float, ink: str
    ) -> float:
        parts, (rows, columns) = group["parts"], (self.plain["labels"][a] for a in group["axes"])
        width = min(0.62 * len(parts), room / (len(columns) + 1))
        height, left = min(width, 0.4 if whose else 0.62), x + (room - width * len(columns)) / 2
        titles = " · ".join(part["title"] for part in parts)
        self.text(x + room / 2, y + 0.1, titles, room, ha="center", color=ink, weight="bold")
        for column, label in enumerate(columns):
            self.text(left + (column + 0.5) * width, y + 0.38, label, width, ha="center", color=ink)
        for row, label in enumerate(rows):
            top = y + 0.55 + row * height
            self.text(left - 0.08, top + height / 2, label, ha="right", color=ink)
            for column in range(len(columns)):
                self.box(left + column * width + 0.02, top, width - 0.04, height - 0.04, fc=_CARD)
                for n, part in enumerate(parts):
                    middle = left + (column + (n + 0.5) / len(parts)) * width
                    self.value(
                        middle, top + height / 2, part, (*whose, row, column), room=width, size=10
                    )
        return y + 0.55 + height * len(rows)

    def _seat(self, seat: int, x: float, top: float, width: float) -> float:
        if self.axes:
            emblem = style.placed(style.emblem(seat), x + 0.12, top + 0.12, 0.24)
            self.axes.add_patch(PathPatch(emblem, fc=style.colour(seat), lw=0, zorder=5))
        standing = f"{player_name(seat)}: {self.plain['scores'][seat]}"
        self.text(x + 0.45, top + 0.25, standing, weight="bold", size=12)
        y = top + 0.5
        for group in self._groups("seats"):
            y = self._own_parts(group, seat, x + 0.15, y, width - 0.3)
        y = self._piles(seat, x + 0.15, y + 0.1, width - 0.3, 0.95) or y
        active = player_name(seat) in (self.view["turn"], *self.view["winners"])
        edge = {"ec": style.colour(seat), "lw": 2} if active else {"ec": style.GRID, "lw": 1.2}
        self.box(x, top, width, y + 0.1 - top, fc="none", **edge)
        return y + 0.1

    def _own_parts(self, group: Json, seat: int, x: float, y: float, width: float) -> float:
        shown = [part for part in group["parts"] if self.view[part["name"]][seat] is not None]
        for part in (part for part in group["parts"] if part not in shown):
            self.text(x, y + _LINE / 2, f"{part['title']} ({say('hidden')})", color=style.QUIET)
            y += _LINE
        if len(group["axes"]) == 2:
            return (
                self._grid({**group, "parts": shown}, (seat,), x, y, width, style.INK)
                if shown
                else y
            )
        for part in shown:
            self.text(x, y + _LINE / 2, part["title"], width - 0.6, color=style.QUIET)
            if group["axes"]:
                y = self._chips(part, group["axes"][0], seat, x, y + _LINE, width)
            else:
                self.value(x + width, y + _LINE / 2, part, (seat,), ha="right")
                y += _LINE
        return y

    def _chips(self, part: Json, axis: str, seat: int, x: float, y: float, width: float) -> float:
        labels, across = self.plain["labels"][axis], max(int(width / 1.15), 1)
        for entry, label in enumerate(labels):
            left, top = x + entry % across * width / across, y + entry // across * (_LINE + 0.05)
            self.box(
                left,
                top,
                width / across - 0.06,
                _LINE,
                radius=0.15,
                fc="white",
                ec=_tint(entry),
                lw=1.5,
            )
            self.text(left + 0.1, top + _LINE / 2, label, width / across - 0.4, size=9.5)
            self.value(
                left + width / across - 0.17,
                top + _LINE / 2,
                part,
                (seat, entry),
                ha="right",
                size=10.5,
            )
        return top + _LINE + 0.05


def _entry(values: Any, place: tuple[int, ...]) -> Any:
    """`None` in a secret, and where another position has no such entry."""
    return reduce(lambda inner, i: inner[i] if inner and i < len(inner) else None, place, values)


def _tint(entry: int) -> str:
    tints = assets.art("plain/art.json")["tints"]
    return str(tints[entry % len(tints)])


def _in_rows(things: list[Any], y: float, step: float) -> list[tuple[float, float, Any]]:
    """Each with the top left corner of its place, in centred rows."""
    places = []
    for row, first in enumerate(range(0, len(things), _CARDS_IN_A_ROW)):
        some = things[first : first + _CARDS_IN_A_ROW]
        left = (_WIDTH - 1.65 * len(some) + 0.15) / 2
        places += [(left + 1.65 * n, y + row * step, thing) for n, thing in enumerate(some)]
    return places


def aspect(view: Json) -> float:
    return _Sheet(view).draw() / _WIDTH


def draw_position(figure: FigureBase, view: Json, against: Json | None = None) -> None:
    axes = figure.subplots()
    axes.set_axis_off()
    alike = against if against and against["game"] == view["game"] else None
    axes.set(xlim=(0, _WIDTH), ylim=(_Sheet(view, alike, axes).draw(), 0), aspect="equal")


def draw_course(figure: FigureBase, game: Game) -> list[Axes]:
    axes, unit = figure.subplots(), session(game).engine.score_unit
    label = {"points": say("Points"), "coins": say("Coins")}.get(unit, sentence(unit))
    style.by_move(axes, [snapshot["score"] for snapshot in game.history()], label)
    axes.legend()
    return [axes]


def _draw_scores(figure: FigureBase, game: Game) -> None:
    draw_course(figure, game)


CHARTS = {"scores": (sayable("Who was ahead, and when?"), 4.2, _draw_scores)}
