"""The rules panel's content, made from a game's parameter model, and what is typed into it."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from timesim.engine.contract import Engine, Json
from timesim.engine.formulas import wording
from timesim.engine.formulas.settings import HouseRules
from timesim.engine.parameters import Model
from timesim.errors import InputError, shown
from timesim.formats.toml import parse_toml
from timesim.lab.run.measuring import vocabulary
from timesim.lab.vocabulary import Vocabulary
from timesim.language import say, sayable, spoken, translated
from timesim.ui import rule_forms

_SOURCES = {
    "stated": sayable("stated"),
    "published": sayable("published"),
    "assumed": sayable("assumed"),
    "ruling": sayable("ruling"),
    "disputed": sayable("disputed"),
    "house": sayable("house rule"),
}
#: The parameters whose entries a designer names, and the one that lists rules from the shelf.
_TABLES, _SHELF = ("forbid", "counters", "constants"), "house_rules"
_ACTIONS = "actions"
_NUMBERS = re.compile(r"\[?\s*-?[0-9]{1,18}(\s*,\s*-?[0-9]{1,18})*\s*\]?")


def changed(rules: Model) -> list[str]:
    """The titles of what differs from the printed game."""
    model, now, usual = type(rules), rules.written(), type(rules)().written()
    names = [name for name in model.parameters() if now.get(name) != usual.get(name)]
    shelved = rules.shelved().values() if isinstance(rules, HouseRules) else ()
    return [
        *(translated(rule.title) for rule in shelved),
        *(model.plain_name(name) for name in names if not (shelved and name == _SHELF)),
    ]


def sheet(engine: Engine[Any]) -> Json:
    """A row for each parameter, and if the game takes house rules, their tables and its shelf."""
    rules, words = engine.variant.rules, vocabulary(engine)
    if not isinstance(rules, HouseRules):
        return {"rows": list(_rows(rules, words)), "tables": [], "shelf": [], "forms": []}
    return {
        "rows": list(_rows(rules, words)),
        "tables": [_table(rules, name) for name in _TABLES],
        "shelf": [_on_the_shelf(rules, words, name) for name in rules.SHELF],
        "forms": rule_forms.forms(engine.house) if engine.house else [],
    }


def _is_common(rules: Model, name: str, *names: str) -> bool:
    """Whether it is one of these house rules, and not a game's own parameter of that name."""
    return name in names and isinstance(rules, HouseRules) and rules.is_common(name)


def _rows(rules: Model, words: Vocabulary) -> Iterator[Json]:
    model = type(rules)
    now, usual = rules.written(), model().written()

    def row(key: str, value: Any, default: Any) -> Json:
        name = key.partition(".")[0]
        kind = model.model_fields[name].annotation
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        text = "" if value is None else json.dumps(value)
        if _is_common(rules, name, "ends", "tie_break") and not isinstance(value, str):
            in_order = isinstance(value, list) and all(isinstance(each, str) for each in value)
            control, text = "formula", "; ".join(value) if in_order else text if value else ""
        elif model.takes(name):
            control, text = "formula", value if isinstance(value, str) else text
            text = text if spoken() == "en" else wording.in_words(text)  # formulas are English
        elif isinstance(value, str):
            control = "lines" if "\n" in str(default) else "text"
            text = value if choices or control == "lines" else words.word(name, value)
        elif isinstance(value, list) and any(isinstance(each, str) for each in value):
            control, text = "words", ", ".join(words.word(name, each) for each in value)
        else:
            control = {bool: "switch", list: "list"}.get(type(value), "number")
        return {
            "key": key,
            "title": words.rule(key).title,
            "meaning": words.rule(key).meaning,
            "source": model.source(name),
            "sourceLabel": translated(_SOURCES.get(model.source(name), "")),
            "choices": [[each, words.word(name, str(each))] for each in choices],
            "kind": control,
            "value": text,
            "changed": value != default,
        }

    for name, field in model.parameters().items():
        if name.endswith("_file"):
            continue  # a board never opens a file by its name
        if _is_common(rules, name, *_TABLES, _SHELF, _ACTIONS):
            continue
        if isinstance(now.get(name), dict):
            for part, value in now[name].items():
                yield row(f"{name}.{part}", value, usual.get(name, {}).get(part))
        elif "bool" in str(field.annotation):
            yield row(name, bool(now.get(name)), bool(usual.get(name)))
        else:
            yield row(name, now.get(name), usual.get(name))


def _table(rules: HouseRules, name: str) -> Json:
    model = type(rules)
    return {
        "key": name,
        "title": model.plain_name(name),
        "meaning": translated(model.model_fields[name].description or ""),
        "entries": {entry: str(value) for entry, value in getattr(rules, name).items()},
    }


def _on_the_shelf(rules: HouseRules, words: Vocabulary, name: str) -> Json:
    rule = rules.SHELF[name]
    formulas = {**rule.formulas, **rule.counters, "forbid": rule.forbid, **rule.action}
    return {
        "key": f"{_SHELF}.{name}",
        "title": translated(rule.title),
        "on": name in rules.house_rules,
        "formulas": [f"{parameter}: {text}" for parameter, text in formulas.items() if text],
        "constants": [
            {
                "name": each,
                "title": words.part_title(("constants", each)) or each,
                "value": str(rules.constants.get(each, usual)),
            }
            for each, usual in rule.constants.items()
        ],
    }


def change_title(engine: Engine[Any], key: str) -> str:
    """A name for the branch on which the sheet's `key` has been changed to this engine's value."""
    words, (name, _, part) = vocabulary(engine), key.removeprefix(rule_forms.NEW).partition(".")
    rules = engine.variant.rules
    value = rules.written().get(name)

    def switched(title: str, on: object) -> str:
        return title if on else say("Without: {rule}", rule=title)

    if _is_common(rules, name, _ACTIONS):
        own = [each for each in value or () if each in (part, part.rpartition(".")[0]) or not part]
        return switched(f"{words.rule(name).title}: {own[-1] if own else part}", own)
    if _is_common(rules, name, "ends", "tie_break"):
        return switched(words.rule(name).title, value)
    if name == "constants" and isinstance(rules, HouseRules):
        value = rules.all_constants()
    if name == _SHELF:
        return switched(words.house_rule(part), part in (value or ()))
    if name in ("forbid", "counters") or (name == "constants" and part not in (value or ())):
        return switched(f"{words.rule(name).title}: {part}", part in (value or ()))
    value = value[part] if value and part else value
    if isinstance(value, str) and rules.takes(name) and value != "usual":
        return say("{rule}: a formula", rule=words.rule(key).title)
    return words.setting(key, value)


def change(engine: Engine[Any], key: str, text: str) -> Json:
    """What was typed, as keywords for `change_rules`. No text takes a table's entry out."""
    rules, (name, dot, part) = engine.variant.rules, key.partition(".")
    if engine.house and key.startswith(rule_forms.NEW):
        return rule_forms.change(engine.house, key, text)
    if dot and _is_common(rules, name, _ACTIONS):
        entry = _number_or_formula(text.replace("−", "-")) if text.strip() else None
        is_whole = part in engine.rules.actions
        return {name: {part: entry}} if is_whole else {key: entry}
    if _is_common(rules, key, "tie_break") and ";" in text:
        return {key: [each.strip() for each in text.split(";") if each.strip()]}
    if isinstance(rules, HouseRules) and dot and name == _SHELF:
        return _switched(rules, part, text == "true")
    if isinstance(rules, HouseRules) and dot and name in _TABLES:
        entry = _number_or_formula(text) if name == "constants" else text.strip()
        return {name: {part.strip(): None if entry == "" else entry}}
    row = next((row for row in _rows(rules, vocabulary(engine)) if row["key"] == key), None)
    if row is None:
        raise InputError(f"rules: {say('{value} is not known.', value=shown(key))}")
    if row["kind"] == "formula":
        text = text if spoken() == "en" else wording.from_words(text)
        return {key: _number_or_formula(text) if text.strip() else type(rules)().written()[key]}
    value = text if row["kind"] in ("text", "lines") else _literal(row, text)
    if row["kind"] in ("text", "words") and not row["choices"]:
        value = _as_the_rules_spell_it(engine, name, value)
    return {name: {part: value} if part else value}


def _as_the_rules_spell_it(engine: Engine[Any], name: str, typed: Any) -> Any:
    """A field shows its words in translation. Those that it shows are turned back."""
    now, words = engine.variant.rules.written().get(name), vocabulary(engine)
    own = {
        words.word(name, each): each
        for each in (now if isinstance(now, list) else [now])
        if isinstance(each, str)
    }
    return (
        [own.get(str(each), each) for each in typed]
        if isinstance(typed, list)
        else own.get(typed, typed)
    )


def _switched(rules: HouseRules, name: str, on: bool) -> Json:
    others = [each for each in rules.house_rules if each != name]
    if on:
        return {_SHELF: [*others, name]}
    # Its constants go with it, unless another formula reads them.
    read = rules.model_copy(update={_SHELF: tuple(others)}).mentioned()
    own = rules.SHELF[name].constants if name in rules.SHELF else {}
    spare = dict.fromkeys(each for each in own if each in rules.constants and each not in read)
    return {_SHELF: others, **({"constants": spare} if spare else {})}


def _number_or_formula(text: str) -> int | list[int] | str:
    if not _NUMBERS.fullmatch(text := text.strip()):
        return text
    numbers = [int(number) for number in text.strip("[]").split(",")]
    return numbers if "," in text or "[" in text else numbers[0]


def _literal(row: Json, text: str) -> Any:
    if row["kind"] == "words" and not text.lstrip().startswith("["):
        return [word.strip() for word in text.split(",")]
    bare_list = row["kind"] == "list" and not text.lstrip().startswith("[")
    written = f"[{text}]" if bare_list else text
    try:
        return parse_toml(f"value = {written}")["value"] if written.strip() else None
    except InputError:
        cause = say("{it} is no value like {like}.", it=shown(text), like=row["value"] or 1)
        raise InputError(f"rules.{row['key']}: {cause}") from None
