"""What house rules have done to a player's score, for a game's explanation of it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from timesim.engine.events import Step
from timesim.engine.formulas.actions import USED
from timesim.engine.formulas.clauses import HOUSE_RULE
from timesim.engine.formulas.house import House
from timesim.engine.moment import Moment
from timesim.language import say
from timesim.language.phrases import Listing, amount


def steps_of(who: str, past: Sequence[Moment]) -> list[Step]:
    """All steps so far that concern this player."""
    return [step for moment in past for step in moment.account if step.facts.get("player") == who]


def rules_on(parameter: str, steps: Iterable[Step]) -> list[str]:
    """The house rules that have changed a parameter in these steps."""
    changes = (step.facts for step in steps if step.kind == HOUSE_RULE)
    return [change["rule"] for change in changes if change["parameter"] == parameter]


def after(text: str, house: House, rules: Iterable[str]) -> str:
    """The text about an amount, and then any house rules that have shaped it."""
    if titles := dict.fromkeys(map(house.called, rules)):
        return f"{text} {say('That is after house rule {rule}.', rule=Listing(titles))}"
    return text


def bonuses(kind: str, unit: str, house: House, who: str, steps: Iterable[Step]) -> list[Step]:
    """A step of this kind for each house rule or extra action that has paid "coins" or "points"."""
    gains, lines = Counter[str](), []
    for step in steps:
        if step.kind == USED and step.facts["amounts"][unit]:
            gains[step.facts["action"]] += step.facts["amounts"][unit]
        elif step.kind == HOUSE_RULE and step.facts["parameter"] in ("bonus", "final_bonus"):
            gains[step.facts["rule"]] += step.facts["amount"] - step.facts["usual"]
    for rule, gain in gains.items():
        about = {"rule": house.called(rule), "who": who, "amount": amount(unit, abs(gain))}
        if gain >= 0:
            text = say("House rule {rule}: {who} gains {amount}.", **about)
        else:
            text = say("House rule {rule}: {who} loses {amount}.", **about)
        lines.append(Step(kind, text, {unit: gain, "rule": rule}))
    return lines
