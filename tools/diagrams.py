"""Draw the manual's diagrams from their tested examples: python -m tools.diagrams"""

import re
from pathlib import Path
from typing import Any

import timesim
from timesim.play.session import session
from timesim.ui import figures, style

ROOT = Path(__file__).parent.parent


def diagram(game: timesim.Game) -> style.Picture:
    """One row for each position, under its caption, with what is new in a frame."""
    painter, nodes = (
        figures.painter(game),
        [session(game).history.nodes[n] for n in session(game).history.path],
    )
    views = [node.moment.view() for node in nodes]
    with style.picture(figures.WIDTH, 2.25 * len(views) + 0.4, game.title) as figure:
        rows = figure.subfigures(len(views), 1, squeeze=False)[:, 0]
        for row, node, view, before in zip(rows, nodes, views, [None, *views], strict=False):
            row.suptitle(node.caption, x=0.008, ha="left", size=12, weight="normal")
            painter.draw_position(row, view, before)
            row.legends.clear()  # coins and cards are beside the point
    return figure


if __name__ == "__main__":
    for name in ("ripple", "settling"):
        drawn = diagram(timesim.load(ROOT / f"notebooks/scenarios/{name}.toml"))
        drawn.savefig(ROOT / f"docs/images/{name}.png")
    guide = (ROOT / "docs/experiments.md").read_text(encoding="utf-8")
    names: dict[str, Any] = {}
    exec(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[0], names)
    (ROOT / "docs/images/experiment.png").write_bytes(
        style.image(names["study"].plot(), "png", 100)
    )
