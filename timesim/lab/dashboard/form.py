"""The dashboard's fields, and the study that they ask for."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from timesim import bots as bot_library
from timesim import catalog
from timesim.bots import titles
from timesim.bots.learned import learners
from timesim.engine.contract import Engine, Json
from timesim.engine.parameters import whole_number
from timesim.errors import InputError, located
from timesim.lab.dashboard.rule_values import RuleValues
from timesim.lab.outline import spaced
from timesim.lab.rule_changes import leaves
from timesim.lab.run.measuring import vocabulary, watcher
from timesim.lab.run.request import Request
from timesim.lab.studies import comparisons, sweeps
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.designs import Design
from timesim.lab.typed_values import as_keywords
from timesim.language import say, spoken

MOST_GAMES = 100_000
VALUES, HOUSE_RULES = "values", "house rules"
WRAPPING = {"flex_flow": "row wrap", "grid_gap": "4px 14px"}
_LARGEST_SEED = 2**53  # up to which the numbers of a page are exact
_LONGEST_VALUE = 60  # of a rule that is offered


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
        return any(learners(seated))

    def code(self, games: int, focus: str | None) -> str:
        """Python that repeats the first so many deals, in the spoken language."""
        asked = self.request
        named = {"players": asked.players, "games": games, "bots": asked.bots, "seed": asked.seed}
        given = (asked.game, self.varied)
        return code(self.function, given, {**named, **asked.rules}, focus=focus)


def code(function: str, given: tuple[Any, ...], named: Json, **attributes: Any) -> str:
    """Python that makes a study, and sets its language and those attributes that are not None."""
    attributes["language"] = None if spoken() == "en" else spoken()
    settings = "".join(f"study.{name} = {v!r}\n" for name, v in attributes.items() if v is not None)
    return (
        f"import timesim\n\nstudy = timesim.{function}(\n    {', '.join(map(repr, given))},\n"
        f"    {as_keywords(named)},\n)\n{settings}study"
    )


def field(kind: Any, label: str, width: int, **options: Any) -> Any:
    """An input with its label, so many pixels wide."""
    layout = {"width": f"{width}px", "max_width": "98%"}
    return kind(description=label, style={"description_width": "auto"}, layout=layout, **options)


def offer(menu: Any, options: list[tuple[str, Any]], *preferred: Any) -> None:
    """Fill a menu, and choose the first of the preferred values that it has, or else its first."""
    values = [value for _, value in options]
    if list(menu.options) != options:
        menu.options = options
    menu.value = next((value for value in preferred if value in values), values[0])


def _whole(control: Any, low: int, high: int) -> int:
    return whole_number(control.description, control.value, low, high)


class Form:
    """Offers a game's bots, rules and house rules under their plain names.

    Parameters
    ----------
    game
        The game that is chosen at first.
    guarded
        Wraps a handler, so that it speaks the dashboard's language and its failures show.
    """

    def __init__(self, game: str, guarded: Callable[[Callable[[], object]], Any]) -> None:
        self.game = field(widgets.Dropdown, say("Game"), 250)
        self.players = field(widgets.Dropdown, say("Players"), 120)
        self.bots = field(widgets.Dropdown, say("Bots"), 220)
        self.games = field(widgets.IntText, say("Deals"), 140, value=1000)
        self.seed = field(widgets.IntText, say("Seed"), 130, value=1)
        self.mode = field(widgets.Dropdown, say("Compare"), 250)
        self.rule = field(widgets.Dropdown, say("Rule"), 390)
        self.values = field(widgets.Text, say("Values"), 340)
        #: The one variant that an audit checks, by its title.
        self.variant = field(widgets.Dropdown, say("Rules to audit"), 480)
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

        def handler(step: Callable[[], object]) -> Any:
            # The fields that change while a game is offered are not yet in step.
            return guarded(lambda: self._offering or step())

        self._on_variants = handler(self._offer_variants)
        self._offer_games(game)
        self._offer_game()
        self.game.observe(handler(self._offer_game), "value")
        self.rule.observe(handler(self._offer_values), "value")
        for control in (self.mode, self.bots):
            control.observe(handler(self._explain), "value")
        for control in (self.mode, self.values):
            control.observe(self._on_variants, "value")

    def follow_edits(self) -> None:
        """Offer the games as they are now defined. What the user chose stays where it still can."""
        self._offer_games(self.game.value)
        if catalog.find(self.game.value) is not self._described:
            self._offer_game(edited=True)

    def plan(self) -> Plan:
        """What the fields ask for, checked."""
        request = self._request(_whole(self.games, 1, MOST_GAMES))
        if self.mode.value == HOUSE_RULES:
            if not (names := self._ticked()):
                raise InputError(say("Tick at least one house rule."))
            varied: Json = {say("Printed rules"): {}}
            varied |= {self.words.house_rule(name): {"house_rules": [name]} for name in names}
            return Plan(comparisons.design(request, varied), "compare", varied, request)
        request.rules = self._base_rules(self.rule.value)
        varied = {self.rule.value: self._checked_values(request)}
        return Plan(sweeps.design(request, varied), "sweep", varied, request)

    def audited(self) -> Json:
        """The keywords of `timesim.audit` for the variant that is chosen."""
        request = self._request(1)
        asked = {"players": request.players, "bots": request.bots, "seed": request.seed}
        if self.mode.value == VALUES:  # a value that cannot be read must not pass unnoticed
            request.rules = self._base_rules(self.rule.value)
            self._checked_values(request)
        return asked | self._variants[self.variant.value]

    def _request(self, games: int) -> Request:
        seed = _whole(self.seed, 0, _LARGEST_SEED)
        return Request(self.game.value, self.players.value, games, self.bots.value, seed, {})

    def _checked_values(self, request: Request) -> list[Any]:
        with located(f"{self.values.description}: "):
            return self._values.checked(self.values.value, request)

    def _ticked(self) -> list[str]:
        return [name for name, tick in self.ticks.items() if tick.value]

    def _offer_games(self, chosen: str) -> None:
        self._offering = True
        offer(self.game, [(each.title, each.name) for each in catalog.working_games()], chosen)
        self._offering = False

    def _offer_game(self, edited: bool = False) -> None:
        menus = (self.players, self.bots, self.mode, self.rule)
        players, bots, mode, rule = (menu.value if edited else None for menu in menus)
        typed = self.values.value if edited and self._is_typed() else None
        self._offering = True
        try:
            self._described = catalog.find(self.game.value)
            engine = self._plain_request().check().engine
            #: Those of the chosen game.
            self.words = vocabulary(engine)
            offer(self.players, [(str(seats), seats) for seats in engine.player_range], players)
            names = bot_library.names(engine.name)
            offer(self.bots, [(titles.title(name), name) for name in names], bots, "greedy")
            self._offer_shelf(self._ticked() if edited else list(self.words.shelf)[:1])
            modes = [(say("values of one rule"), VALUES), (say("house rules"), HOUSE_RULES)]
            offer(self.mode, modes[: 1 + bool(self.ticks)], mode)
            self._defaults = dict(self._offered(engine))
            rules = [(self._title(path), path) for path in [*self._defaults, "players"]]
            offer(self.rule, rules, rule, watcher(engine).first_rule)
        finally:
            self._offering = False
        self._offer_values(typed if rule == self.rule.value else None)

    def _offer_shelf(self, ticked: list[str]) -> None:
        shelf = self.words.shelf
        look = {"indent": False, "layout": {"width": "440px", "max_width": "98%"}}
        for tick in self.ticks.values():
            tick.close()
        self.ticks = {
            name: widgets.Checkbox(name in ticked, description=self.words.house_rule(name), **look)
            for name in shelf
        }
        for tick in self.ticks.values():
            tick.observe(self._on_variants, "value")
        self._shelf.children = list(self.ticks.values())
        self._owners = {f"constants.{c}": name for name in shelf for c in shelf[name].constants}

    def _offered(self, engine: Engine[Any]) -> Iterator[tuple[str, Any]]:
        """Each number, switch or word of the rules, and each house rule's constant, by its path."""
        for path, value in leaves(engine.rules.written()):
            if len(str(value)) <= _LONGEST_VALUE and "\n" not in str(value):
                yield path, value
        yield from engine.rules.cells().items()
        for rule in self.words.shelf.values():
            yield from ((f"constants.{name}", value) for name, value in rule.constants.items())

    def _title(self, path: str) -> str:
        if path in self._owners:
            words = vocabulary(self._plain_request(path).check().engine)
            return say("House rule: {title}", title=words.rule(path).title)
        return self.words.rule(path).title

    def _base_rules(self, path: str) -> Json:
        """A constant is swept with its house rule switched on."""
        return {"house_rules": [self._owners[path]]} if path in self._owners else {}

    def _plain_request(self, path: str = "") -> Request:
        seats = self._described.engine.player_range[0]
        return Request(
            self.game.value, seats, 1, "random", 0, self._base_rules(path) if path else {}
        )

    def _offer_values(self, typed: str | None = None) -> None:
        path = self.rule.value
        self._values = RuleValues(self._plain_request(path), path, self._defaults.get(path))
        self.values.value = ", ".join(self._values.offered) if typed is None else typed
        self._offer_variants()
        self._explain()

    def _is_typed(self) -> bool:
        """Whether the values are the user's own."""
        return bool(self.values.value != ", ".join(self._values.offered))

    def _offer_variants(self) -> None:
        """An audit checks one variant. At first that is the one which the user has set up."""
        printed, variants = say("Printed rules"), dict[str, Json]()
        if self.mode.value == HOUSE_RULES:
            if len(ticked := self._ticked()) > 1:
                variants[say("All ticked house rules together")] = {"house_rules": ticked}
            variants |= {self.words.house_rule(name): {"house_rules": [name]} for name in ticked}
            is_set_up = True
        else:
            path, base = self.rule.value, self._base_rules(self.rule.value)
            with suppress(InputError):  # it is refused once a button is pressed
                for value in self._values.read(self.values.value):
                    if base or repr(value) != repr(self._defaults.get(path)):
                        title = f"{self.rule.label}: {self._values.text(value)}"
                        variants[title] = {**base, path: value}
            is_set_up = bool(base) or self._is_typed()
        self._variants: dict[str, Json] = {printed: {}, **variants}
        offer(
            self.variant,
            [(title, title) for title in self._variants],
            *variants if is_set_up else (),
        )

    def _explain(self) -> None:
        shelf, path = self.mode.value == HOUSE_RULES, self.rule.value
        self._shelf.layout.display = None if shelf else "none"
        self.rule.layout.display = self.values.layout.display = "none" if shelf else None
        meaning = vocabulary(self._plain_request(path).check().engine).rule(path).meaning
        if self._values.takes_formulas:
            meaning = spaced(meaning, say("A value may be a formula, or a list with one per seat."))
        if shelf:
            meaning = say(
                "Run plays each ticked house rule on its own, against the printed rules. "
                "Audit can check them all together."
            )
        bot = self.bots.value
        self._meanings[0].value = f"{titles.title(bot)}: {titles.meaning(bot)}".rstrip(": ")
        self._meanings[1].value = meaning
