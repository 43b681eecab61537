"""Where a player's coins came from, and where they went."""

from collections import Counter
from collections.abc import Sequence

from timesim.engine.events import Step
from timesim.engine.moment import Moment
from timesim.games.khronos.terms import ERAS
from timesim.games.khronos.text import words
from timesim.language import say, sayable, translated
from timesim.language.english import player_name
from timesim.play import ledger

#: The events that move coins, and in which direction.
_SIGNS = {"built": 1, "income": 1, "travelled": -1, "exchanged": -1, "demolished": -1}
#: For each of them, the sentence about its sum, and the parameter by which house rules change it.
_LINES = {
    "built": (sayable("Building has earned {coins}."), ""),
    "income": (sayable("Income has paid {coins}."), "income"),
    "travelled": (sayable("Journeys have cost {coins}."), "travel_cost"),
    "exchanged": (sayable("Exchanges have cost {coins}."), "exchange_cost"),
    "demolished": (sayable("Demolitions have cost {coins}."), "demolish_cost"),
}


def coins(past: Sequence[Moment], player: int) -> list[Step]:
    """The total, and then lines that add up to it."""
    who, house, sums = player_name(player), past[-1].state.tables.house, Counter[str]()
    own = ledger.steps_of(who, past)
    for step in own:
        if step.kind in _SIGNS:
            paid = sum(step.facts.get(key, 0) for key in ("coins", *ERAS))
            sums[step.kind] += _SIGNS[step.kind] * paid

    start, now = (int(moment.state.coins[player, 0]) for moment in (past[0], past[-1]))
    lines = []
    for kind, (sentence, parameter) in _LINES.items():
        text = translated(sentence).format(coins=words.coins(abs(sums[kind])))
        text = ledger.after(text, house, ledger.rules_on(parameter, own))
        lines.append(Step(kind, text, {"coins": sums[kind]}))
    lines += ledger.bonuses("bonus", "coins", house, who, own)
    if beyond := now - start - sum(line.facts["coins"] for line in lines):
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
