"""Where a player's coins came from, and where they went."""

from collections import Counter
from collections.abc import Sequence

from timesim.engine.events import Step
from timesim.engine.formulas.actions import USED
from timesim.engine.formulas.clauses import HOUSE_RULE
from timesim.engine.moment import Moment
from timesim.games.khronos.terms import ERAS
from timesim.games.khronos.text import words
from timesim.language import say
from timesim.language.english import player_name
from timesim.language.phrases import Listing

#: The events that move coins, and in which direction.
_SIGNS = {"built": 1, "income": 1, "travelled": -1, "exchanged": -1, "demolished": -1}
_BONUSES = ("bonus", "final_bonus")


def coins(past: Sequence[Moment], player: int) -> list[Step]:
    """The total, and then lines that add up to it."""
    who, sums, changed = player_name(player), Counter[str](), dict[str, dict[str, None]]()
    bonuses, called = Counter[str](), past[-1].state.tables.house.called
    for step in (step for moment in past for step in moment.account):
        if step.facts.get("player") != who:
            continue
        if step.kind in _SIGNS:
            paid = sum(step.facts.get(key, 0) for key in ("coins", *ERAS))
            sums[step.kind] += _SIGNS[step.kind] * paid
        elif step.kind == USED and step.facts["amounts"]["coins"]:
            bonuses[step.facts["action"]] += step.facts["amounts"]["coins"]
        elif step.kind == HOUSE_RULE and step.facts["parameter"] in _BONUSES:
            bonuses[step.facts["rule"]] += step.facts["amount"] - step.facts["usual"]
        elif step.kind == HOUSE_RULE:
            changed.setdefault(step.facts["parameter"], {})[called(step.facts["rule"])] = None

    def line(kind: str, text: str, parameter: str = "") -> Step:
        if rules := changed.get(parameter):
            text += " " + say("That is after house rule {rule}.", rule=Listing(rules))
        return Step(kind, text, {"coins": sums[kind]})

    def amount(kind: str) -> str:
        return words.coins(abs(sums[kind]))

    start, now = (int(moment.state.coins[player, 0]) for moment in (past[0], past[-1]))
    lines = [
        line("built", say("Building has earned {coins}.", coins=amount("built"))),
        line("income", say("Income has paid {coins}.", coins=amount("income")), "income"),
        line(
            "travelled",
            say("Journeys have cost {coins}.", coins=amount("travelled")),
            "travel_cost",
        ),
        line(
            "exchanged",
            say("Exchanges have cost {coins}.", coins=amount("exchanged")),
            "exchange_cost",
        ),
        line(
            "demolished",
            say("Demolitions have cost {coins}.", coins=amount("demolished")),
            "demolish_cost",
        ),
        *(_bonus(who, rule, called(rule), gain) for rule, gain in bonuses.items()),
    ]
    if beyond := now - start - sum(sums.values()) - sum(bonuses.values()):
        text = say("Coins stop at their limits, which makes a difference of {n}.", n=f"{beyond:+}")
        lines.append(Step("limit", text, {"coins": beyond}))
    return [
        Step("total", say("{who} has {coins}.", who=who, coins=words.coins(now)), {"coins": now}),
        Step(
            "start",
            say("{who} began with {coins}.", who=who, coins=words.coins(start)),
            {"coins": start},
        ),
        *(step for step in lines if step.facts["coins"]),
    ]


def _bonus(who: str, rule: str, title: str, gain: int) -> Step:
    about = {"rule": title, "who": who, "amount": words.coins(abs(gain))}
    if gain > 0:
        text = say("House rule {rule}: {who} gains {amount}.", **about)
    else:
        text = say("House rule {rule}: {who} loses {amount}.", **about)
    return Step("bonus", text, {"coins": gain, "rule": rule})
