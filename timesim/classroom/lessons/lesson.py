"""A lesson's file: the one source of its served page and of its notebook."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Literal

from pydantic import Field

from timesim import catalog
from timesim.classroom.lessons.activity import Activity, content
from timesim.classroom.lessons.boards import Play, Predict
from timesim.classroom.lessons.experiments import Coins, Experiments
from timesim.classroom.lessons.questions import Choice, Questions, Quiz
from timesim.classroom.lessons.sliders import Sliders
from timesim.classroom.lessons.tournament import Tournament
from timesim.engine.parameters import Model
from timesim.errors import located
from timesim.formats.toml import read_toml

FORMAT = 1


class Text(Model):
    """Markdown."""

    kind: Literal["text"]
    text: str


class Python(Model):
    """Cells for the notebook alone: some Markdown, and code to change."""

    kind: Literal["python"]
    lead: str
    code: tuple[str, ...]


AnyActivity = Quiz | Questions | Predict | Play | Experiments | Coins | Sliders | Tournament


class Step(Model):
    title: str
    parts: tuple[Annotated[Text | Python | AnyActivity, Field(discriminator="kind")], ...]

    @property
    def activities(self) -> list[Activity]:
        return [part for part in self.parts if isinstance(part, Activity)]


class Lesson(Model):
    format: int
    title: str
    about: str
    text: str
    steps: tuple[Step, ...]
    #: The teacher's key in Markdown. The notebook adds more of it, and some cells.
    key: str = ""
    key_in_notebook: str = ""
    key_code: tuple[str, ...] = ()

    def activities(self) -> Iterator[tuple[int, Activity]]:
        """Each with the number of its step, from 1."""
        for number, step in enumerate(self.steps, 1):
            yield from ((number, activity) for activity in step.activities)

    def right_answers(self) -> Iterator[tuple[str, str]]:
        """Each question that has one, with it, in the spoken language."""
        for _, activity in self.activities():
            if isinstance(activity, Choice) and activity.answer is not None:
                yield content(activity.question), content(activity.answer)


@cache
def lessons() -> dict[str, Lesson]:
    """Those of all games, by their files' names, which are like 01-name and give the order."""
    folders = [game.folder / "data/lessons" for game in catalog.working_games() if game.folder]
    found = {}
    for path in sorted((p for f in folders for p in f.glob("*.toml")), key=lambda p: p.name):
        with located(f"{path}: "):
            found[path.stem] = Lesson.read(read_toml(path, FORMAT))
    return found
