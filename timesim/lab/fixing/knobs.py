"""Knobs: ways to change the rules by some amount, each with a sentence for a rulebook.

These come from the game's parameters, its shelf and its cards. `patterns.py` has those that fit a
finding.
"""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import log2
from typing import Any, Literal, get_args, get_origin

from timesim.engine.contract import Engine, Json
from timesim.engine.formulas.settings import HouseRules
from timesim.engine.variant import Variant
from timesim.formats import copies
from timesim.formats.card_tables import NAME, card_id, word
from timesim.lab import rule_changes, sections
from timesim.lab.audit.hints import hints_of
from timesim.lab.run.measuring import vocabulary
from timesim.lab.run.parts import Part
from timesim.lab.stats import verdicts
from timesim.lab.vocabulary import Vocabulary, steps
from timesim.language import say

#: How hard a kind of change is to say at a table.
AS_PRINTED, NUMBER, SHELVED, FORMULA = 0.0, 1.0, 1.5, 2.0
_OWN_TABLES = ("constants", "actions")
_FEW_NUMBERS = 16  # in a game with no more, each entry of a list is a knob
_PRICES, _FACTS = ("cost", "price", "hours"), ("year", "day", "start")  # columns of a card


@dataclass(frozen=True)
class Knob:
    name: str
    #: From a variant and an amount, the change as `Variant.changed` takes it.
    change: Callable[[Variant, int], Json]
    #: From an amount, in the spoken language.
    sentence: Callable[[int], str]
    kind: float
    #: The amounts to try first, and the largest. They begin at 1.
    first: tuple[int, ...] = (1,)
    most: int = 1
    #: The amount that is easiest to say.
    natural: int = 1
    #: From an amount and the games with it, a knob that should do better.
    corrected: "Callable[[int, Part], Knob | None] | None" = None

    def size(self, amount: int) -> float:
        return self.kind + 0.3 * abs(log2(amount / self.natural))


def as_printed(engine: Engine[Any]) -> Iterator[Knob]:
    """Each changed rule, taken back."""
    words = vocabulary(engine)
    for path, printed, value in sections.unusual(engine):
        if "\n" not in str(printed) and not path.startswith("setup"):
            yield _setting(words, path, value, printed, AS_PRINTED)


def parameters(engine: Engine[Any]) -> Iterator[Knob]:
    """Each number up and down, each switch, and each choice."""
    words, model, rules = vocabulary(engine), engine.rules_model, engine.rules.written()
    own = {n: v for n, v in rules.items() if model.source(n) != "house" or n in _OWN_TABLES}
    few = sum(type(value) is int for _, value in rule_changes.leaves(own)) <= _FEW_NUMBERS
    changed = {steps(path)[0] for path, _, _ in sections.unusual(engine)}
    for path, value in _entries(own):
        name = str(steps(path)[0])
        kind = model.model_fields[name].annotation
        if isinstance(value, bool):
            yield _setting(words, path, value, not value, NUMBER)
        elif get_origin(kind) is Literal:
            others = (other for other in get_args(kind) if other != value)
            yield from (_setting(words, path, value, other, NUMBER) for other in others)
        elif isinstance(value, str) and model.takes(name):
            yield from (_formula_moved(words, name, sign) for sign in (1, -1))
        elif re.fullmatch(r"-?[0-9]{1,9}", str(value)):
            yield from moved(words, path, int(value))
        elif isinstance(value, list) and value and all(type(each) is int for each in value):
            yield from moved(words, path, value)
            for entry, number in enumerate(value) if few or name in changed else ():
                yield from moved(words, f"{path}[{entry}]", number)


def _entries(table: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        inner = isinstance(value, dict)
        yield from _entries(value, f"{prefix}{name}.") if inner else [(prefix + name, value)]


def moved(words: Vocabulary, path: str, value: Any, kind: float = NUMBER) -> Iterator[Knob]:
    """A number up and down, or all numbers of a list together."""
    top = max(map(abs, value)) if isinstance(value, list) else abs(value)

    def by(step: int) -> Any:
        if not isinstance(value, list):
            return value + step
        return [max(each + step, min(each, 0)) for each in value]

    def knob(sign: int, first: tuple[int, ...], most: int) -> Knob:
        return Knob(
            f"{path} {sign:+}",
            lambda _, amount: {path: by(sign * amount)},
            lambda amount: _instead(words, path, value, by(sign * amount)),
            *(kind, first, most),
        )

    yield knob(1, (max(top, 3),), 3 * max(top, 3))
    if top:
        yield knob(-1, (-(-top // 2), *[top - 1] * (top >= 8)), top)


def _setting(words: Vocabulary, path: str, old: Any, new: Any, kind: float) -> Knob:
    return Knob(
        f"{path} = {new}", lambda *_: {path: new}, lambda _: _instead(words, path, old, new), kind
    )


def _instead(words: Vocabulary, path: str, old: Any, new: Any) -> str:
    values = {"old": words.value(path, old), "new": words.value(path, new)}
    if isinstance(old, list) and path != "house_rules":
        values = {key: text.replace(", ", "/") for key, text in values.items()}
    return say("{rule}: {new} instead of {old}.", rule=words.rule(path).title, **values)


def _formula_moved(words: Vocabulary, name: str, sign: int) -> Knob:
    return Knob(
        f"{name} {sign:+}",
        lambda variant, amount: on_top(variant, name, "{} " + signed(sign * amount)),
        lambda amount: f"{words.rule(name).title}: {more(sign * amount)}.",
        *(NUMBER, (1,), 6),
    )


def on_top(variant: Variant, name: str, formula: str) -> Json:
    """A parameter with a formula around what it is now, for which that has "{}"."""
    value = getattr(variant.rules, name)
    if value == type(variant.rules).model_fields[name].default:
        value = "usual"
    elif isinstance(value, tuple):
        value = " + ".join(f"{n} * (seat == {seat})" for seat, n in enumerate(value, 1))
    now = str(value) if isinstance(value, int) or value == "usual" else f"({value})"
    return {name: formula.replace("{}", now)}


def signed(amount: int) -> str:
    return f"{'+' if amount > 0 else '-'} {abs(amount)}"


def more(amount: int) -> str:
    return verdicts.numerals([amount], signed=True)[0]


def shelf(engine: Engine[Any]) -> Iterator[Knob]:
    """Each ready-made house rule that is off. The amount is its first constant."""
    words = vocabulary(engine)
    for name, rule in words.shelf.items():
        if name not in engine.rules.house_rules:
            constant, usual = next(iter(rule.constants.items()), ("", 1))
            change = partial(_switched_on, name, constant)
            sentence = partial(_shelved, words, name, constant)
            first, most = ((usual, 2 * usual), 4 * usual) if constant else ((1,), 1)
            if usual > 0:
                yield Knob(name, change, sentence, SHELVED, first, most, usual)


def _switched_on(name: str, constant: str, variant: Variant, amount: int) -> Json:
    rules = variant.rules
    assert isinstance(rules, HouseRules)
    is_usual = (
        not constant or {**rules.SHELF[name].constants, **rules.constants}[constant] == amount
    )
    constants = {} if is_usual else {f"constants.{constant}": amount}
    return {"house_rules": [*rules.house_rules, name], **constants}


def _shelved(words: Vocabulary, name: str, constant: str, amount: int) -> str:
    if not constant:
        return f"{words.house_rule(name)}."
    title = words.part_title(("constants", constant)) or words.rule(f"constants.{constant}").title
    return f"{words.house_rule(name)}. {title}: {amount}."


def cells(engine: Engine[Any], card: str) -> Iterator[Knob]:
    """Each number on one card."""
    words, price = vocabulary(engine), hints_of(engine).prices.get(card)
    for table in engine.rules_model.TABLES:
        text = getattr(engine.rules, table) or ""
        for row in csv.DictReader(text.splitlines(keepends=True)):
            name, *_ = row.values()
            for heading, cell in row.items() if card in (name, card_id(name)) else ():
                path = f"{table}.{card}.{(column := word(heading))}"
                is_fact = column in _FACTS or copies.heading([heading]) or heading == NAME
                if cell and cell.removeprefix("-").isdecimal() and not is_fact:
                    is_price = column in _PRICES or (price and path in price.paths)
                    yield from moved(words, path, int(cell), NUMBER / 2 if is_price else SHELVED)
