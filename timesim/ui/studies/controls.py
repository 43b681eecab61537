"""The experiment dashboard: a sweep that is set up by clicking, and watched while it runs."""

import ast
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets

from timesim import bots as bot_library
from timesim import catalog
from timesim.engine.contract import Json
from timesim.errors import InputError, shown
from timesim.formats.toml import parse_toml
from timesim.lab.run.background import Background
from timesim.lab.run.measuring import watcher
from timesim.lab.run.request import Request
from timesim.lab.studies import doubts, sweeps
from timesim.lab.studies.sweeps import Sweep
from timesim.language import choose_language, numeral, say, speaking
from timesim.play.game import Game
from timesim.ui.studies import live

MOST_VALUES = 12
MOST_GAMES = 100_000


class Dashboard(widgets.VBox):  # type: ignore[misc]
    """Make one with `timesim.dashboard`."""

    #: The games so far, or None before the first have finished.
    study: Sweep | None = None
    #: The game that was last opened on the board.
    opened: Game | None = None
    #: Python that repeats `study`.
    code: str = ""

    def __init__(self, game: str, language: str | None) -> None:
        self._language, self._lock = choose_language(language), threading.RLock()
        self._job: Background[Sweep] | None = None
        self._extent: tuple[float, float] | None = None
        self._chart, self._table = live.Chart(), widgets.Box()
        with speaking(self._language):
            fields, buttons = self._controls(catalog.find(game).name)
            self._offer_game()
            self._show(status=say("Choose a rule to vary, and press Run."))
        wrap = {"flex_flow": "row wrap", "grid_gap": "4px 14px"}
        rows = [widgets.Box(row, layout=wrap) for row in (fields, buttons)]
        super().__init__([*rows, self._chart, self._table])
        self.add_class("ts-dashboard")
        self._game.observe(self._guarded(self._offer_game), "value")
        self._rule.observe(self._guarded(self._offer_values), "value")
        self._metric.observe(self._guarded(self._change_metric), "value")
        self._run.on_click(self._guarded(self.run))
        self._stop.on_click(self._guarded(self.stop))
        self._chart.on_msg(self._on_click)

    def _controls(self, game: str) -> tuple[list[Any], list[Any]]:
        def field(kind: Any, label: str, width: int, **options: Any) -> Any:
            look = {"style": {"description_width": "auto"}, "layout": {"width": f"{width}px"}}
            return kind(description=label, **look, **options)

        titles = [(catalog.find(name).title, name) for name in catalog.BUILT_IN]
        self._game = field(widgets.Dropdown, say("Game"), 250, options=titles, value=game)
        self._players = field(widgets.Dropdown, say("Players"), 120)
        self._bots = field(widgets.Dropdown, say("Bots"), 190)
        self._rule = field(widgets.Dropdown, say("Rule"), 280)
        self._values = field(widgets.Text, say("Values"), 300)
        self._games = field(widgets.IntText, say("Deals"), 140, value=1000)
        self._seed = field(widgets.IntText, say("Seed"), 130, value=1)
        self._metric = field(widgets.Dropdown, say("Show"), 250, options=[live.SEATS])
        self._run = widgets.Button(description=say("Run"), button_style="primary")
        self._stop = widgets.Button(description=say("Stop"), disabled=True)
        fields = [self._game, self._players, self._bots, self._rule, self._values]
        return [*fields, self._games, self._seed], [self._run, self._stop, self._metric]

    @property
    def running(self) -> bool:
        return self._job is not None

    def run(self) -> None:
        """Start what the controls say, as the Run button does. Returns at once."""
        if self.running:
            return
        name, values = self._rule.value, _read_values(self._values.value)
        if self._games.value > MOST_GAMES:
            raise InputError(f"games: at most {MOST_GAMES:,} here. Use timesim.sweep for more.")
        asked = (self._players.value, self._games.value, self._bots.value, self._seed.value)
        request = Request(self._game.value, *asked, rules={})
        design = sweeps.design(request, {name: values}, "values")
        self._request, self._swept = request, {name: values}
        self.study, self._extent, self.code = None, None, self._written(request.games)
        self._chart.frame = {}
        with speaking(self._language):
            self._show(status=say("Playing the first games…"), progress=0, code=self.code)
        self._job = job = Background(design, self._on_study, self._on_end)
        self._run.disabled, self._stop.disabled = True, False
        job.start()

    def stop(self) -> None:
        """End the run, and keep the games that have finished."""
        if job := self._job:
            job.stop()
            self._on_end(None)

    def wait(self, seconds: float | None = None) -> bool:
        """Block until the run ends. False if the time ran out first."""
        return job.wait(seconds) if (job := self._job) else True

    def close(self) -> None:
        if job := getattr(self, "_job", None):
            job.stop()
            self._job = None
        if hasattr(self, "_table"):
            for board in self._table.children:
                board.close()
        super().close()

    def _offer_game(self) -> None:
        engine = _request(self._game.value).check().engine
        seats = list(engine.player_range)
        self._defaults = dict(_simple(engine.rules.written()))
        self._players.options, self._players.value = seats, seats[0]
        self._bots.options, self._bots.value = bot_library.names(engine.name), "greedy"
        self._rule.options = [*self._defaults, "players"]
        self._rule.value = watcher(engine).first_rule
        self._offer_values()

    def _offer_values(self) -> None:
        """The default first, then the steps from it that the rules allow."""
        request, name = _request(self._game.value), self._rule.value
        engine, values = request.check().engine, self._players.options
        if name in self._defaults:
            request.rules, value = engine.rules.written(), self._defaults[name]
            steps = doubts.alternatives(engine, name, value)
            values = [value, *(other for other in steps if _allowed(request, {name: other}))]
        self._values.value = ", ".join(map(repr, values))

    def _change_metric(self) -> None:
        with self._lock:
            self._extent = None
            self._draw()

    def _on_study(self, study: Sweep) -> None:
        with self._lock, speaking(self._language):
            self.study, self.code = study, self._written(study._games)
            metrics = (live.SEATS, *study._table.index.unique("metric"))
            if metrics != self._metric.options:
                chosen, self._metric.options = self._metric.value, metrics
                self._metric.value = chosen if chosen in metrics else live.SEATS
            self._draw()
            counts = {"done": numeral(study._games), "all": numeral(self._request.games)}
            self._show(
                status=say("{done} of {all} deals played.", **counts),
                progress=study._games / self._request.games,
                verdict=study._verdict(),
                games=live.games(study),
                code=self.code,
            )

    def _draw(self) -> None:
        if self.study and self._metric.value:
            chart = live.intervals(self.study, self._metric.value, self._extent)
            self._extent = tuple(chart["extent"])
            title = say("{metric}, with 95% intervals", metric=self._metric.value)
            self._show(intervals={**chart, "title": title})

    def _on_end(self, failure: Exception | None) -> None:
        done = self.study._games if self.study else 0
        with speaking(self._language):
            status = say("Finished {done} deals.", done=numeral(done))
            if done < self._request.games:
                status = say("Stopped after {done} deals.", done=numeral(done))
            self._show(status=status, **({"problem": _told(failure)} if failure else {}))
        self._job = None
        self._run.disabled, self._stop.disabled = False, True

    def _on_click(self, _widget: object, click: Json, _buffers: object) -> None:
        with self._caught():
            if not self.study or click["variant"] not in self.study._results:
                return  # a click on the chart of an earlier run
            game = self.study._results[click["variant"]].replay(click["game"])
            game.title = say(
                "Game {game} of {variant}", game=click["game"], variant=click["variant"]
            )
            before, self._table.children = self._table.children, [game.board()]
            for board in before:
                board.close()
            self.opened = game
            self._show(opened=game.title)

    def _written(self, games: int) -> str:
        request = self._request
        return (
            f"import timesim\n\nstudy = timesim.sweep(\n    {request.game!r}, {self._swept!r},\n"
            f"    players={request.players}, games={games}, bots={request.bots!r}, "
            f"seed={request.seed},\n)\nstudy"
        )

    def _show(self, **changes: Any) -> None:
        with self._lock:
            words = {"code": say("Python that repeats this"), "progress": say("Progress")}
            self._chart.frame = {**self._chart.frame, **changes, "words": words}

    @contextmanager
    def _caught(self) -> Iterator[None]:
        """Jupyter would swallow a handler's failure without a trace."""
        with speaking(self._language):
            try:
                # The run's thread changes controls too, and must not wipe a message.
                if threading.current_thread().name != "timesim-study":
                    self._show(problem="")
                yield
            except Exception as error:
                self._show(problem=_told(error))

    def _guarded(self, handler: Callable[[], None]) -> Callable[[object], None]:
        def guarded(_event: object) -> None:
            with self._caught():
                handler()

        return guarded


def _told(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    return say("Something went wrong: {error}", error=repr(error))


def _request(game: str) -> Request:
    return Request(game, catalog.find(game).engine.player_range[0], 1, "random", 0, {})


def _simple(rules: Json) -> Iterator[tuple[str, Any]]:
    """Each number, switch or word of the rules, by its path."""
    return ((path, v) for path, v in doubts.leaves(rules) if len(str(v)) <= 40)


def _allowed(request: Request, changes: Json) -> bool:
    try:
        request.changed(changes).check()
    except InputError:
        return False
    return True


def _read_values(text: str) -> list[Any]:
    """Values with commas between them, written as in Python or TOML. Bare words are text."""
    if len(text) > 1000:
        raise InputError("values: is longer than the limit of 1,000 characters.")
    try:
        values = list(ast.literal_eval(f"[{text}]"))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        as_toml = text.replace("True", "true").replace("False", "false")
        try:
            values = parse_toml(f"v = [{as_toml}]")["v"]
        except InputError:
            values = [word.strip() for word in text.split(",")]
    if not 0 < len(values) <= MOST_VALUES:
        raise InputError(
            f"values: needs 1 to {MOST_VALUES} values with commas between them, not {shown(text)}."
        )
    return values
