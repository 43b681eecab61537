"""A teacher's notebook, without what visitors are not to see."""

import re
from pathlib import Path
from typing import Any

import nbformat

from timesim.errors import InputError, located
from timesim.formats.files import read_text

formats: Any = nbformat

#: Cells with one of these tags never reach a visitor.
UNSERVED_TAGS = frozenset({"teacher", "python"})


def read_notebook(path: Path) -> tuple[str, str, list[Any]]:
    """Its first heading, the paragraph below that, and the cells to serve."""
    with located(f"{path}: "):
        text = read_text(path)
        try:
            read = formats.reads(text, as_version=4).cells
            cells = [c for c in read if not UNSERVED_TAGS & {*c.metadata.get("tags", ())}]
            prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        except Exception:  # nbformat has no error of its own for a damaged file
            raise InputError("is no notebook.") from None
    for cell in cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    heading = re.search(r"^# +(.+)\s*((?:[^#\n].*\n?)*)", prose, re.MULTILINE)
    title, about = heading.groups() if heading else (path.stem, "")
    return title, about.strip(), cells
