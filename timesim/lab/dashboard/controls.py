"""The experiment dashboard: a study that is set up by clicking, and watched while it runs."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from timesim import catalog
from timesim.engine.contract import Json
from timesim.engine.description import Description
from timesim.errors import InputError
from timesim.formats.files import FilePath, write_atomically
from timesim.lab.dashboard import form, live
from timesim.lab.dashboard.background import THREAD, Background, Tell, growing
from timesim.lab.dashboard.rule_values import plainly
from timesim.lab.run.pools import Processes
from timesim.lab.studies.auditing import audit
from timesim.lab.studies.base import Study
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.fixing import fix
from timesim.lab.vocabulary import SEATS, quoted
from timesim.language import choose_language, numeral, say, say_number, speaking
from timesim.play.game import Game
from timesim.ui.board import Board
from timesim.ui.studies import report

_LARGEST = ""  # in the menu of what to show: whatever changes most
_MOST_PROCESSES = 8  # of an audit


class Dashboard(widgets.VBox):  # type: ignore[misc]
    """Make one with `timesim.dashboard`.

    Examples
    --------
    >>> dash = timesim.dashboard("trekking")
    >>> dash.run()
    >>> dash.wait()
    >>> dash.study.table
    """

    #: The games so far, or None before the first have finished.
    study: Study | None = None
    #: The game that was last opened on the board.
    opened: Game | None = None
    #: Python that repeats `study`.
    code: str = ""

    def __init__(self, game: str, language: str | None) -> None:
        self._language, self._lock = choose_language(language), threading.RLock()
        self._job: Background | None = None
        self._played: Description | None = None  # the game of the last run
        self._plan: form.Plan | None = None  # None in an audit
        self._audited: tuple[str, Json] | None = None  # the game and keywords of the last audit
        self._is_fix = False
        self._extents: dict[str, tuple[float, float]] = {}  # of each metric's axis so far
        self._examples: list[Game] = []  # the games that show an audit's findings
        self._chart, self._table = live.Chart(), widgets.Box()
        with speaking(self._language):
            self._form = form.Form(catalog.find(game).name, self._guarded)
            self._run = widgets.Button(description=say("Run"), button_style="primary")
            self._audit = widgets.Button(
                description=say("Audit"),
                tooltip=say(
                    "Is the game broken under these rules? Plays as many deals as it needs."
                ),
            )
            self._stop = widgets.Button(description=say("Stop"), disabled=True)
            self._save = widgets.Button(description=say("Save report"), disabled=True)
            self._metric = form.field(widgets.Dropdown, say("Show"), 320, options=_menu())
            self._show(status=say("Choose what to compare, and press Run."))
        buttons = (
            [self._run, self._stop, self._save, self._metric],
            [self._audit, self._form.variant],
        )
        rows = [widgets.Box(row, layout=form.WRAPPING) for row in buttons]
        super().__init__([*self._form.rows, *rows, self._chart, self._table])
        self.add_class("ts-dashboard")
        self._metric.observe(self._guarded(self._draw), "value")
        self._run.on_click(self._guarded(self.run))
        self._audit.on_click(self._guarded(self.audit))
        self._stop.on_click(self._guarded(self.stop))
        self._save.on_click(self._guarded(self.save_report))
        self._chart.on_msg(self._on_click)
        self._shell = get_ipython()
        if self._shell:  # any cell may define a kit game anew
            self._shell.events.register("post_run_cell", self._follow_edits)

    @property
    def running(self) -> bool:
        """Whether games are being played."""
        return self._job is not None

    def run(self) -> None:
        """Start what the controls say, as the Run button does. Returns at once."""
        if self.running:
            return
        with speaking(self._language):
            self._form.follow_edits()
            self._plan = plan = self._form.plan()
            self.code = plan.code(plan.design.games, None)
            status = say("Playing the first games…")
            if plan.learns:
                status = say(
                    "The bots first learn any rules that are new to them. That may take minutes."
                )

        def work(pool: Processes, tell: Tell) -> None:
            for study in growing(plan.design, pool):
                tell(partial(self._on_study, study))

        self._start(work, status, 1)

    def audit(self, **options: Any) -> None:
        """Audit the chosen game under the chosen rules, as the button does. Returns at once.

        Parameters
        ----------
        **options
            Further arguments of `timesim.audit`, such as `checks` and `effort`.

        Examples
        --------
        >>> dash.audit(checks=["seats"])
        """
        if self.running:
            return
        with speaking(self._language):
            self._form.follow_edits()
            self._audited = self._form.game.value, self._form.audited() | options
            status = say(
                "Auditing {variant}. That takes a few minutes, and the notebook stays usable.",
                variant=quoted(self._form.variant.value),
            )
        self._examine(audit, status, {})

    def fix(self, check: str, subject: str = "") -> None:
        """Look for a fix of a finding of the last audit, as its button does. Returns at once.

        Parameters
        ----------
        check, subject
            As in the audit's `findings`.

        Examples
        --------
        >>> dash.fix("unused", "reason")
        """
        with speaking(self._language):
            if not self._audited:
                raise InputError(say("There is nothing to fix yet. Press Audit first."))
            status = say(
                "Looking for a fix. That takes some minutes, and the notebook stays usable."
            )
        if not self.running:
            self._examine(
                fix, status, {"checks": [check], **({"subject": subject} if subject else {})}
            )

    def _examine(self, function: Callable[..., Study], status: str, more: Json) -> None:
        assert self._audited
        (game, asked), self._plan = self._audited, None
        self.code, self._is_fix = form.code(function.__name__, (game,), asked | more), bool(more)

        def work(pool: Processes, tell: Tell) -> None:
            news = live.News(status, lambda frame: tell(partial(self._show, **frame)))
            with speaking(self._language):
                ours: Json = {"workers": pool, "progress": news, "language": self._language}
                study = function(game, **(ours | asked | more))
                frame, examples = live.audit(study)
            tell(partial(self._on_audit, study, frame, examples))

        self._start(work, status, min(os.cpu_count() or 1, _MOST_PROCESSES))

    def stop(self) -> None:
        """End the run, and keep the games that have finished."""
        if job := self._job:
            job.stop()
            self._on_end(None)

    def wait(self, seconds: float | None = None) -> bool:
        """Block until the run ends. False if the time ran out first.

        Parameters
        ----------
        seconds
            The longest to wait. By default there is no limit.
        """
        return job.wait(seconds) if (job := self._job) else True

    def save_report(self, path: FilePath | None = None) -> Path:
        """Write the report of the games so far, as the button does, and return its file.

        Parameters
        ----------
        path
            By default a new file in the current folder, such as `khronos-report-2.html`.

        Examples
        --------
        >>> dash.save_report("travel.html")
        """
        with self._lock, speaking(self._language):
            if self.study is None:
                raise InputError(say("There is no report yet. Press Run first."))
            page, chosen = report.page(self.study), path is not None
            path = _new_file(self.study.provenance["game"]) if path is None else path
            # The page offers it too, for a folder that is read-only or on another computer.
            self._chart.send({"name": Path(str(path)).name, "label": say("Download")}, [page])
            write_atomically(path, page, overwrite=chosen)
            self._show(saved=say("Saved as {file}.", file=Path(path).absolute()))
        return Path(path)

    def close(self) -> None:
        """Stop any run, and remove the widget."""
        if job := getattr(self, "_job", None):
            job.stop()
            self._job = None
        if hasattr(self, "_table"):
            self._put_on_table()
        if shell := getattr(self, "_shell", None):
            shell.events.unregister("post_run_cell", self._follow_edits)
            self._shell = None
        super().close()

    def _follow_edits(self, _cell: object = None) -> None:
        with self._caught(keep=True):
            self._form.follow_edits()
            if played := self._played:
                edited = catalog.find(played.name) is not played
                note = say("The game was defined anew after this run. Run it again.")
                self._show(outdated=note if edited else "")

    def _start(self, work: Callable[[Processes, Tell], None], status: str, processes: int) -> None:
        # Nothing of an earlier run stays on show.
        self.study, self.opened, self._extents, self._examples = None, None, {}, []
        self._chart.frame = {}
        self._put_on_table()
        self._show(status=status, progress=0, code=self.code)
        self._job = job = Background(work, self._on_end, processes)
        self._played = catalog.find(self._form.game.value)
        self._run.disabled = self._audit.disabled = self._save.disabled = True
        self._stop.disabled, self._metric.disabled = False, self._plan is None
        job.start()

    def _put_on_table(self, *boards: Any) -> None:
        before, self._table.children = self._table.children, boards
        for board in before:
            board.close()

    def _on_study(self, study: Comparison) -> None:
        with self._lock, speaking(self._language):
            assert self._plan
            study.language = self._language
            chosen = self._metric.value
            menu = _menu(*((study.words.metric(name).title, name) for name in study.metrics))
            if menu != list(self._metric.options):
                self.study = None  # nothing is drawn while the menu changes
                form.offer(self._metric, menu, chosen)
            self.study, self._save.disabled = study, False
            done, asked = study.provenance["games"], self._plan.design.games
            counts = {"done": numeral(done), "all": numeral(asked)}
            status = say_number(
                "{done} of {all} deal played.", "{done} of {all} deals played.", asked, **counts
            )
            self._draw(status=status, progress=done / asked, games=live.games(study))

    def _on_audit(self, study: Study, frame: Json, examples: list[Game]) -> None:
        self.study, self._examples, self._save.disabled = study, examples, False
        self._show(**frame, progress=1)

    def _draw(self, **more: Any) -> None:
        """The verdict and the chart, on the metric that is chosen."""
        with self._lock:
            if not (isinstance(study := self.study, Comparison) and self._plan):
                return
            study.focus = self._metric.value or None
            self.code = self._plan.code(study.provenance["games"], study.focus)
            metric = next(iter(study.shown()), SEATS)
            chart = live.intervals(study, metric, self._extents.get(metric))
            self._extents[metric] = tuple(chart["extent"])
            self._show(**live.verdict(study), intervals=chart, code=self.code, **more)

    def _on_end(self, failure: Exception | None) -> None:
        with speaking(self._language):
            self._show(
                status=self._outcome(), **({"problem": self._told(failure)} if failure else {})
            )
        self._job = None
        self._run.disabled = self._audit.disabled = False
        self._stop.disabled = True

    def _outcome(self) -> str:
        if self._plan is None and self._is_fix:
            return say("The search is done.") if self.study else say("The search was stopped.")
        if self._plan is None:
            return say("The audit is done.") if self.study else say("The audit was stopped.")
        done = self.study.provenance["games"] if self.study else 0
        said = {"done": numeral(done)}
        if done == self._plan.design.games:
            return say_number("Finished {done} deal.", "Finished {done} deals.", done, **said)
        return say_number("Stopped after {done} deal.", "Stopped after {done} deals.", done, **said)

    def _on_click(self, _widget: object, click: Json, _buffers: object) -> None:
        with self._caught():
            if "check" in click:
                self.fix(click["check"], click["subject"])
            elif game := self._clicked(click):
                self._put_on_table(Board(game))
                self.opened = game
                self._show(opened=game.title)

    def _clicked(self, click: Json) -> Game | None:
        """None for a click on the chart of an earlier run."""
        study, label, number = self.study, click["variant"], click["game"]
        if not isinstance(study, Comparison):
            return self._examples[number].copy() if not label and self._examples[number:] else None
        if label not in study.results:
            return None
        game, name = study.results[label].replay(number), study.names()[label]
        game.title = say("Game {game} of {variant}", game=number, variant=quoted(name))
        return game

    def _show(self, **changes: Any) -> None:
        with self._lock, speaking(self._language):
            words = {"code": say("Python that repeats this"), "progress": say("Progress")}
            self._chart.frame = {**self._chart.frame, **changes, "words": words}

    @contextmanager
    def _caught(self, keep: bool = False) -> Iterator[None]:
        """Jupyter would swallow a handler's failure without a trace."""
        with speaking(self._language):
            try:
                # The run's thread changes controls too, and must not wipe a message.
                if not keep and threading.current_thread().name != THREAD:
                    self._show(problem="")
                yield
            except Exception as error:
                self._show(problem=self._told(error))

    def _told(self, error: Exception) -> str:
        if isinstance(error, InputError):
            return "\n".join(plainly(line, self._form.words) for line in error.problems)
        return say("Something went wrong: {error}", error=repr(error))

    def _guarded(self, handler: Callable[[], object]) -> Callable[[object], None]:
        def guarded(_event: object) -> None:
            with self._caught():
                handler()

        return guarded


def dashboard(game: str = catalog.BUILT_IN[0], *, language: str | None = None) -> Dashboard:
    """A widget in which to choose a game, bots and what to compare, and watch the answer form.

    Parameters
    ----------
    game
        The game that is chosen at first.
    language
        "en", "de" or "it".

    Examples
    --------
    >>> timesim.dashboard("trekking", language="de")
    """
    return Dashboard(game, language)


def _menu(*metrics: tuple[str, str]) -> list[tuple[str, str]]:
    return [(say("What changes most"), _LARGEST), (say("Win rate of each seat"), SEATS), *metrics]


def _new_file(game: str) -> Path:
    names = (Path(f"{game}-report{f'-{n}' * (n > 1)}.html") for n in count(1))
    return next(name for name in names if not name.exists())
