"""Small forms in the rules panel, which write a house rule for somebody who knows no formulas."""

import json
from typing import Any

from timesim.engine.contract import Json
from timesim.engine.formulas.house import House
from timesim.engine.formulas.names import Sight
from timesim.engine.formulas.settings import MAX_USES, spelt
from timesim.errors import InputError, choose, shown
from timesim.language import say, translated

#: A form's key is this, and then the parameter that it adds to.
NEW = "new."
_MOST = 10**6


def _quantities(house: House) -> dict[str, str]:
    """By name, the numbers of a position that a player could be measured by."""
    titles = house.counter_titles()
    return {
        word: titles.get(word) or translated(name.meaning).rstrip(".")
        for word, name in house.visible("actions").items()
        if name.sight == Sight.POSITION
        and not (name.words or name.takes or name.secret or word in ("leading", "trailing"))
    }


def _number(name: str, label: str, value: int, low: int = -_MOST, high: int = _MOST) -> Json:
    return {"name": name, "label": label, "value": str(value), "range": [low, high]}


def _choice(name: str, label: str, options: dict[str, str], value: str = "") -> Json:
    offered = [list(option) for option in options.items()]
    return {"name": name, "label": label, "value": value or offered[0][0], "choices": offered}


def forms(house: House) -> list[Json]:
    """Each has `lines`, which read as sentences: a lead, and then some fields."""
    measured, effects = _quantities(house), house.actions.effects
    titles = {key: translated(effect.title) for key, effect in effects.items()}
    payable = {key: title for key, title in titles.items() if effects[key].least < 0}
    signs = {">=": say("is at least"), "<=": say("is at most")}
    what, amount = say("What is counted"), say("Amount")
    own = next((w for w in ("crystals", "cards", *[*effects][::-1]) if w in measured), "score")

    def condition(options: dict[str, str], value: int) -> list[Json]:
        sign = _choice("sign", say("Comparison"), signs)
        return [_choice("what", what, options), sign, _number("bound", amount, value)]

    lines = {
        "actions": [
            [say("Name"), {"name": "name", "label": say("Name"), "value": ""}],
            [say("Pay"), _number("pay", amount, 1, 0), _choice("paid", what, payable)],
            [say("Get"), _number("get", amount, 1, 0), _choice("got", what, titles, [*titles][-1])],
            [say("Uses in a turn"), _number("limit", say("Uses in a turn"), 1, 1, MAX_USES)],
            [say("Only if"), *condition({"": say("(no condition)"), **measured}, 2)],
        ],
        "ends": [[say("End if, for any player"), *condition(measured, 50)]],
        "tie_break": [
            [
                say("A tie goes to"),
                _choice(
                    "sign", say("Comparison"), {"": say("the highest"), "-": say("the lowest")}
                ),
                _choice("what", what, {w: t for w, t in measured.items() if w != "score"}, own),
            ]
        ],
        "final_bonus": [
            [say("A prize of"), _number("prize", amount, 5)],
            [say("For the highest"), _choice("what", what, measured, own)],
        ],
    }
    rules = house.rules
    return [
        {
            "key": NEW + name,
            "parameter": name,
            "title": say("Majority prize") if name == "final_bonus" else rules.plain_name(name),
            "lines": [{"lead": lead, "fields": fields} for lead, *fields in own_lines],
            "entries": _actions(house, titles) if name == "actions" else _formula(house, name),
        }
        for name, own_lines in lines.items()
        if rules.is_common(name)
    ]


def _formula(house: House, name: str) -> list[Json]:
    """What stands so far, to be seen and taken out. Its field is among the game's rules."""
    now = getattr(house.rules, name)
    text = "; ".join(map(str, now)) if isinstance(now, tuple) else str(now)
    return [{"key": name, "name": text, "rows": []}] if now else []


def _actions(house: House, effects: dict[str, str]) -> list[Json]:
    """The user's own, each with a field for every key."""
    titles = {**effects, "limit": say("Uses in a turn"), "when": say("Only if")} | effects

    def shown_of(given: Json, key: str) -> object:
        return given.get(key, 0 if key in effects else 1 if key == "limit" else "")

    return [
        {
            "key": f"actions.{name}",
            "name": name,
            "rows": [
                {"key": f"actions.{name}.{key}", "title": title, "value": str(shown_of(given, key))}
                for key, title in titles.items()
            ],
        }
        for name, given in house.rules.actions.items()
    ]


def change(house: House, key: str, text: str) -> Json:
    """A filled form, which is its fields' texts in JSON, as keywords for `change_rules`."""
    form = {each["key"]: each for each in forms(house)}
    name = form[choose("rules", key, form)]["parameter"]
    filled, now = _read(form[key], text), getattr(house.rules, name)
    if now and isinstance(now, tuple) and isinstance(now[0], int):
        now = " + ".join(f"{n} * (seat == {seat})" for seat, n in enumerate(now, 1))
    if name == "tie_break":
        earlier = now if isinstance(now, tuple) else [now] * isinstance(now, str)
        return {name: [*earlier, filled["sign"] + filled["what"]]}
    if name == "final_bonus":
        prize = "{prize} * ({what} > max_others({what}))".format(**filled)
        return {name: f"({now}) + {prize}" if now else prize}
    condition = "{what} {sign} {bound}".format(**filled)
    if name == "ends":
        return {name: f"({now}) or {condition}" if now else condition}
    if not (title := filled["name"].strip()):
        raise InputError(say("Give the action a name."))
    if spelt(title) in map(spelt, house.actions.names):
        raise InputError(f"{shown(title)}: {say('that name is taken. Choose another.')}")
    action: Json = {filled["paid"]: -filled["pay"]}
    action[filled["got"]] = action.get(filled["got"], 0) + filled["get"]
    action = {effect: amount for effect, amount in action.items() if amount}
    action |= {"limit": filled["limit"]} if filled["limit"] != 1 else {}
    return {name: {title: action | ({"when": condition} if filled["what"] else {})}}


def _read(form: Json, text: str) -> dict[str, Any]:
    try:
        typed = dict(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise InputError(say("must be a table, not {it}.", it=shown(text))) from None
    filled: dict[str, Any] = {}
    for lead, field in ((line["lead"], f) for line in form["lines"] for f in line["fields"]):
        filled[field["name"]] = value = str(typed.get(field["name"], field["value"]))
        if "choices" in field:
            choose(lead, value, dict(field["choices"]))
        elif "range" in field:
            (low, high), digits = field["range"], value.strip().removeprefix("-")
            if not (digits.isdecimal() and len(digits) < 9 and low <= int(value) <= high):
                about = {"low": low, "high": high, "it": shown(value)}
                cause = say("must be a whole number from {low} to {high}, not {it}.", **about)
                raise InputError(f"{lead}: {cause}")
            filled[field["name"]] = int(value)
    return filled
