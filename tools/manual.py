"""Rewrite the manual's generated tables from the games: python -m tools.manual"""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal, get_args, get_origin

from timesim import catalog
from timesim.engine.formulas.house import House
from timesim.engine.formulas.names import Name, Sight
from timesim.engine.formulas.settings import HouseRules

DOCS = Path(__file__).parent.parent / "docs"
_TABLE = re.compile(r"(?<=<!-- )(?!end)(\w+) -->\n.*?(?=<!-- end -->)", re.DOTALL)


def parameters(game: str) -> Iterator[str]:
    model = catalog.find(game).engine.rules_model
    defaults = model().written()
    yield "| Parameter | Default | Meaning |\n|---|---|---|"
    for name, field in model.parameters().items():
        if name in HouseRules.model_fields:  # they are the same in every game
            continue
        value, source = defaults.get(name), model.source(name)
        default = f"`{json.dumps(value)}`"
        if isinstance(value, dict):
            default = ", ".join(f"{key} `{json.dumps(item)}`" for key, item in value.items())
        if value in (None, {}, []) or "\n" in str(value):
            default = "ours" if value else "none"
        if get_origin(field.annotation) is Literal:
            others = (
                f"`{json.dumps(each)}`" for each in get_args(field.annotation) if each != value
            )
            default += f" (or {', '.join(others)})"
        mark = f" **[{source.capitalize()}]**" * (source in ("assumed", "ruling", "disputed"))
        formula = " *f*" if model.takes(name) else ""
        yield f"| `{name}`{formula} | {default}{mark} | {field.description} |"


def _houses() -> dict[str, House]:
    engines = (catalog.configure(game, 2, {}, None) for game in catalog.BUILT_IN)
    return {engine.title: engine.house for engine in engines if engine.house}


def shelf() -> Iterator[str]:
    for number, (title, house) in enumerate(_houses().items()):
        yield "\n" * bool(number) + f"| {title} | Rule |\n|---|---|"
        for name, rule in house.rules.SHELF.items():
            numbers = [f"`{key}` = {value}" for key, value in rule.constants.items()]
            numbers += [f"counter `{key}`" for key in rule.counters]
            note = f" ({', '.join(numbers)})" * bool(numbers)
            yield f"| `{name}` | {rule.title}{note} |"


def names() -> Iterator[str]:
    by_game = {title: house.names for title, house in _houses().items()}
    first, *others = by_game.values()
    common = {w: n for w, n in first.items() if all(w in own and not n.words for own in others)}
    groups = {"Every game": common}
    groups |= {t: {w: n for w, n in own.items() if w not in common} for t, own in by_game.items()}
    for title, group in groups.items():
        for sight in Sight:
            if lines := [_name(word, name) for word, name in group.items() if name.sight == sight]:
                yield "\n".join([f"**{title}: the {sight.name.lower()}**", "", *lines, ""])


def _name(word: str, name: Name) -> str:
    lists = [words for words in (name.words, *name.takes) if 0 < len(words) <= 12]
    words = "; then ".join(", ".join(f"`{each!r}`" for each in words) for words in lists)
    return f"- `{word}{'(…)' * bool(name.takes)}`: {name.meaning} {words}".strip()


def page(path: Path) -> str:
    """A page as it should be."""
    tables: dict[str, Callable[[], Iterator[str]]]
    tables = {"parameters": partial(parameters, path.stem), "shelf": shelf, "names": names}

    def filled(match: re.Match[str]) -> str:
        return "\n".join([f"{match[1]} -->", *tables[match[1]](), ""])

    return _TABLE.sub(filled, path.read_text(encoding="utf-8"))


PAGES = [DOCS / f"{name}.md" for name in (*catalog.BUILT_IN, "house-rules")]

if __name__ == "__main__":
    for each in PAGES:
        each.write_text(page(each), encoding="utf-8")
