"""The knobs that fit a finding: help for whoever is behind, a reward, a price or a cap."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from timesim.engine.batch import Ints
from timesim.engine.contract import Engine, Json
from timesim.engine.formulas.names import Sight
from timesim.engine.formulas.settings import Takes
from timesim.engine.variant import Variant
from timesim.lab import vocabulary
from timesim.lab.audit.findings import Finding
from timesim.lab.audit.handicap import smallest_handicap
from timesim.lab.audit.hints import Hints, hints_of
from timesim.lab.checks.base import Check
from timesim.lab.checks.cards import Cards
from timesim.lab.fixing import knobs
from timesim.lab.fixing.knobs import FORMULA, NUMBER, Knob, more, on_top, signed
from timesim.lab.run import measuring
from timesim.lab.run.parts import Part
from timesim.language import say
from timesim.language.phrases import Listing, amount


def attempts(check: Check, finding: Finding) -> tuple[list[Knob], list[Knob]]:
    """The knobs to try first, and those to add if none of them will do."""
    engine, subject = check.engine, finding.subject
    first, later = [*knobs.as_printed(engine)], list[Knob]()
    plain = [*knobs.parameters(engine)]
    if engine.house is not None:
        scores = check.usual.scores
        gap = max(round(float((scores - scores.mean(axis=1, keepdims=True)).std())), 1)
        first += knobs.shelf(engine)
        if finding.check == "seats":
            # What changes the game for all seldom evens the seats, and would seem to by luck.
            first, later, plain = [*first, *_for_seats(check)], plain, []
        elif finding.check == "endings":
            first += _for_endings(engine, subject)
        elif subject:
            first += [*_fair_cost(check, finding), *knobs.cells(engine, subject)]
            first += [*_for_a_part(engine, finding, gap)]
        else:
            first += _for_the_trailing(engine)
    return [*first, *plain], later


def _formulas(engine: Engine[Any]) -> Iterator[tuple[str, Takes]]:
    """The parameters whose amounts a formula can change."""
    for name in engine.rules_model.parameters():
        if (takes := engine.rules_model.takes(name)) and not takes.truth and name != "tie_break":
            yield name, takes


def _pattern(
    name: str, formula: Callable[[int], str], text: Callable[[int], str], *amounts: Any
) -> Knob:
    def change(variant: Variant, n: int) -> Json:
        return on_top(variant, name, formula(n))

    return Knob(f"{name}: {formula(1)}", change, text, FORMULA, *amounts)


def _added(name: str, sign: int, factor: str, text: Callable[[int], str], *amounts: Any) -> Knob:
    return _pattern(
        name, lambda n: f"{{}} {signed(sign * n)} * {factor}", lambda n: text(sign * n), *amounts
    )


def _title(engine: Engine[Any], name: str) -> str:
    return measuring.vocabulary(engine).rule(name).title


# A seat.


def handicap(hints: Hints, games: Part, tolerance: float, given: Ints | int = 0) -> Knob | None:
    """The start values that would have evened these games, in which `given` was handed out."""
    extra = smallest_handicap(games.scores - given, tolerance)
    if (top := int(extra.max())) == 0 or hints.with_handicap(extra.tolist()) is None:
        return None

    def scaled(n: int) -> list[int]:
        return [round(each * n / top) for each in extra.tolist()]

    def text(n: int) -> str:
        gifts = Listing(
            say("{player} gets {amount} more", player=vocabulary.player(seat), amount=gift)
            for seat, each in enumerate(scaled(n))
            if each and (gift := amount(hints.engine.score_unit, each))
        )
        return say("At the start, {gifts}.", gifts=gifts)

    def change(variant: Variant, n: int) -> Json:
        return hints_of(variant.engine()).with_handicap(scaled(n)) or {}

    def corrected(n: int, played: Part) -> Knob | None:
        return handicap(hints, played, tolerance, np.array(scaled(n)))

    name = f"{hints.handicap} + {extra.tolist()}"
    return Knob(name, change, text, NUMBER / 2, (top,), 3 * top, top, corrected)


def _for_seats(check: Check) -> Iterator[Knob]:
    engine, games = check.engine, check.usual
    yield from filter(None, [handicap(check.hints, games, check.marks()[0] / 2)])
    extra = smallest_handicap(games.scores, check.marks()[0] / 2)
    wins, top = games.shares.mean(axis=0), max(int(extra.max()), 1)
    seats = np.arange(engine.players)
    # The weakest seat; all but the strongest; and each in the measure that it is behind.
    groups = [seats == wins.argmin(), seats != wins.argmax(), np.rint(extra * 2 / top)]
    ways = dict.fromkeys(
        tuple((g // np.gcd.reduce(g.astype(int))).astype(int)) for g in groups if g.any()
    )
    for name, takes in _formulas(engine):
        if "seat" in takes.without:
            continue
        is_once = takes.sight == Sight.START or name == "final_bonus"
        first = (1, top) if is_once else (1,)
        for way in ways if is_once else [*ways][:1]:
            for sign in (1,) if is_once or takes.gain else (1, -1):
                yield _by_seat(engine, name, sign * np.array(way), first, 3 * max(first))
        if is_once and not takes.gain:
            yield _by_seat(engine, name, -1 * (seats == wins.argmax()), first, 3 * top)


def _by_seat(engine: Engine[Any], name: str, way: Ints, *amounts: Any) -> Knob:
    def change(variant: Variant, n: int) -> Json:
        if not isinstance(value := getattr(variant.rules, name), str):
            return {name: np.add(value, way * n).tolist()}
        terms = (f" {signed(k * n)} * (seat == {seat})" for seat, k in enumerate(way, 1) if k)
        return on_top(variant, name, "{}" + "".join(terms))

    def text(n: int) -> str:
        shares = Listing(
            say("{amount} for seat {number}", amount=more(each * n), number=seat + 1)
            for seat, each in enumerate(way.tolist())
            if each
        )
        return f"{_title(engine, name)}: {shares}."

    kind = NUMBER if engine.rules_model.takes(name).sight == Sight.START else FORMULA  # type: ignore[union-attr]
    return Knob(
        f"{name} + {way.tolist()}",
        change,
        text,
        kind + (way > 0).sum() / 8 + (way < 0).sum() / 2,
        *amounts,
    )


# An action, a choice, a card or a source of score.


def _fair_cost(check: Check, finding: Finding) -> Iterator[Knob]:
    """A card's cost, moved by its worth, and by as much as the other cards suggest."""
    if not isinstance(check, Cards) or finding.subject not in check.hints.prices:
        return
    (cost, paths), words = check.hints.prices[finding.subject], measuring.vocabulary(check.engine)
    fair = check.fair_cost(finding)
    guesses = abs(round(finding.figure.estimate)), 0 if fair is None else abs(fair - cost)
    for path in paths:
        for knob in knobs.moved(words, path, cost, -NUMBER):  # the first thing a designer changes
            if knob.name.endswith("-1") == finding.too_low:
                most = knob.most if finding.too_low else max(knob.most, 2 * max(guesses))
                first = (*knob.first, *(min(each, most) for each in guesses if each))
                yield replace(knob, first=first, most=most)


def _for_a_part(engine: Engine[Any], finding: Finding, gap: int) -> Iterator[Knob]:
    hints, subject, unit = hints_of(engine), finding.subject, engine.score_unit
    helps = 1 if finding.check == "unused" or finding.too_low else -1

    def what() -> str:
        parts = {part.key: part.name for part in hints.parts()}
        items = {item.id: hints.item_phrase(item) for item in hints.items()}
        return (items | parts).get(finding.facet) or (parts | items).get(subject, subject)

    def each_use(n: int) -> str:
        fields = {"part": what(), "amount": amount(unit, abs(n))}
        if n > 0:
            return say("Each use of {part} earns {amount}.", **fields)
        return say("Each use of {part} costs {amount}.", **fields)

    def at_the_end(n: int) -> str:
        name = hints.sources().get(subject, ("", subject))[1]
        fields = {"things": name, "amount": amount(unit, abs(n))}
        if n > 0:
            return say("At the end, a player gains {amount} for each of their {things}.", **fields)
        return say("At the end, a player loses {amount} for each of their {things}.", **fields)

    def with_it(name: str, how: Callable[[int], str], n: int) -> str:
        return say("{rule}: {how} for {part}.", rule=_title(engine, name), how=how(n), part=what())

    assert engine.house
    if subject in engine.house.visible("final_bonus"):
        yield _added("final_bonus", helps, subject, at_the_end, (2, 6, 18), 50)
    if not (condition := hints.condition(subject, finding.facet)):
        return
    rewarded = f"({hints.rewarded(condition)})"
    large = max(gap, 4)
    is_source = finding.check == "dominant" and not finding.facet
    for sign in (1, -1) if is_source else (helps,):
        yield _added("bonus", sign, rewarded, each_use, (1, large, 4 * large), 8 * large)
    # A small step hardly shows on a card that is far off, so its worth is tried too.
    worth = [max(abs(round(finding.figure.estimate)), 3)] * (finding.check == "cards")
    steps = (2, *(min(each, 4 * large) for each in worth))
    for name, takes in _formulas(engine):
        # An action's own price is a plain parameter.
        if takes.gain or (condition.startswith("action") and " and " not in condition):
            continue
        tell = partial(with_it, name)
        for sign in (1, -1):
            yield _added(name, sign, f"({condition})", partial(tell, more), steps, 4 * large)
        if engine.rules_model.model_fields[name].default == "usual":
            for formula, how, first, most in _SCALED:
                written = partial(_only_if, formula, condition, gap)
                yield _pattern(name, written, partial(tell, partial(how, gap)), first, most)


def _cap(gap: int, n: int) -> int:
    return max(4 * gap // n, 1)


#: A larger amount does more in each.
_SCALED: list[tuple[str, Callable[[int, int], str], tuple[int], int]] = [
    ("{{}} * {factor}", lambda _, n: say("{n} times as much", n=n + 1), (2,), 9),
    ("{{}} // {factor}", lambda _, n: say("divided by {n}", n=n + 1), (2,), 19),
    ("min({{}}, {cap})", lambda gap, n: say("at most {n}", n=_cap(gap, n)), (8,), 40),
]


def _only_if(formula: str, condition: str, gap: int, n: int) -> str:
    return f"{formula.format(factor=n + 1, cap=_cap(gap, n))} if {condition} else {{}}"


# The course of the game.


def _for_the_trailing(engine: Engine[Any]) -> Iterator[Knob]:
    def text(name: str, who: str, n: int) -> str:
        fields = {"rule": _title(engine, name), "amount": more(n)}
        if who == "trailing":
            return say("{rule}: {amount} for the trailing player.", **fields)
        return say("{rule}: {amount} for the leading player.", **fields)

    for name, takes in _formulas(engine):
        ways = [("trailing", 1), ("leading", -1), *[("trailing", -1)] * (not takes.gain)]
        for who, sign in ways if takes.sight > Sight.START and name != "final_bonus" else ():
            yield _added(name, sign, who, partial(text, name, who), (1, 4), 16)


def _for_endings(engine: Engine[Any], subject: str) -> Iterator[Knob]:
    def last_round(n: int) -> int:
        return max(120 // n, 1)

    if subject == "draws":
        later, earlier = (lambda *_: {"tie_break": "seat"}), (lambda *_: {"tie_break": "-seat"})
        yield Knob("later", later, lambda _: say("The later seat wins a tie."), NUMBER)
        yield Knob("earlier", earlier, lambda _: say("The earlier seat wins a tie."), NUMBER)
    else:
        yield Knob(
            "ends",
            lambda _, n: {"ends": f"round >= {last_round(n)}"},
            lambda n: say("The game ends after round {n} at the latest.", n=last_round(n)),
            *(NUMBER, (2, 12), 24),
        )
