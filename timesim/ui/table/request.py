"""One request of a page, with the ways to answer it."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, TypeVar

from timesim.engine.contract import Json
from timesim.errors import IllegalMove, InputError, shown
from timesim.language import say, speaking
from timesim.ui.table import background, problems

if TYPE_CHECKING:
    from timesim.ui.table.viewer import Viewer

T = TypeVar("T")


class Permission(Enum):
    """What a viewer must have for a request."""

    WATCH = auto()  # everybody
    PLAY = auto()  # a seat
    HISTORY = auto()  # the seats of all people, so that nobody else's move is taken back
    HOST = auto()  # the table's only screen
    KEEP = auto()  # that, at a table that saves by itself
    FILES = auto()
    TOOLS = auto()
    SANDBOX = auto()  # the tools, or a sandbox that a program has opened


class _Unconfirmed(InputError):
    def __init__(self, text: str, answers: dict[str, str]) -> None:
        super().__init__(text)
        self.answers = answers


class Request:
    """What a page has sent. Its content is not to be trusted."""

    def __init__(self, viewer: "Viewer", content: Json, buffers: Sequence[bytes]) -> None:
        self.viewer, self.content, self.buffers = viewer, content, buffers
        self.table, self.game, self.session = viewer.table, viewer.table.game, viewer.table.session
        self.type = str(content.get("type"))[:40]

    def field(self, name: str, kind: type[T], default: T | None = None) -> T:
        """One of its values, which must be of that kind."""
        value = self.content.get(name, default)
        if not isinstance(value, kind):
            raise InputError(f"{self.type}.{name}: must be {kind.__name__}, not {shown(value)}.")
        return value

    def reply(self, kind: str, data: bytes | None = None, **content: Any) -> None:
        """Answer the view that asked."""
        to = {"viewer": self.content.get("viewer"), "to": self.type}
        self.viewer.send({"type": kind, **to, **self.viewer.named(content)}, data)

    def ask(self, text: str, **answers: str) -> str:
        """The key of the answer that the player chose. Until there is one, the request ends here.

        The page shows the question with a button for each answer, and sends the request again.
        """
        answer = self.content.get("answer")
        if not isinstance(answer, str) or answer not in answers:
            raise _Unconfirmed(text, answers)
        return answer

    def attempt(self, step: Callable[[], None]) -> None:
        """Take a step in the viewer's language, and turn its failure into a reply."""
        with speaking(self.viewer.language):
            try:
                with self.table.all_or_nothing():
                    step()
            except _Unconfirmed as open_one:
                self.reply(
                    "confirm", text=str(open_one), answers=open_one.answers, request=self.content
                )
            except IllegalMove as refusal:
                self.reply("problem", rule=refusal.rule, text=self.told(refusal))
            except InputError as error:
                self.reply("problem", rule="input", text=self.told(error))
            except Exception as error:  # a transport would swallow it without a trace
                text = say(
                    "Something went wrong, and nothing has changed: {error}", error=repr(error)
                )
                self.reply("problem", rule="error", text=text)

    def told(self, error: IllegalMove | InputError) -> str:
        """The error in a player's words. One in a file keeps its place, to be mended there."""
        now = self.session.history.now
        if isinstance(error, IllegalMove):
            return problems.refusal(error, now)
        if self.type == "open":
            return str(error)
        return "\n".join(problems.plainly(line, now) for line in error.problems)

    def later(
        self, work: Callable[[], T], finish: Callable[[T], None], *, lasting: bool = False
    ) -> None:
        """Do slow work elsewhere, one of a type at a time, and `finish` with its result here.

        If the position has passed by then, the result is dropped, unless it is `lasting`.
        """
        since, waiting = self._position(), self.viewer.waiting
        job = self.type if lasting else f"{self.type} {since}"
        if job in waiting:
            return
        waiting.add(job)

        def done(result: Callable[[], T]) -> None:
            waiting.discard(job)
            if lasting or since == self._position():
                self.attempt(lambda: finish(result()))

        background.run(self.table.executor, work, done)

    def _position(self) -> int:
        """In the sandbox, every change makes another."""
        return self.table.revision if self.session.sandbox else self.table.since
