"""The simplest formulas in a reader's words, and back: `(usual) + 1` is "as usual + 1"."""

import re

from timesim.language import say

_SIMPLE = re.compile(r"(\()?(?:usual|(?P<each>\d+) \* players)(?(1)\))(?P<step> [-+] \d+)?")


def in_words(formula: str) -> str:
    """Any formula but the simplest stays as it is."""
    if not (simple := _SIMPLE.fullmatch(formula)):
        return formula
    base = say("{n} per player", n=simple["each"]) if simple["each"] else say("as usual")
    return base + (simple["step"] or "").replace("-", "−")


def from_words(text: str) -> str:
    """The formula that `in_words` would tell so. Other text stays as it is."""
    per_player = re.escape(say("{n} per player", n="#")).replace(r"\#", r"(\d+)")
    text = re.sub(per_player, r"\1 * players", text.replace("−", "-"), flags=re.IGNORECASE)
    return re.sub(re.escape(say("as usual")), "usual", text, flags=re.IGNORECASE)
