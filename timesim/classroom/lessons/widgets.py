"""A lesson's activities in a notebook: the same desks and the same drawing, behind a widget."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import anywidget
import ipywidgets
import mistune
import traitlets
from IPython.display import display_markdown

from timesim.classroom.lessons.activity import Activity, Desk, content
from timesim.classroom.lessons.boards import AtBoard
from timesim.classroom.lessons.entries import Entries, Folder
from timesim.classroom.lessons.lesson import Text, lessons
from timesim.classroom.names import numbered
from timesim.engine.contract import Json
from timesim.errors import choose
from timesim.formats.files import FilePath
from timesim.language import catalogue, choose_language, say, speaking
from timesim.ui import assets
from timesim.ui.board import Board

_ENTRY = "classroom/widget.js"
_MODULES = (
    *(f"classroom/{name}.js" for name in ("widget", "activities", "chart", "drafts", "verdict")),
    *("shell/dom.js", "shell/keys.js", "shell/say.js"),
)


def _script() -> str:
    sources = assets.modules("classroom")[1]
    return assets.script(_ENTRY, {path: sources[path] for path in _MODULES})


async def _in_place(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


class Panel(anywidget.AnyWidget):
    """One activity. A thread handles its requests in order, so that boards go on answering."""

    _esm = _script()
    _css = (assets.folder("widgets") / "classroom/activities.css").read_text(encoding="utf-8")
    view = traitlets.Dict().tag(sync=True)
    words = traitlets.Dict().tag(sync=True)

    def __init__(self, desk: Desk, language: str) -> None:
        super().__init__(words=catalogue(language, "board"), layout={"width": "100%"})
        self.desk, self._language = desk, language
        self._thread = ThreadPoolExecutor(1, "timesim-lesson")
        desk.listeners.append(self._show)
        self._show()
        self.on_msg(lambda _widget, request, _buffers: self._thread.submit(self.handle, request))

    def _show(self) -> None:
        with speaking(self._language):
            self.view = self.desk.view()

    def handle(self, request: Json) -> None:
        with speaking(self._language):
            try:
                asyncio.run(self.desk.handle(request))
            except Exception as error:  # a thread's failure would be seen nowhere
                self.desk.problem = f"{say('That did not work.')} {error!r}"
                self.desk.changed()


def show(activity: Activity, language: str, entries: Entries) -> ipywidgets.DOMWidget:
    """The activity's panel, and below it any board."""
    desk = Desk(activity, _in_place, entries)
    if not isinstance(activity, AtBoard):
        return Panel(desk, language)
    desk.game = activity.new_game()
    with speaking(language):  # as the lesson's text calls them
        desk.game.names = [numbered(seat) for seat in range(desk.game.players)]
    desk.game.language = language
    desk.game.observe(lambda: activity.notice(desk))
    board = Board(desk.game, bots=activity.bots, tools=False, without=activity.without)
    # The panel is before the board in the page, and its style makes a locked one wait.
    box = ipywidgets.VBox([Panel(desk, language), board])
    box.add_class("ls-with-board")
    return box


class NotebookLesson:
    """A lesson, for its notebook's cells.

    Parameters
    ----------
    name
        As its file is called, such as "01-cause-and-effect".
    language
        Of its activities and boards.
    entries
        The folder that collects the class's bots.

    Examples
    --------
    >>> lesson = NotebookLesson("01-cause-and-effect", language="de")
    >>> panel = lesson.show("what-lasts")
    """

    def __init__(self, name: str, language: str = "en", entries: FilePath = "entries") -> None:
        self._lesson = lessons()[choose("lesson", name, lessons())]
        self._activities = {each.id: each for _, each in self._lesson.activities()}
        self._language, self._entries = choose_language(language), Folder(entries)

    def __getitem__(self, name: str) -> Activity:
        return self._activities[choose("activity", name, self._activities)]

    def show(self, name: str) -> ipywidgets.DOMWidget:
        """The activity of this id, to be a cell's last line.

        The notebook's own text is English. In another language, its translation comes first.
        """
        activity = show(self[name], self._language, self._entries)
        if self._language == "en":
            return activity
        with speaking(self._language):
            text = mistune.create_markdown(escape=True)(self._leads()[name])
        return ipywidgets.VBox([ipywidgets.HTML(f'<div class="ls-lead">{text}</div>'), activity])

    def _leads(self) -> dict[str, str]:
        """By activity, the Markdown since the one before it."""
        lesson, leads = self._lesson, {}
        since = [f"# {content(lesson.title)}", content(lesson.about), content(lesson.text)]
        for number, step in enumerate(lesson.steps, 1):
            since.append(f"## {number}. {content(step.title)}")
            for part in step.parts:
                if isinstance(part, Text):
                    since.append(content(part.text))
                elif isinstance(part, Activity):
                    leads[part.id], since = "\n\n".join(since), []
        return leads

    def key(self) -> None:
        """Print each question's right answer. In another language, the key comes first."""
        with speaking(self._language):
            if self._language != "en":
                display_markdown(content(self._lesson.key), raw=True)  # type: ignore[no-untyped-call]
            for question, answer in self._lesson.right_answers():
                print(f"{question}\n    {answer}")
