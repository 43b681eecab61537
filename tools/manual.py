"""Rewrite the manual's generated tables from the games: python -m tools.manual"""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal, get_args, get_origin

from timesim import catalog
from timesim.engine.formulas.house import House
from timesim.engine.formulas.names import Name

DOCS = Path(__file__).parent.parent / "docs"
_TABLE = re.compile(r"(?<=<!-- )(?!end)(\w+) -->\n.*?(?=<!-- end -->)", re.DOTALL)


def parameters(game: str) -> Iterator[str]:
    model = catalog.find(game).engine.rules_model
    defaults = model().written()
    yield "| Parameter | Default | Source | Meaning |\n|---|---|---|---|"
    for name, field in model.parameters().items():
        value, source = defaults.get(name), model.source(name)
        default = f"`{json.dumps(value)}`"
        if isinstance(value, dict):
            default = ", ".join(f"{key} `{json.dumps(item)}`" for key, item in value.items())
        if value in (None, {}, []) or "\n" in str(value):
            default = "our own" if value else "not set"
        if get_origin(field.annotation) is Literal:
            others = (
                f"`{json.dumps(each)}`" for each in get_args(field.annotation) if each != value
            )
            default += f" (or {', '.join(others)})"
        mark = f"**{source}**" if source in ("assumed", "ruling", "disputed") else source
        formula = " *f*" if model.takes(name) else ""
        yield f"| `{name}`{formula} | {default} | {mark} | {field.description} |"


def _houses() -> dict[str, House]:
    engines = (catalog.configure(game, 2, {}, None) for game in catalog.BUILT_IN)
    return {engine.title: engine.house for engine in engines if engine.house}


def shelf() -> Iterator[str]:
    for number, (title, house) in enumerate(_houses().items()):
        yield "\n" * bool(number) + f"| {title} | | Formulas |\n|---|---|---|"
        for name, rule in house.rules.SHELF.items():
            parts = {**rule.formulas, **({"forbid": rule.forbid} if rule.forbid else {})}
            parts |= {f"counters.{key}": text for key, text in rule.counters.items()}
            written = [f'`{key} = "{text}"`' for key, text in parts.items()]
            written += [f"`constants.{key} = {value}`" for key, value in rule.constants.items()]
            yield f"| `{name}` | {rule.title} | {', '.join(written)} |"


def names() -> Iterator[str]:
    by_game = {title: house.names for title, house in _houses().items()}
    first, *others = by_game.values()
    common = {word: name for word, name in first.items() if all(word in each for each in others)}
    groups = {"In every game": common}
    groups |= {t: {w: n for w, n in own.items() if w not in common} for t, own in by_game.items()}
    for number, (title, group) in enumerate(groups.items()):
        yield "\n" * bool(number) + f"| {title} | Of | |\n|---|---|---|"
        yield from (_name(word, name) for word, name in group.items())


def _name(word: str, name: Name) -> str:
    lists = [words for words in (name.words, *name.takes) if 0 < len(words) <= 12]
    words = "; then ".join(", ".join(f"`{each!r}`" for each in words) for words in lists)
    call = "(…)" * bool(name.takes)
    return (
        f"| `{word}{call}` | the {name.sight.name.lower()} | {f'{name.meaning} {words}'.strip()} |"
    )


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
