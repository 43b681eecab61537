"""Refusals of text that is no move, in the player's language."""

from collections.abc import Collection

from timesim.errors import IllegalMove, shown, suggest
from timesim.language import say, translated


def known(word: str, names: Collection[str], complaint: str) -> str:
    """The word, if it is one of the names. `complaint` is a `sayable` with the field {word}."""
    if word in names:
        return word
    hint = suggest(word, names)
    raise IllegalMove("notation", f"{translated(complaint).format(word=shown(word))} {hint}")


def misshapen(text: str, *examples: str) -> IllegalMove:
    forms = ", ".join(map(repr, examples))
    return IllegalMove(
        "notation", say("{text} is no move. Write it like {forms}.", text=shown(text), forms=forms)
    )
