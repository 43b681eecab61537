"""Parts of sentences for players. They take their language and form when they are formatted."""

import re
from collections.abc import Iterable

from timesim.language import say, say_number, translated


class Phrase:
    """Words that change with their place in a sentence: "keep | a: a keep | the: the keep".

    A sentence asks for a form as in "{tile:a}". A translation may list other forms than English
    does, such as German's cases, and ask for those in its own sentences.
    """

    def __init__(self, text: str, /, **fields: object) -> None:
        self._text, self._fields = text, fields

    def __format__(self, form: str) -> str:
        return forms(translated(self._text))[form].format(**self._fields)

    def __str__(self) -> str:
        return format(self)


def forms(text: str) -> dict[str, str]:
    plain, *others = text.split(" | ")
    return {"": plain, **dict(other.split(": ", 1) for other in others)}


class Listing:
    """'a, b and c', each in the form that is asked for."""

    def __init__(self, items: Iterable[object], either: bool = False) -> None:
        self._items, self._either = list(items), either

    def __format__(self, form: str) -> str:
        *rest, last = (format(item, form) for item in self._items)
        if not rest:
            return last
        if self._either:
            return say("{some} or {last}", some=", ".join(rest), last=last)
        return say("{some} and {last}", some=", ".join(rest), last=last)


def sentence(text: str) -> str:
    """The text with a capital first letter, unless that is a player's name."""
    return text if re.match(r"p\d", text) else text[:1].upper() + text[1:]


def cards(n: int) -> str:
    return say_number("{n} card", "{n} cards", n)


def amount(unit: str, n: int) -> str:
    """A score with its unit."""
    if unit == "points":
        return say_number("{n} point", "{n} points", n)
    return say_number("{n} coin", "{n} coins", n) if unit == "coins" else f"{n} {unit}"


def verdict(winners: list[str]) -> str:
    return say_number("{who} wins", "{who} share the win", len(winners), who=Listing(winners))


def game_over(winners: list[str], score: str) -> str:
    return say("The game is over: {verdict} with {score}.", verdict=verdict(winners), score=score)


def answer_first(prompt: str, options: Iterable[str]) -> str:
    answers = Listing(map(repr, options), either=True)
    return say(
        "A question is open. {question} The answer is {answers}.", question=prompt, answers=answers
    )
