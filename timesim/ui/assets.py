"""The files that ship beside the code: the boards' sources and the notebooks."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent.parent


def folder(name: str) -> Path:
    """`widgets` or `notebooks`: inside an installed package, or at the top of a checkout."""
    installed = _PACKAGE / f"_{name}"
    return installed if installed.is_dir() else _PACKAGE.parent / name


def _sources(pattern: str, also: tuple[str, ...]) -> dict[str, str]:
    root = folder("widgets")
    left_out = {"dashboard", "classroom"} - {*also}  # no part of a board
    return {
        path.relative_to(root).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(root.rglob(pattern))
        if path.relative_to(root).parts[0] not in left_out
    }


@cache
def art(path: str) -> Any:
    """Shapes and colours that boards and figures share."""
    return json.loads((folder("widgets") / path).read_text(encoding="utf-8"))


@cache
def modules(*also: str) -> tuple[str, dict[str, str]]:
    """The source of `link`, and those of the modules that it loads, with `also` these folders."""
    sources = _sources("*.js", also)
    data = _sources("*.json", also)
    sources |= {path: f"export default {text}" for path, text in data.items()}
    return sources.pop("link.js"), sources


def script(entry: str = "main.js", sources: Mapping[str, str] | None = None) -> str:
    """Modules as one, which is what anywidget takes. By default, all of the boards'.

    anywidget gives up on one that takes two seconds to load, so they are linked only to draw.
    """
    link, of_boards = modules()
    return f"""{link}
let linked;
export default {{
  async render(widget) {{
    linked ??= link({json.dumps(sources or of_boards)}, {json.dumps(entry)});
    return (await linked).default.render(widget);
  }},
}};
"""


@cache
def style(*also: str) -> str:
    """All of the boards' style sheets as one."""
    sheets = _sources("*.css", also)
    return "\n".join([sheets.pop("shell/shell.css"), *sheets.values()])
