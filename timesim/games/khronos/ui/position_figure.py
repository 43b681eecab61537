"""The three boards for print, from the same view and art as the clickable ones."""

from functools import lru_cache
from itertools import product
from math import sqrt
from typing import cast

from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import FigureBase
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, PathPatch, Rectangle
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, ScaledTranslation

from timesim.engine.contract import Json
from timesim.games.khronos.text import words
from timesim.language import say
from timesim.language.english import player_name
from timesim.language.phrases import cards
from timesim.ui import assets, style

ART = assets.art("khronos/art.json")
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))


def aspect(view: Json) -> float:
    return 0.31 * min(len(view["map"]) / len(view["columns"]), 1.6) + 0.1


def draw_position(figure: FigureBase, view: Json, against: Json | None = None) -> None:
    for number, (axes, era) in enumerate(zip(figure.subplots(1, 3), view["eras"], strict=True)):
        _draw_era(axes, view, era)
        for building in era["buildings"] if against else ():
            if against and building not in against["eras"][number]["buildings"]:
                x, y, side = building["x"] - 0.1, building["y"] - 0.1, building["side"] + 0.2
                axes.add_artist(style.box(x, y, side, side, 0.2, zorder=2.5, **style.DIFFERENT))
    players = [
        Line2D(
            [],
            [],
            ls="",
            **style.of_seat(seat, markersize=11, label=_standing(view, seat)),
        )
        for seat in range(len(view["coins"]))
    ]
    when = say("Round {round} of {rounds}", round=view["round"], rounds=view["rounds"])
    if "open_cards" in view:
        when += f"\n{say('Open cards')}: {_counted(view, view['open_cards'])}"
    clock = Line2D([], [], ls="", label=f"{when}\n{style.status(view)}")
    figure.legend(
        handles=[clock, *players],
        loc="outside lower center",
        ncols=len(players) + 1,
        fontsize=10 if len(players) < 4 else 7.5,
        handletextpad=0.1,
        columnspacing=1.2,
    )


def _counted(view: Json, hand: list[str]) -> str:
    held = [
        f"{hand.count(name)} {kind}"
        for name, kind in zip(view["kinds"], words.KIND, strict=True)
        if name in hand
    ]
    return ", ".join(held) if held else cards(len(hand))


def _standing(view: Json, seat: int) -> str:
    about = {"who": player_name(seat), "coins": words.coins(view["coins"][seat])}
    standing = say("{who}: {coins}, income {income}", income=view["income"][seat], **about)
    return f"{standing}\n{_counted(view, view['hands'][seat])}"


def _draw_era(axes: Axes, view: Json, era: Json) -> None:
    width, height, look = len(view["columns"]), len(view["map"]), ART["eras"][era["name"]]
    axes.set(xlim=(0, width), ylim=(height, 0), aspect="equal", facecolor=look["ground"])
    axes.set_title(era["label"], color=look["frame"], weight="bold", family="serif", size=12)
    axes.set_xticks([x + 0.5 for x in range(width)], view["columns"])
    axes.set_yticks([y + 0.5 for y in range(height)], [str(y + 1) for y in range(height)])
    axes.tick_params(length=0, pad=2, labelsize=7 if max(width, height) <= 22 else 5)
    axes.spines[:].set(visible=True, color=look["frame"], linewidth=1.2)

    shapes = list(_terrain(tuple(view["map"]), era["name"]))
    for building in era["buildings"]:
        shapes += _piece(building)
    for domain in era["domains"]:
        shapes += _outline(domain)
    for building in era["buildings"]:
        shapes += _cubes(building)
    axes.add_collection(PatchCollection(shapes, match_original=True), autolim=False)
    purses = [patch for domain in era["domains"] for patch in _purse(domain)]
    if purses:
        coins = PatchCollection(purses, match_original=True, clip_on=False, zorder=3)
        axes.add_collection(coins, autolim=False)

    pawns = [seat for seat, eras in enumerate(view["pawns"]) for e in eras if e == era["name"]]
    for place, seat in enumerate(reversed(pawns)):
        _pawn(axes, seat, place)


def _pawn(axes: Axes, seat: int, place: int) -> None:
    """Pawns stand in a row on the board's top right corner."""
    corner = ScaledTranslation(1, 1, cast(Affine2D, axes.transAxes))
    inches = Affine2D().translate(-1 - place * 0.85, -1.12).scale(0.22, -0.22)
    transform = inches + axes.figure.dpi_scale_trans + corner
    for path, fill in (
        (style.shape(ART["pawn"]), style.colour(seat)),
        (style.placed(style.emblem(seat), 0.35, 0.53, 0.3), "white"),
    ):
        axes.add_artist(PathPatch(path, fc=fill, lw=0, transform=transform, clip_on=False))


@lru_cache(maxsize=6)
def _terrain(rows: tuple[str, ...], era: str) -> list[Patch]:
    palette, grounds, features = ART["eras"][era]["palette"], list[Patch](), list[Patch]()
    cells = {(x, y): sign for y, row in enumerate(rows) for x, sign in enumerate(row)}
    for sign, look in ART["terrain"].items():
        own = [cell for cell in cells if cells[cell] == sign]
        for tone, inset in look["grounds"]:
            grounds += _patch(cells, own, inset, palette[tone])
        for x, y in own:
            # As on the clickable board, so that each tree stands where it does there.
            whim = (x * 73 + y * 151 + x * y * 37 + x * x % 7 * 11) % 97
            features += [
                PathPatch(style.placed(outline, x, y, 1), fc=palette[tone], lw=0)
                for tone, outline in look["scenes"][whim % len(look["scenes"])]
            ]
    width, height, line = len(rows[0]), len(rows), {"fc": ART["outline"], "alpha": 0.16, "lw": 0}
    grid = [Rectangle((x - 0.017, 0), 0.035, height, **line) for x in range(1, width)]
    grid += [Rectangle((0, y - 0.017), width, 0.035, **line) for y in range(1, height)]
    return [*grounds, *grid, *features]


def _patch(
    cells: dict[tuple[int, int], str], own: list[tuple[int, int]], inset: float, fill: str
) -> list[Patch]:
    """Neighbouring cells of one terrain as one rounded shape, which runs off the map at the rim."""
    shapes = []
    for (x, y), (dx, dy) in product(own, product((-1, 0, 1), repeat=2)):
        between = (x + dx, y + dy), (x + dx, y), (x, y + dy)
        drawn_by_another = (dx < 0 or dy < 0) and all(cell in cells for cell in between)
        if not drawn_by_another and all(cells.get(c, cells[x, y]) == cells[x, y] for c in between):
            corner = x + min(dx, 0) + inset, y + min(dy, 0) + inset
            span = abs(dx) + 1 - 2 * inset, abs(dy) + 1 - 2 * inset
            shapes.append(style.box(*corner, *span, 0.36 - inset, fc=fill))
    return shapes


def _piece(building: Json) -> list[Patch]:
    x, y, side, ruin, printed = (building[key] for key in ("x", "y", "side", "ruin", "printed"))
    art, kind = ART["tiles"][building["tile"]], ART["kinds"][building["kind"]]
    ground, thick = ART["rubble"] if ruin else kind["plinth"], 0 if ruin or printed else 0.1
    rim = {"ec": kind["edge" if printed else "ink"], "lw": 0.6, "ls": "--" if ruin else "-"}
    radius, base = 0.43 if printed else 0.15, kind["edge"] if thick else ground
    body, light = (
        style.placed(art[part], x + side * 0.06, y + side * 0.05 - thick / 2, side * 0.88)
        for part in (("ruin", "cracks") if ruin else ("body", "light"))
    )
    return [
        style.box(x + 0.06, y + 0.05, side - 0.12, side - 0.1, radius, fc=base, **rim),
        style.box(x + 0.08, y + 0.07, side - 0.16, side - 0.14 - thick, radius, fc=ground),
        PathPatch(body, fc=kind["ink"], lw=0, alpha=0.6 if ruin else 1),
        PathPatch(light, fc=ground, lw=0),
    ]


def _cubes(building: Json) -> list[Patch]:
    x, y, side, cubes = (building[key] for key in ("x", "y", "side", "cubes"))
    places = max(len(cubes), building["room"])
    size = min(0.44 if side == 1 else 0.56, (side - 0.2) / sqrt(places or 1) / 1.2)
    inset = size / 2 + (0.02 if side == 1 else 0.16)
    per_column = max(1, int((side - 0.2) / (size * 1.15)))
    shapes: list[Patch] = []
    for i in range(places):
        cx = x + side - inset - i // per_column * size * 1.15
        cy = y + inset + i % per_column * size * 1.15
        if i < len(cubes):
            for fill, scale in (("white", 1.25 * size), (style.colour(cubes[i]), size)):
                path = style.placed(style.emblem(cubes[i]), cx - scale / 2, cy - scale / 2, scale)
                shapes.append(PathPatch(path, fc=fill, lw=0))
        else:
            shapes.append(Circle((cx, cy), size * 0.28, fc="white", ec=ART["outline"], lw=0.4))
    return shapes


def _outline(domain: Json) -> list[Patch]:
    cells, controllers = {tuple(cell) for cell in domain["cells"]}, domain["controllers"]
    if len(cells) == 1:
        return []
    fill = style.colour(controllers[0]) if controllers else ART["outline"]
    if len(controllers) > 1:
        fill = ART["coin"]["rim"]
    thick = 0.13 if controllers else 0.05
    return [
        Rectangle(
            (x + (dx > 0) - thick / 2, y + (dy > 0) - thick / 2),
            abs(dy) + thick,
            abs(dx) + thick,
            fc=fill,
            lw=0,
        )
        for x, y in cells
        for dx, dy in _SIDES
        if (x + dx, y + dy) not in cells
    ]


def _purse(domain: Json) -> list[Patch]:
    if not (domain["controllers"] and domain["worth"]):
        return []
    (x, y), coin = domain["cells"][0], ART["coin"]
    x, y = max(x, 0.3), max(y, 0.3)  # clear of the board's title and coordinates
    number = TextPath((0, 0), str(domain["worth"]), size=0.56)
    box = number.get_extents()
    centred = Affine2D().translate(-box.x0 - box.width / 2, -box.height / 2).scale(1, -1)
    return [
        Circle((x, y), 0.4, fc=coin["face"], ec=coin["rim"], lw=0.8),
        PathPatch(
            number.transformed(centred.translate(x, y)), fc=coin["ink"], ec=coin["ink"], lw=0.3
        ),
    ]
