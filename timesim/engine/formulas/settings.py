"""The parameters that take formulas, and those that every game with house rules has."""

import keyword
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Annotated, Any, ClassVar

from pydantic import Field, ValidationInfo, field_validator, model_validator
from pydantic.fields import FieldInfo

from timesim.engine.formulas.arithmetic import SAFE
from timesim.engine.formulas.names import Sight
from timesim.engine.formulas.parsing import MAX_LENGTH
from timesim.engine.parameters import Model, between, parameter
from timesim.errors import not_known, shown
from timesim.language import say, sayable
from timesim.language.english import folded

MAX_GAIN = MAX_COUNT = 10**12  # from one formula at one time; and where counters and coins stop
MAX_ENTRIES = 50  # in each table of formulas or constants
MAX_NAME = 100
MAX_USES = 10  # of an extra action in one turn
_WORDS = re.compile(r"""'[^']*'|"[^"]*"|(\w+)""")

#: A number, a number for each seat, or a formula.
Setting = int | tuple[int, ...] | str


@dataclass(frozen=True)
class Takes:
    """Marks a parameter that takes a formula: `cost: Annotated[Setting, Takes(0, 9)]`."""

    low: int
    high: int
    sight: Sight = Sight.MOVE
    #: Names that it sees beyond its sight, and names within it that it does not.
    also: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    #: The range of a formula's results, if it is wider than that of a plain number.
    reach: tuple[float, float] | None = None
    #: Whether it is a condition, so that every result but 0 counts as 1.
    truth: bool = False
    #: What a log says where such a condition fails against the printed rule, and where it holds.
    outcomes: tuple[str, str] = (sayable("no"), sayable("yes"))
    #: Whether it adds to a score, so that a log tells of a gain and not of a changed amount.
    gain: bool = False


@dataclass(frozen=True)
class HouseRule:
    """A house rule on a game's shelf. Saved games hold its name, so its formulas never change.

    A formula comes on top of the parameter's own value, which it sees as `usual`.
    """

    title: str  # a `sayable`
    formulas: Mapping[str, str] = field(default_factory=dict)
    forbid: str = ""
    counters: Mapping[str, str] = field(default_factory=dict)
    constants: Mapping[str, int] = field(default_factory=dict)
    #: An extra action, which has the house rule's name, and the `sayable` on its button.
    action: Mapping[str, int | str] = field(default_factory=dict)
    button: str = ""


Table = Field(max_length=MAX_ENTRIES)
Count = Annotated[int, between(-MAX_COUNT, MAX_COUNT)]
#: For a setup: by counter, each player's count.
Counts = Annotated[dict[str, tuple[Count, ...]], Table]
Gain = Annotated[Setting, Takes(-MAX_GAIN, MAX_GAIN, gain=True)]
FinalGain = Annotated[Setting, Takes(-MAX_GAIN, MAX_GAIN, Sight.POSITION, gain=True)]
#: Its results are only compared, so they have no limits.
RANKING = Takes(-SAFE, SAFE, Sight.POSITION, reach=(-inf, inf))
CONDITION = Takes(0, 1, Sight.POSITION, truth=True)


class HouseRules(Model):
    """Base of a game's rule parameters, if they take house rules."""

    SHELF: ClassVar[Mapping[str, HouseRule]] = {}
    NEWER: ClassVar[tuple[str, ...]] = ("ends", "tie_break", "actions")

    bonus: Gain = parameter(0, "house", "Added to the score for each move.", "Bonus for a move")
    final_bonus: FinalGain = parameter(
        0, "house", "Added to each score after the last move.", "Final bonus"
    )
    ends: Annotated[Setting, CONDITION] = parameter(
        0, "house", "The game is over if this holds for any player as a round ends.", "Early end"
    )
    tie_break: Annotated[Setting | tuple[str, ...], RANKING] = parameter(
        0,
        "house",
        "Among those with the highest score, the highest value wins. Several apply in order.",
        "Tie-break",
    )
    # Only the game knows an action's keys, so `House` checks them.
    actions: Annotated[dict[str, dict[str, Any]], Table] = parameter(
        {}, "house", "Extra moves by name, each with what it costs and brings.", "Extra actions"
    )
    forbid: Annotated[dict[str, str], Table] = parameter(
        {}, "house", "Conditions by name. A move that meets one is not legal.", "Forbidden moves"
    )
    counters: Annotated[dict[str, str], Table] = parameter(
        {},
        "house",
        "Formulas by name. Each player has their own, from 0, worked out anew at each move.",
        "Counters",
    )
    constants: Annotated[dict[str, Count], Table] = parameter(
        {}, "house", "Whole numbers by name, for formulas to read.", "Constants"
    )
    house_rules: tuple[str, ...] = parameter(
        (), "house", "Ready-made house rules to switch on, by name.", "House rules"
    )

    @classmethod
    def parameters(cls) -> dict[str, FieldInfo]:
        fields = cls.model_fields
        return dict(sorted(fields.items(), key=lambda item: cls.is_common(item[0])))

    @classmethod
    def is_common(cls, name: str) -> bool:
        """Whether it is one that every game has. A game may have given the name to its own."""
        return name in HouseRules.model_fields and cls.source(name) == "house"

    @classmethod
    def takes(cls, name: str) -> Takes | None:
        return next((m for m in cls.model_fields[name].metadata if isinstance(m, Takes)), None)

    @model_validator(mode="before")
    @classmethod
    def _note_names(cls, values: Any, info: ValidationInfo) -> Any:
        """A table is read before the formulas are, and has to know which columns they want."""
        if isinstance(values, dict) and info.context is not None:
            given = {folded(str(key)): value for key, value in values.items()}
            info.context["mentioned"] = _names_in(cls._formulas(given))
        return values

    @classmethod
    def _formulas(cls, values: Mapping[str, Any]) -> list[object]:
        """Of parameters, checked or not, all that may be a formula's text."""
        written = (name for name in cls.model_fields if isinstance(values.get(name), str))
        texts = [values[name] for name in written if cls.takes(name)]
        tables = ("forbid", "counters", "tie_break", "actions")
        return texts + _leaves([values.get(name) for name in tables if cls.is_common(name)])

    @field_validator("*", mode="before")
    @classmethod
    def _setting(cls, value: Any, info: ValidationInfo) -> Any:
        name = str(info.field_name)
        if name == "tie_break" and cls.is_common(name) and isinstance(value, list | tuple):
            if len(value) > MAX_ENTRIES:
                about = {"n": len(value), "most": MAX_ENTRIES}
                raise ValueError(say("has {n} entries, but takes at most {most}.", **about))
            if any(isinstance(each, str) for each in value):
                return tuple(str(setting(each, RANKING)) for each in value)
        if name in cls.NEWER and cls.is_common(name) and value in (None, []):
            return cls.model_fields[name].default
        return setting(value, takes) if (takes := cls.takes(name)) else value

    @field_validator("actions", mode="before")
    @classmethod
    def _actions(cls, table: Any) -> Any:
        """`None` takes an action or one of its keys out."""
        if not (cls.is_common("actions") and isinstance(table, dict)):
            return table
        for name in table:
            _check_name(name, as_word=False)
        return {
            name: {k: v for k, v in keys.items() if v is not None} if type(keys) is dict else keys
            for name, keys in table.items()
            if keys is not None
        }

    @field_validator("forbid", "counters", "constants", mode="before")
    @classmethod
    def _table(cls, table: Any, info: ValidationInfo) -> Any:
        """`None` takes an entry out, where changes are merged into other rules."""
        if not isinstance(table, dict):
            return table
        for name in table:
            _check_name(name, as_word=info.field_name != "forbid")
        as_text = info.field_name != "constants"
        return {
            name: str(value) if as_text and isinstance(value, int) else value
            for name, value in table.items()
            if value is not None
        }

    @field_validator("house_rules", mode="before")
    @classmethod
    def _on_the_shelf(cls, names: Any) -> Any:
        if isinstance(names, str):
            names = [name for name in names.split(",") if name.strip()]
        if not isinstance(names, list | tuple):
            return names
        for name in names:
            if not isinstance(name, str) or folded(name) not in cls.SHELF:
                raise ValueError(not_known(name, cls.SHELF))
        return tuple(dict.fromkeys(map(folded, names)))

    def shelved(self) -> dict[str, HouseRule]:
        """The ready-made house rules that are switched on."""
        return {name: self.SHELF[name] for name in self.house_rules}

    def all_constants(self) -> dict[str, int]:
        """Those of the ready-made house rules too."""
        ready = (item for rule in self.shelved().values() for item in rule.constants.items())
        return dict(ready) | self.constants

    def all_actions(self) -> dict[str, Mapping[str, Any]]:
        """The extra actions, with those of the ready-made house rules."""
        ready = {name: rule.action for name, rule in self.shelved().items() if rule.action}
        return {**ready, **(self.actions if self.is_common("actions") else {})}

    def mentioned(self) -> set[str]:
        """Every name in any formula."""
        texts = self._formulas(vars(self))
        for rule in self.shelved().values():
            texts += _leaves([rule.formulas, rule.forbid, rule.counters, rule.action])
        return _names_in(texts)

    def remarks(self) -> list[str]:
        mentioned = self.mentioned()
        unread = (name for name in self.constants if name not in mentioned)
        return [say("No formula reads the constant {name}.", name=repr(name)) for name in unread]


def spelt(text: str) -> str:
    """Moves are read without regard to letter case or extra spaces. `_` is a space too."""
    return " ".join(unicodedata.normalize("NFC", text).lower().replace("_", " ").split())


def setting(value: Any, takes: Takes) -> Setting:
    """A formula's text as it is, or numbers within their range. Raises `ValueError` otherwise."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple) and "seat" not in takes.without:
        return tuple(_number(each, takes) for each in value)
    return _number(value, takes)


def _leaves(value: object, depth: int = 3) -> list[object]:
    """All that lists and tables hold, down to the keys of an action."""
    if not (depth and isinstance(value, Mapping | list | tuple)):
        return [value]
    parts = value.values() if isinstance(value, Mapping) else value
    return [leaf for part in parts for leaf in _leaves(part, depth - 1)]


def _names_in(formulas: Iterable[object]) -> set[str]:
    found = (_WORDS.findall(text[:MAX_LENGTH]) for text in formulas if isinstance(text, str))
    return {word for words in found for word in words if word and not keyword.iskeyword(word)}


def _number(value: Any, takes: Takes) -> int:
    if takes.truth and isinstance(value, bool):
        return int(value)
    if type(value) is not int:
        raise ValueError(say("must be a whole number, not {it}.", it=shown(value)))
    if value < takes.low:
        raise ValueError(say("must be at least {n}, not {it}.", n=takes.low, it=shown(value)))
    if value > takes.high:
        raise ValueError(say("must be at most {n}, not {it}.", n=takes.high, it=shown(value)))
    return value


def _check_name(name: object, as_word: bool) -> None:
    if not (isinstance(name, str) and name.strip() and name.isprintable()) or len(name) > MAX_NAME:
        text = say(
            "the name {it} must be 1 to {n} printable characters.", it=shown(name), n=MAX_NAME
        )
        raise ValueError(text)
    if as_word and (not name.isidentifier() or keyword.iskeyword(name)):
        text = say(
            "a formula could not read the name {it}. Use one word, like cap.", it=shown(name)
        )
        raise ValueError(text)
