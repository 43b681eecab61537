"""Write the lesson notebooks from the lessons' files, and run them: python -m tools.lessons"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from timesim.classroom.lessons.lesson import Lesson, Python, Text, lessons
from timesim.classroom.lessons.tournament import Tournament
from tools.refresh_notebooks import refresh

FOLDER = Path(__file__).parent.parent / "notebooks/lessons"
formats: Any = nbformat
#: A cell's type, its source, and its tag or "".
Cell = tuple[str, str, str]

_RUN = (
    "In JupyterLab, choose **Run ▸ Run All Cells** first. You need not read the grey boxes of code."
)
_KEY = "## Teacher's key\n\n`timesim serve` leaves out everything from here on."


def cells(name: str, lesson: Lesson) -> Iterator[Cell]:
    contest = any(isinstance(activity, Tournament) for _, activity in lesson.activities())
    settings = 'language = "en"  # of the activities and boards; or "de" or "it"'
    if contest:
        settings += '\nentries = "entries"  # the folder that collects the class\'s bots'
    imports = "import kit\n\nimport timesim" if contest else "import kit"
    yield "markdown", f"# {lesson.title}\n\n{lesson.about}\n\n{lesson.text}", ""
    yield "markdown", _RUN, "python"
    yield "code", f"{imports}\n\n{settings}", "parameters"
    yield "code", f'lesson = kit.lesson("{name}", language{", entries" * contest})', ""
    for number, step in enumerate(lesson.steps, 1):
        yield "markdown", f"## {number}. {step.title}", ""
        for part in step.parts:
            if isinstance(part, Text):
                yield "markdown", part.text, ""
            elif isinstance(part, Python):
                yield "markdown", part.lead, "python"
                yield from (("code", code, "python") for code in part.code)
            else:
                yield "code", f'lesson.show("{part.id}")', ""
    yield "markdown", f"{_KEY}\n\n{lesson.key}\n\n{lesson.key_in_notebook}", "teacher"
    yield from (("code", code, "teacher") for code in lesson.key_code)


def write(name: str, lesson: Lesson) -> Path:
    makers = {"markdown": formats.v4.new_markdown_cell, "code": formats.v4.new_code_cell}
    made = [
        makers[kind](source, id=f"cell-{number}", metadata={"tags": [tag]} if tag else {})
        for number, (kind, source, tag) in enumerate(cells(name, lesson), 1)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path = FOLDER / f"{name}.ipynb"
    formats.write(formats.v4.new_notebook(cells=made, metadata={"kernelspec": kernel}), path)
    return path


if __name__ == "__main__":
    for each in lessons().items():
        refresh(write(*each))
