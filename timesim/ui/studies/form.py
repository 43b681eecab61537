"""The dashboard's fields, and the study that they ask for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from timesim import bots as bot_library
from timesim import catalog
from timesim.bots import titles
from timesim.bots.learned import Learning
from timesim.engine.contract import Engine, Json
from timesim.errors import InputError, shown
from timesim.lab.outline import spaced
from timesim.lab.rule_changes import leaves
from timesim.lab.run.measuring import vocabulary, watcher
from timesim.lab.run.request import Request
from timesim.lab.studies import comparisons, doubts, sweeps
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.designs import Design
from timesim.lab.typed_values import value_of
from timesim.language import numeral, say

MOST_VALUES = 12
MOST_GAMES = 100_000
VALUES, HOUSE_RULES = "values", "house rules"
_LONGEST_VALUES = 1000  # characters
_LONGEST_VALUE = 60  # of a rule that is offered
_PIECE = re.compile(r"""'[^']*'|"[^"]*"|.""", re.DOTALL)
WRAPPING = {"flex_flow": "row wrap", "grid_gap": "4px 14px"}


@dataclass(frozen=True)
class Plan:
    """A study that is ready to play, and the call of `timesim` that gives the same."""

    design: Design[Comparison]
    function: str
    varied: Json
    request: Request

    @property
    def learns(self) -> bool:
        """Whether its bots may have to be trained first."""
        seated = (bot for match in self.design.matches.values() for bot in match.bots)
        return any(isinstance(bot, Learning) for bot in seated)

    def code(self, games: int, focus: str | None) -> str:
        """Python that repeats the first so many deals."""
        request = self.request
        rules = "".join(f" {name}={value!r}," for name, value in request.rules.items())
        focused = f"study.focus = {focus!r}\n" if focus else ""
        return (
            f"import timesim\n\nstudy = timesim.{self.function}(\n"
            f"    {request.game!r}, {self.varied!r},\n"
            f"    players={request.players}, games={games}, bots={request.bots!r}, "
            f"seed={request.seed},{rules}\n)\n{focused}study"
        )


def field(kind: Any, label: str, width: int, **options: Any) -> Any:
    """An input with its label, so many pixels wide."""
    layout = {"width": f"{width}px", "max_width": "100%"}
    return kind(description=label, style={"description_width": "auto"}, layout=layout, **options)


class Form:
    """Offers a game's bots, rules and house rules under their plain names.

    Parameters
    ----------
    game
        The game that is chosen at first.
    guarded
        Wraps a handler, so that it speaks the dashboard's language and its failures show.
    """

    def __init__(self, game: str, guarded: Callable[[Callable[[], None]], Any]) -> None:
        games = [(each.title, each.name) for each in catalog.working_games()]
        self.game = field(widgets.Dropdown, say("Game"), 250, options=games, value=game)
        self.players = field(widgets.Dropdown, say("Players"), 120)
        self.bots = field(widgets.Dropdown, say("Bots"), 220)
        self.games = field(widgets.IntText, say("Deals"), 140, value=1000)
        self.seed = field(widgets.IntText, say("Seed"), 130, value=1)
        self.mode = field(widgets.Dropdown, say("Compare"), 250)
        self.rule = field(widgets.Dropdown, say("Rule"), 390)
        self.values = field(widgets.Text, say("Values"), 280)
        #: By name, a box for each of the game's ready-made house rules.
        self.ticks: dict[str, Any] = {}
        self._shelf = widgets.Box(layout=WRAPPING)
        self._meanings = [widgets.Label().add_class("ts-meaning") for _ in range(2)]
        self.rows = [
            widgets.Box(
                [self.game, self.players, self.bots, self.games, self.seed], layout=WRAPPING
            ),
            self._meanings[0],
            widgets.Box([self.mode, self.rule, self.values], layout=WRAPPING),
            self._shelf,
            self._meanings[1],
        ]
        self._offering = False
        self._offer_game()
        self.game.observe(guarded(self._offer_game), "value")
        self.rule.observe(guarded(self._offer_values), "value")
        for control in (self.mode, self.bots):
            control.observe(guarded(self._explain), "value")

    def request(self) -> Request:
        """The game, players, deals, bots and seed that are chosen."""
        if self.games.value > MOST_GAMES:
            cause = say("at most {n} here. Use Python for more.", n=numeral(MOST_GAMES))
            raise InputError(f"{self.games.description}: {cause}")
        chosen = (self.game, self.players, self.games, self.bots, self.seed)
        game, players, games, bots, seed = (control.value for control in chosen)
        return Request(game, players, games, bots, seed, {})

    def audited(self) -> Json:
        """The arguments of `timesim.audit`: the game as printed, or with the ticked house rules."""
        chosen = {"game": self.game, "players": self.players, "bots": self.bots, "seed": self.seed}
        asked = {name: control.value for name, control in chosen.items()}
        ticked = self._ticked() if self.mode.value == HOUSE_RULES else []
        return asked | ({"house_rules": ticked} if ticked else {})

    def _ticked(self) -> list[str]:
        return [name for name, tick in self.ticks.items() if tick.value]

    def plan(self) -> Plan:
        """What the fields ask for, checked."""
        request = self.request()
        if self.mode.value == HOUSE_RULES:
            if not (names := self._ticked()):
                raise InputError(say("Tick at least one house rule."))
            varied: Json = {say("Printed rules"): {}}
            varied |= {self._words.house_rule(name): {"house_rules": [name]} for name in names}
            return Plan(comparisons.design(request, varied), "compare", varied, request)
        path = self.rule.value
        request.rules = self._base_rules(path)
        texts = split(self.values.value, self.values.description)
        varied = {path: [self._spelt.get(text.lower(), value_of(text)) for text in texts]}
        return Plan(
            sweeps.design(request, varied, self.values.description), "sweep", varied, request
        )

    def _offer_game(self) -> None:
        self._offering = True  # the fields that change on the way are not yet in step
        try:
            engine = self._plain_request().check().engine
            self._words, seats = vocabulary(engine), list(engine.player_range)
            self.players.options, self.players.value = seats, seats[0]
            names = bot_library.names(engine.name)
            self.bots.options = [(titles.title(name), name) for name in names]
            self.bots.value = "greedy" if "greedy" in names else names[0]
            self._offer_shelf()
            self._defaults = dict(self._offered(engine))
            self.rule.options = [(self._title(path), path) for path in [*self._defaults, "players"]]
            first = watcher(engine).first_rule
            self.rule.value = first if first in self._defaults else self.rule.options[0][1]
        finally:
            self._offering = False
        self._offer_values()

    def _offer_shelf(self) -> None:
        shelf, look = self._words.shelf, {"indent": False, "layout": {"width": "440px"}}
        for tick in self.ticks.values():
            tick.close()
        self.ticks = {
            name: widgets.Checkbox(number == 0, description=self._words.house_rule(name), **look)
            for number, name in enumerate(shelf)
        }
        self._shelf.children = list(self.ticks.values())
        self._owners = {f"constants.{c}": name for name in shelf for c in shelf[name].constants}
        modes = [(say("values of one rule"), VALUES), (say("house rules"), HOUSE_RULES)]
        self.mode.options, self.mode.value = modes[: 1 + bool(shelf)], VALUES

    def _offered(self, engine: Engine[Any]) -> Iterator[tuple[str, Any]]:
        """Each number, switch or word of the rules, and each house rule's constant, by its path."""
        for path, value in leaves(engine.rules.written()):
            if len(str(value)) <= _LONGEST_VALUE and "\n" not in str(value):
                yield path, value
        for rule in self._words.shelf.values():
            yield from ((f"constants.{name}", value) for name, value in rule.constants.items())

    def _title(self, path: str) -> str:
        if path in self._owners:
            words = vocabulary(self._plain_request(path).check().engine)
            return say("House rule: {title}", title=words.rule(path).title)
        return self._words.rule(path).title

    def _base_rules(self, path: str) -> Json:
        """A constant is swept with its house rule switched on."""
        return {"house_rules": [self._owners[path]]} if path in self._owners else {}

    def _plain_request(self, path: str = "") -> Request:
        seats = catalog.find(self.game.value).engine.player_range[0]
        return Request(
            self.game.value, seats, 1, "random", 0, self._base_rules(path) if path else {}
        )

    def _offer_values(self) -> None:
        """The default first, then the steps from it that the rules allow."""
        if self._offering:
            return
        path, values = self.rule.value, self.players.options
        if path in self._defaults:
            request, value = self._plain_request(path), self._defaults[path]
            steps = doubts.alternatives(request.check().engine, path, value)
            values = [value, *(other for other in steps if _allowed(request, {path: other}))]
        texts = [str(v) if type(v) is int else self._words.value(path, v) for v in values]
        self._spelt = {text.lower(): value for text, value in zip(texts, values, strict=True)}
        self.values.value = ", ".join(texts)
        self._explain()

    def _explain(self) -> None:
        if self._offering:
            return
        shelf, path = self.mode.value == HOUSE_RULES, self.rule.value
        self._shelf.layout.display = None if shelf else "none"
        self.rule.layout.display = self.values.layout.display = "none" if shelf else None
        engine = self._plain_request(path).check().engine
        meaning, model = vocabulary(engine).rule(path).meaning, engine.rules_model
        if path in model.model_fields and model.takes(path):
            meaning = spaced(meaning, say("A value may be a formula, or a list with one per seat."))
        if shelf:
            meaning = say("Each ticked house rule is played on its own, against the printed rules.")
        bot = self.bots.value
        self._meanings[0].value = f"{titles.title(bot)}: {titles.meaning(bot)}".rstrip(": ")
        self._meanings[1].value = meaning


def _allowed(request: Request, changes: Json) -> bool:
    try:
        request.changed(changes).check()
    except InputError:
        return False
    return True


def split(text: str, place: str) -> list[str]:
    """The values of a field, which has commas between them. One in brackets or quotes stays."""
    if len(text) > _LONGEST_VALUES:
        cause = say("is longer than the limit of {n} characters.", n=numeral(_LONGEST_VALUES))
        raise InputError(f"{place}: {cause}")
    parts, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += (piece in "([{") - (piece in ")]}")
        if piece == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += piece
    if not 0 < len(values := [part.strip() for part in parts if part.strip()]) <= MOST_VALUES:
        cause = say(
            "needs 1 to {n} values with commas between them, not {it}.",
            n=MOST_VALUES,
            it=shown(text),
        )
        raise InputError(f"{place}: {cause}")
    return values
