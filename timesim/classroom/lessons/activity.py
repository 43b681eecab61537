"""What every activity is, and the desk at which one pupil works on it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from timesim.classroom.lessons.entries import Entries
from timesim.engine.contract import Json
from timesim.engine.parameters import Model
from timesim.errors import InputError
from timesim.language import translated
from timesim.play.game import Game

#: Calls a function with its arguments, wherever long work is done. All of them can be pickled.
Compute = Callable[..., Awaitable[Any]]


def content(text: str) -> str:
    """A lesson's text in the spoken language, paragraph by paragraph."""
    return "\n\n".join(translated(paragraph, "content") for paragraph in text.split("\n\n"))


class Result(NamedTuple):
    """One answer as the teacher reads it. `right` is `None` where there is no right one."""

    question: str
    answer: str
    right: bool | None = None


class Activity(Model):
    """A part of a lesson in which the pupil does something. An answer is plain data."""

    kind: str
    #: Names the pupils' stored answers, so it must outlast changes to the lesson.
    id: str = ""
    #: Whether a served class has one answer to it, which only the teacher can change.
    of_the_class: ClassVar[bool] = False

    def view(self, desk: "Desk") -> Json:
        """All that its panel shows, in the spoken language. Nothing in it gives the key away."""
        return {}

    def pupils_view(self, desk: "Desk") -> Json:
        """What replaces parts of that for those who only watch an activity of the class."""
        return {}

    async def act(self, desk: "Desk", request: Json) -> None:
        """Do what one of the panel's controls asks for. Raises `InputError` if it cannot be."""

    def finished(self, answer: Json) -> bool:
        return bool(answer)

    def results(self, answer: Json) -> list[Result]:
        return []

    def tally(self, answers: Sequence[Json]) -> list[Json]:
        """The class's answers without names: charts of `bars` or `rates`, or lists of `texts`."""
        return []


@dataclass(eq=False)
class Desk:
    """One pupil at one activity."""

    activity: Activity
    compute: Compute
    entries: Entries
    answer: Json = field(default_factory=dict)
    #: Stores an answer. It is called before anything shows it.
    save: Callable[[Json], None] = lambda answer: None
    #: The game on the activity's board, if it has one.
    game: Game | None = None
    listeners: list[Callable[[], None]] = field(default_factory=list)
    #: From 0 to 1, while long work is under way.
    progress: float | None = None
    problem: str = ""

    def view(self) -> Json:
        own = {"kind": self.activity.kind, "progress": self.progress, "problem": self.problem}
        return {**own, "finished": self.activity.finished(self.answer), **self.activity.view(self)}

    def keep(self, **changes: Any) -> None:
        if (answer := {**self.answer, **changes}) != self.answer:
            self.save(answer)
            self.answer = answer

    def report(self, progress: float) -> None:
        """In twentieths, since a whole class may be watching."""
        if (progress := int(20 * progress) / 20) != self.progress:
            self.progress = progress
            self.changed()

    def changed(self) -> None:
        for listener in list(self.listeners):
            listener()

    async def handle(self, request: Json) -> None:
        if self.progress is not None:
            return  # its controls are off, so this is a second click
        self.problem = ""
        try:
            await self.activity.act(self, request)
        except InputError as error:
            self.problem = str(error)
        finally:
            self.progress = None
            self.changed()
