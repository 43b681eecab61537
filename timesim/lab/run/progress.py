"""The progress bar, and the findings so far."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape

from timesim.language import say, say_number


@contextmanager
def bar(
    total: int, progress: bool | None, done: int = 0, label: str = "", unit: str = "games"
) -> Iterator[Callable[[int], object]]:
    """A progress bar, as a function that advances it. By default, in notebooks and terminals."""
    if not _is_wanted(progress):
        yield lambda _games: None
        return
    from tqdm.auto import tqdm

    with tqdm(
        total=total, initial=done, desc=label or None, unit=f" {unit}", leave=False
    ) as shown_bar:
        yield shown_bar.update


def _is_wanted(progress: bool | None) -> bool:
    watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    return watched if progress is None else progress


class Bulletin:
    """What a running study has found so far, and the time that is left. This one shows nothing.

    As a study's `progress`, it is also told which part of the work is `done`.
    """

    @property
    def is_shown(self) -> bool:
        return type(self) is not Bulletin

    def __init__(self) -> None:
        self.lines, self.time_left, self.done = list[str](), "", 0.0

    @staticmethod
    def where_wanted(progress: bool | None) -> "Bulletin":
        if not _is_wanted(progress):
            return Bulletin()
        from IPython.core.getipython import get_ipython

        return _InNotebook() if hasattr(get_ipython(), "kernel") else _InTerminal()

    def __call__(self, done: float) -> None:
        self.done = done
        self.show()

    def tell(self, lines: Sequence[str]) -> None:
        self.lines = list(lines)
        self.show()

    def expect(self, seconds: float | None) -> None:
        """It is rough, since each round of games decides on the next."""
        if seconds is None:
            self.time_left = ""
        elif seconds < 45:
            self.time_left = say("Less than a minute is left.")
        else:
            minutes = max(round(seconds / 60), 1)
            self.time_left = say_number(
                "About {n} minute is left.", "About {n} minutes are left.", minutes
            )
        self.show()

    def show(self) -> None:
        pass

    def close(self) -> None:
        pass


class _InTerminal(Bulletin):
    def tell(self, lines: Sequence[str]) -> None:
        if new := [line for line in lines if line not in self.lines]:
            print(*new, *filter(None, [self.time_left]), sep="\n", file=sys.stderr)
        self.lines += new


class _InNotebook(Bulletin):
    def __init__(self) -> None:
        from IPython.display import display

        super().__init__()
        self._place = display({"text/plain": ""}, raw=True, display_id=True)  # type: ignore[no-untyped-call]

    def show(self) -> None:
        lines = [*self.lines, self.time_left]
        # The classes keep MathJax from reading a name with two dollar signs as a formula.
        page = "".join(f"<p>{escape(line)}</p>" for line in lines if line)
        page = f'<div class="tex2jax_ignore mathjax_ignore">{page}</div>'
        if self._place:
            self._place.update({"text/plain": "\n".join(lines), "text/html": page}, raw=True)

    def close(self) -> None:
        self.lines, self.time_left = [], ""
        self.show()
