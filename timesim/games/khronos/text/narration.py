"""Recorded events as sentences."""

from collections.abc import Callable, Mapping
from typing import Any

from timesim.engine.events import Step
from timesim.engine.formulas.house import HOUSE_EVENTS, House
from timesim.games.khronos.terms import ERAS, KINDS, TILES, cell_name
from timesim.games.khronos.text import words
from timesim.games.khronos.text.notation import card_names
from timesim.games.khronos.text.words import ERA, KIND, TILE, building_in, coins
from timesim.language import say, say_number
from timesim.language.english import player_name
from timesim.language.phrases import Listing, cards, game_over, sentence

Facts = Mapping[str, Any]


def narrate(house: House, kind: str, facts: Facts) -> Step:
    if kind in HOUSE_EVENTS:
        return house.narrate(kind, facts, coins)
    if kind == "starts":
        about = {"rule": house.called(house["first_player"].labels()[-1]), "who": _who(facts)}
        return Step(kind, say("House rule {rule}: {who} starts it.", **about), _in_words(facts))
    return Step(kind, sentence(_SENTENCES[kind](facts)), _in_words(facts))


def _in_words(facts: Facts) -> dict[str, Any]:
    """The facts with names in place of the engine's numbers. What is absent is ''."""
    named: dict[str, Any] = {}
    for name, value in facts.items():
        if name in ("era", "origin"):
            named[name] = ERAS[value]
        elif name in ("player", "owner"):
            named[name] = player_name(value) if value >= 0 else ""
        elif name.endswith("size"):
            named[name.replace("size", "tile")] = TILES[facts["kind"]][value] if value >= 0 else ""
        elif name.endswith("cell"):
            exists = value >= 0 and facts.get(name.replace("cell", "size"), 0) >= 0
            named[name] = cell_name(value) if exists else ""
        elif name == "cells":
            named[name] = [cell_name(cell) for cell in value]
        elif name == "given":
            named[name] = card_names(value)
        elif name == "kind":
            named[name] = KINDS[value]
        elif name == "winners":
            named[name] = _winners(facts)
        else:
            named[name] = value
    return named


def _winners(f: Facts) -> list[str]:
    return [player_name(p) for p, won in enumerate(f["winners"]) if won]


def _who(f: Facts) -> str:
    return player_name(f["player"])


def _paid_for(action: str, f: Facts) -> str:
    if f["coins"]:
        return say("{action} for {coins}.", action=action, coins=coins(f["coins"]))
    return f"{action}."


def _exchanged(f: Facts) -> str:
    return _paid_for(say("{who} exchanges {cards}", who=_who(f), cards=cards(f["number"])), f)


def _swapped(f: Facts) -> str:
    about = {
        "taken": words.cards_of(f["kind"], sum(f["given"])),
        "given": words.handful(f["given"]),
    }
    return say("{who} takes {taken} from the table, and lays open {given}.", who=_who(f), **about)


def _travelled(f: Facts) -> str:
    eras = {"origin": ERA[f["origin"]], "era": ERA[f["era"]]}
    return _paid_for(say("{who} travels {origin:from} {era:to}", who=_who(f), **eras), f)


def _demolished(f: Facts) -> str:
    about = {"who": _who(f), "building": building_in(f), "era": ERA[f["era"]]}
    return _paid_for(say("{who} demolishes {building} {era:in}", **about), f)


def _built(f: Facts) -> str:
    new = words.new_building(f["kind"], f["size"], f["cell"])
    about = {"who": _who(f), "building": new, "era": ERA[f["era"]]}
    if f["old_size"] < 0:
        action = say("{who} builds {building} {era:in}", **about)
    else:
        old = words.building(f["kind"], f["old_size"], f["old_cell"])
        action = say("{who} upgrades {old} to {building} {era:in}", old=old, **about)
    if f["coins"]:
        return say("{action} and earns {coins}.", action=action, coins=coins(f["coins"]))
    return f"{action}."


def _shadow(f: Facts) -> str:
    about = {"era": ERA[f["era"]], "tile": TILE[f["kind"]][f["size"]], "cell": cell_name(f["cell"])}
    if f["ruin"]:
        return say(
            "{era:in}, the new {tile}'s shadow falls: {tile:a} lies in ruins at {cell}.", **about
        )
    return say("{era:in}, the new {tile}'s shadow falls: {tile:a} stands at {cell}.", **about)


def why_blocked(f: Facts) -> str:
    """The clause that says what stopped a shadow."""
    return {
        "stock": say("no {tile} is left in stock", tile=TILE[f["kind"]][f["size"]]),
        "cubes": say("its owner has no cube left"),
        "dominion": say("it would join two domains"),
        "hierarchy": say(
            "it would equal the highest {kind:building} of its domain", kind=KIND[f["kind"]]
        ),
    }[f["rule"]]


def _blocked(f: Facts) -> str:
    about = {"era": ERA[f["era"]], "building": building_in(f), "why": why_blocked(f)}
    return say("{era:in}, the shadow of {building} is blocked: {why}.", **about)


def _tie(f: Facts) -> str:
    tile, cells = TILE[f["kind"]][f["size"]], Listing(map(cell_name, f["cells"]))
    about = {"era": ERA[f["era"]], "tile": tile, "cells": cells}
    parts = [say("{era:in}, {tile:many} at {cells} tie for the top.", **about)]
    if not f["weighed"]:
        parts.append(say("A shrink laid this bare, so nothing is weighed."))
    elif len(set(f["backings"])) > 1:
        values = Listing(f["backings"])
        weighing = say("They are backed by {values}, and the weakest yields.", values=values)
        return f"{parts[0]} {weighing}"
    else:
        parts.append(say("Their backing is equal."))
    return " ".join([*parts, say("The mover's own yields.")] if f["own"] else parts)


def _shrunk(f: Facts) -> str:
    about: dict[str, object] = {"era": ERA[f["era"]], "building": building_in(f)}
    if f["new_size"] >= 0:
        about["smaller"] = words.new_building(f["kind"], f["new_size"], f["new_cell"])
        if f["twin"]:
            return say("{era:in}, {building} follows its twin and shrinks to {smaller}.", **about)
        return say("{era:in}, {building} shrinks to {smaller}.", **about)
    if f["twin"]:
        return say("{era:in}, {building} follows its twin and vanishes.", **about)
    return say("{era:in}, {building} is removed.", **about)


def _rehoused(f: Facts) -> str:
    n, cell = f["number"], cell_name(f["cell"])
    if f["new_cell"] == f["cell"]:
        return say_number(
            "In Reason, the cube at {cell} can stay.",
            "In Reason, the {n} cubes at {cell} can stay.",
            n,
            cell=cell,
        )
    if f["new_cell"] < 0:
        return say_number(
            "In Reason, the cube from {cell} goes back to the supply.",
            "In Reason, the {n} cubes from {cell} go back to the supply.",
            n,
            cell=cell,
        )
    return say_number(
        "In Reason, the cube from {cell} goes to {home}.",
        "In Reason, the {n} cubes from {cell} go to {home}.",
        n,
        cell=cell,
        home=cell_name(f["new_cell"]),
    )


def _restored(f: Facts) -> str:
    if not f["missing"]:
        return say("{who} restores {building} in Reason.", who=_who(f), building=building_in(f))
    return say_number(
        "{who} puts a cube on {building}. It needs {n} more cube.",
        "{who} puts a cube on {building}. It needs {n} more cubes.",
        f["missing"],
        who=_who(f),
        building=building_in({**f, "ruin": True}),
    )


def _ended(f: Facts) -> str:
    if f["number"]:
        discards = cards(f["number"])
        return say("{who} ends the turn and discards {cards}.", who=_who(f), cards=discards)
    return say("{who} ends the turn.", who=_who(f))


def _income(f: Facts) -> str:
    paid = [(f[name], era) for name, era in zip(ERAS, ERA, strict=True) if f[name]]
    about = {"who": _who(f), "coins": coins(sum(amount for amount, _ in paid))}
    if not paid:
        return say("{who} collects no income.", **about)
    if len(paid) == 1:
        return say("{who} collects {coins} {era:in}.", era=paid[0][1], **about)
    parts = Listing(f"{amount} {era:in}" for amount, era in paid)
    return say("{who} collects {coins}: {parts}.", parts=parts, **about)


def _round(f: Facts) -> str:
    if f["income"]:
        return say("Round {round} begins, with income.", round=f["round"])
    return say("Round {round} begins.", round=f["round"])


_SENTENCES: dict[str, Callable[[Facts], str]] = {
    "exchanged": _exchanged,
    "swapped": _swapped,
    "travelled": _travelled,
    "paid": lambda f: say(
        "{who} pays a {kind:card} for the terrain.", who=_who(f), kind=KIND[f["kind"]]
    ),
    "built": _built,
    "demolished": _demolished,
    "shadow": _shadow,
    "covered": lambda f: say(
        "{era:in}, the shadow replaces {building}.", era=ERA[f["era"]], building=building_in(f)
    ),
    "blocked": _blocked,
    "stopped": lambda f: say("Blocked in Faith, the shadow does not reach Reason."),
    "tie": _tie,
    "shrunk": _shrunk,
    "rehoused": _rehoused,
    "evicted": lambda f: say(
        "In Reason, a cube of {who} is evicted from {cell}.", who=_who(f), cell=cell_name(f["cell"])
    ),
    "populated": lambda f: say(
        "{who} puts a cube on {building} in Reason.", who=_who(f), building=building_in(f)
    ),
    "restored": _restored,
    "ended": _ended,
    "income": _income,
    "reshuffled": lambda f: say("The discards are shuffled into a new draw pile."),
    "round": _round,
    "over": lambda f: game_over(_winners(f), coins(f["score"])),
}
