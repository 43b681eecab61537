"""Plain names for what studies measure and vary, in the spoken language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from timesim.bots import titles
from timesim.engine.contract import Engine
from timesim.engine.formulas import wording
from timesim.engine.formulas.settings import HouseRule, HouseRules
from timesim.language import numeral, say, say_number, sayable, translated
from timesim.language.english import folded
from timesim.language.phrases import sentence

#: A path such as `values.civil[2]`, step by step.
Steps = tuple[str | int, ...]

#: As a focus or a kind of figure: the win rates of all seats.
SEATS = "seats"
_STEP = re.compile(r"\[([0-9]+)\]|([^.\[\]]+)")
_BY_SEAT = re.compile(r"(win_rate|mean_score)_p([0-9]+)")
_MOST_LISTED = 12  # entries of a list that is written out


@dataclass(frozen=True)
class Term:
    """A plain name, as it stands inside a sentence, and a sentence on what it means."""

    name: str
    meaning: str = ""

    @property
    def title(self) -> str:
        """The name as it stands alone."""
        return sentence(self.name)


_METRICS = {
    "win_rate": (sayable("win rate"), sayable("A shared win counts as a part of a win.")),
    "mean_score": (sayable("final score"), sayable("A player's score at the end, on average.")),
    "margin": (sayable("winner's margin"), sayable("How far the winner ends ahead of the second.")),
    "shared_win_rate": (sayable("shared wins"), sayable("Games with more than one winner.")),
    "length": (sayable("decisions per game"), sayable("All moves and answers of all players.")),
    "lead_changes": (
        sayable("changes of the lead"),
        sayable("How often in a game another player takes the lead."),
    ),
    "comeback": (
        sayable("winner's comeback"),
        sayable("The furthest that the winner was behind during the game."),
    ),
    "comeback_rate": (
        sayable("late comebacks"),
        sayable("Games whose winner was still behind shortly before the end."),
    ),
    "branching": (
        sayable("options per decision"),
        sayable("How many legal moves a player can choose from."),
    ),
}
_UNITS = (sayable("coins"), sayable("points"))
_PLAYERS = (
    sayable("the first player"),
    sayable("the second player"),
    sayable("the third player"),
    sayable("the fourth player"),
    sayable("the fifth player"),
)


def player(seat: int) -> str:
    """'the first player', for a seat that counts from 0."""
    if seat < len(_PLAYERS):
        return translated(_PLAYERS[seat])
    return say("player {number}", number=seat + 1)


def seat_title(seat: int) -> str:
    """'Seat 1', for a seat that counts from 0."""
    return say("Seat {number}", number=seat + 1)


def quoted(name: object) -> str:
    """A name between the quotation marks of the spoken language."""
    return say("“{name}”", name=name)


def steps(path: str) -> Steps:
    """`values.civil[2]` as ("values", "civil", 2)."""
    return tuple(int(step[1]) if step[1] else step[2] for step in _STEP.finditer(path))


class Vocabulary:
    """Names every metric and rule of a game. A game's own subclass knows better words.

    Parameters
    ----------
    engine
        The game and rules that are spoken of.

    Examples
    --------
    >>> words.metric("win_rate_p2").title
    'Win rate of seat 2'
    >>> words.setting("travel_cost", 2)
    'Price of a journey: 2'
    """

    #: The game's figure of its `sources`, which a report has no need to show twice.
    sources_figure: ClassVar[str] = ""
    #: By its name in `Watcher.actions`, the words for an action and for the metric that counts it.
    actions: ClassVar[Mapping[str, tuple[str, str]]] = {}

    def __init__(self, engine: Engine[Any]) -> None:
        self.engine = engine

    # What a game may override.

    def own_metrics(self) -> dict[str, Term]:
        """The game's own metrics, by their names in tables."""
        return {}

    def sources(self) -> dict[str, str]:
        """The metrics that a player's score comes from, each with the game's word for it."""
        return {}

    def action(self, metric: str) -> str:
        """The action that a metric such as `actions_build` counts."""
        name, house = metric.removeprefix("actions_"), self.engine.house
        if name in self.actions:
            return translated(self.actions[name][0])
        if house and name in house.actions.names:
            return house.actions.title(house.actions.names.index(name))
        return name.replace("_", " ")

    def part_title(self, path: Steps) -> str | None:
        """A title for one part of a rule, such as ("trek_points", 9), if the game has one."""
        return None

    def word(self, rule: str, text: str) -> str:
        """A rule's value that is one line of text."""
        return text

    # What studies ask.

    @property
    def unit(self) -> str:
        """What scores count: "coins", "points"."""
        unit = self.engine.score_unit
        return translated(unit) if unit in _UNITS else unit

    def metric(self, name: str) -> Term:
        """A metric's plain name. A user's own metric keeps its name, with spaces in it."""
        if own := self.own_metrics().get(name):
            return own
        if name in _METRICS:
            return Term(*map(translated, _METRICS[name]))
        if found := _BY_SEAT.fullmatch(name):
            whole = self.metric(found[1])
            text = say("{metric} of seat {number}", metric=whole.name, number=found[2])
            return Term(text, whole.meaning)
        if name.startswith("actions_"):
            meaning = say("How often it is played in a game, by all players together.")
            if words := self.actions.get(name.removeprefix("actions_")):
                return Term(translated(words[1]), meaning)
            return Term(say("uses of “{action}”", action=self.action(name)), meaning)
        return Term(name.replace("_", " "))

    def rule(self, path: str) -> Term:
        """The plain name of a rule, of a part of one, or of `players`, `bots` or `setup`."""
        name, *rest = every = steps(path) or ("",)
        name, every = folded(str(name)), (folded(str(name)), *rest)
        whole = self._whole_rule(str(name))
        if not rest:
            return whole
        if name == "constants":
            return self._constant(str(rest[0]), whole)
        if own := self.part_title(every):
            return Term(own, whole.meaning)
        field = self.engine.rules_model.model_fields.get(str(name))
        by_seat = name == "setup" or (field and not isinstance(field.default, tuple | list | dict))
        parts = ", ".join(_part(step, bool(by_seat)) for step in rest)
        return Term(f"{whole.name} ({parts})", whole.meaning)

    def value(self, path: str, value: Any) -> str:
        """A rule's value on one short line. A whole table is described, not spelled out."""
        if path == "bots":
            return ", ".join(dict.fromkeys(map(_bot, value if type(value) is list else [value])))
        if path == "house_rules" and value:
            names = value.split(",") if isinstance(value, str) else value
            return "; ".join(self.house_rule(str(name)) for name in names)
        if value is None or (
            value == 0 and path in ("ends", "tie_break") and self._is_common(path)
        ):
            return say("not set")
        if isinstance(value, bool):
            return say("yes") if value else say("no")
        if isinstance(value, int):
            return numeral(value).replace("-", "−")
        if isinstance(value, dict):
            parts = (
                f"{self.word('', k)}: {self.value(f'{path}.{k}', v)}" for k, v in value.items()
            )
            return "; ".join(parts) or say("none")
        if isinstance(value, list | tuple):
            listed = [self.value(path, entry) for entry in value[:_MOST_LISTED]]
            return ", ".join(listed + ["…"] * (len(value) > _MOST_LISTED)) or say("none")
        if len(lines := str(value).strip().splitlines()) > 1:
            return say_number("a table of {n} line", "a table of {n} lines", len(lines))
        if lines and (told := wording.in_words(lines[0])) != lines[0]:
            return told
        return self.word(str(steps(path)[0]), lines[0]) if lines else say("none")

    def setting(self, path: str, value: Any) -> str:
        """A rule with its value: 'Price of a journey: 2'."""
        if path == "house_rules" and value:
            return self.value(path, value)
        return f"{self.rule(path).title}: {self.value(path, value)}"

    @property
    def shelf(self) -> Mapping[str, HouseRule]:
        """The game's ready-made house rules, by name."""
        model = self.engine.rules_model
        return model.SHELF if issubclass(model, HouseRules) else {}

    def house_rule(self, name: str) -> str:
        """The title of a ready-made house rule."""
        rule = self.shelf.get(folded(name))
        return translated(rule.title) if rule else name

    def _is_common(self, name: str) -> bool:
        model = self.engine.rules_model
        return issubclass(model, HouseRules) and model.is_common(name)

    def _constant(self, name: str, whole: Term) -> Term:
        """The number in a ready-made house rule that is switched on, or a user's own."""
        plain = say("Constant {name}", name=name.replace("_", " "))
        for key, rule in self.shelf.items():
            if name in rule.constants and key in self.engine.rules.house_rules:
                title = quoted(self.house_rule(key))
                meaning = say("A number in the house rule {title}.", title=title)
                return Term(self.part_title(("constants", name)) or plain, meaning)
        return Term(plain, whole.meaning)

    def _whole_rule(self, name: str) -> Term:
        model = self.engine.rules_model
        if name in model.model_fields:
            meaning = translated(model.model_fields[name].description or "")
            return Term(model.plain_name(name), re.sub(r"`(\w+)`", self._mentioned, meaning))
        others = {
            "players": Term(say("Number of players"), say("How many sit at the table.")),
            "bots": Term(say("Bots"), say("The programs that play the games.")),
            "setup": Term(say("Start position"), say("How things stand before the first move.")),
        }
        return others.get(name, Term(name.replace("_", " ")))

    def _mentioned(self, name: re.Match[str]) -> str:
        """Another rule that a meaning names in code."""
        model = self.engine.rules_model
        return quoted(model.plain_name(name[1]) if name[1] in model.model_fields else name[1])


def _part(step: str | int, by_seat: bool) -> str:
    if isinstance(step, str):
        return step.replace("_", " ")
    if by_seat:
        return say("seat {number}", number=step + 1)
    return say("entry {number}", number=step + 1)


def _bot(bot: Any) -> str:
    """From a name, or from what `Bot.describe` gives."""
    if not isinstance(bot, dict):
        return titles.title(str(bot))
    settings = ", ".join(f"{key}={value}" for key, value in bot.items() if key != "name")
    name = str(bot.get("name"))
    ours = settings and titles.meaning(name)
    return titles.title(f"{name}({settings})" if ours else name)
