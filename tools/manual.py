"""Rewrite the manual's parameter tables from the rule models: python -m tools.manual"""

import json
import re
from pathlib import Path

from timesim import catalog

DOCS = Path(__file__).parent.parent / "docs"
_TABLE = re.compile(r"(?<=<!-- parameters -->\n).*(?=<!-- end -->)", re.DOTALL)


def table(game: str) -> str:
    model = catalog.find(game).engine.rules_model
    defaults = model().written()
    lines = ["| Parameter | Default | Source | Meaning |", "|---|---|---|---|"]
    for name, field in model.model_fields.items():
        value, source = defaults.get(name), model.source(name)
        default = f"`{json.dumps(value)}`"
        if isinstance(value, dict):
            default = ", ".join(f"{key} `{json.dumps(item)}`" for key, item in value.items())
        elif value is None or "\n" in str(value):
            default = "not set" if value is None else "our own"
        mark = f"**{source}**" if source in ("assumed", "ruling", "disputed") else source
        lines.append(f"| `{name}` | {default} | {mark} | {field.description} |")
    return "\n".join(lines) + "\n"


def page(game: str) -> str:
    """The game's page as it should be."""
    return _TABLE.sub(lambda _: table(game), (DOCS / f"{game}.md").read_text(encoding="utf-8"))


if __name__ == "__main__":
    for each in catalog.BUILT_IN:
        (DOCS / f"{each}.md").write_text(page(each), encoding="utf-8")
